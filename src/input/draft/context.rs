//! Tells interval reasoning what is known while one cell of an input is being chosen.

use super::corridor::Corridor;
use crate::input::data::Cell;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::ranges::{Leaf, LeafValues};

/// `CellContext` is what is known when one cell is being chosen. Later values can be anything in
/// their ranges.
pub struct CellContext<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) unknown: Option<Cell>,
    pub(super) corridors: &'a [Corridor],
}

impl LeafValues for CellContext<'_> {
    fn leaf(&self, expr: &Expr) -> Leaf {
        let Cursor { model, data, .. } = self.cursor;
        let (Expr::Var(id) | Expr::At(id, _)) = *expr else {
            return self
                .cursor
                .value(expr)
                .map_or(Leaf::Skipped, |value| Leaf::Within(Interval::point(value)));
        };
        let (cell, var) = (self.cursor.cell(expr), &model.vars[id]);
        if cell.is_some() && cell == self.unknown {
            return Leaf::Unknown;
        }
        if let Some(value) = cell.and_then(|cell| data.get(cell)) {
            return Leaf::Within(Interval::point(value));
        }
        let to_come = match cell {
            Some((_, row)) => {
                let chosen = |choice: VarId| data.columns[choice].len() > row;
                data.columns[id].len() <= row
                    && (var.branch_mask.is_some_and(|mask| chosen(mask.choice))
                        || model.is_in_every_row(id))
            }
            None => self.unknown.is_some_and(|(now, _)| {
                model.vars[now].scope != var.scope
                    && model.vars[now].order < var.order
                    && var.branch_mask.is_none()
            }),
        };
        if to_come && !var.range.is_empty() {
            let corridor = cell.and_then(|(_, row)| self.corridors.get(id)?.at(row));
            Leaf::Within(corridor.unwrap_or(var.range))
        } else {
            Leaf::Skipped
        }
    }
}
