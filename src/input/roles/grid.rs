//! Recognises a grid of characters or numbers, and the coordinates that name its cells.

use super::facts;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::Model;

/// `Board` names the variables of a grid.
#[derive(Debug, Clone)]
pub struct Board {
    /// This is a row of characters, or one number.
    pub cells: VarId,
    /// Each of these single pairs names a cell, such as the start or the goal of a maze.
    pub places: Vec<[VarId; 2]>,
}

impl Board {
    pub(super) fn of(model: &Model) -> Option<Self> {
        let is_cell = |&var: &VarId| {
            let is_in_table = is_line_of_numbers(model, model.vars[var].scope);
            facts::is_grid_row(model, var) || (facts::is_integer(model, var) && is_in_table)
        };
        let cells = (0..model.vars.len()).find(is_cell)?;
        let own = model.vars[cells].scope;
        let is_text = model.vars[cells].is_text();
        let rows = if is_text {
            own
        } else {
            model.scopes[own].parent
        };
        let beside = model.scopes[model.scopes[rows].parent].vars.iter().copied();
        let is_coordinate = |&var: &VarId| {
            facts::is_integer(model, var)
                && model.vars[var].branch_mask.is_none()
                && facts::is_position(model, var)
        };
        let coordinates: Vec<_> = beside.filter(is_coordinate).collect();
        // Of an odd number, some are no coordinates, and nothing tells which.
        let (places, rest) = coordinates.as_chunks();
        let places = if rest.is_empty() {
            places.to_vec()
        } else {
            Vec::new()
        };
        Some(Self { cells, places })
    }
}

fn is_line_of_numbers(model: &Model, scope: ScopeId) -> bool {
    let scope = &model.scopes[scope];
    scope.longest >= 4
        && scope.vars.len() == 1
        && scope.branch_mask.is_none()
        && facts::holds_table_rows(model, scope.parent)
}
