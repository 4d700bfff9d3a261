//! Reorders a loop of queries into two phases: one branch builds a structure up, and then the
//! others use it at its largest.

use super::runs::runs;
use crate::input::arithmetic::Value;
use crate::input::data::{Column, Data};
use crate::input::ids::VarId;
use crate::input::model::Model;

/// `Phases` gives the first half of each run to the branch `builder` of the `oneof` whose hidden
/// variable is `choice`. The other branches take turns in the second half. A number with few values
/// can stand for a `oneof`, with a branch for each.
#[derive(Debug, Clone, Copy)]
pub struct Phases {
    pub choice: VarId,
    pub builder: Value,
}

impl Phases {
    /// Lists the phases that `choice` allows, one for each branch.
    pub fn all(model: &Model, choice: VarId) -> Vec<Self> {
        let var = &model.vars[choice];
        if !model.scopes[var.scope].children.is_empty() {
            return Vec::new();
        }
        let branches = var.range.lo..=var.range.hi;
        branches.map(|builder| Self { choice, builder }).collect()
    }

    /// Replaces each row by a copy of one that has the branch wanted there.
    pub fn apply(self, model: &Model, data: &mut Data) {
        let scope = model.vars[self.choice].scope;
        let mut sources = Vec::new();
        for run in runs(model, data, scope) {
            let branch = |row: &usize| data.get((self.choice, *row));
            let mut rows: Vec<_> = run.rows.collect();
            rows.sort_by_key(|row| (branch(row) != Some(self.builder), branch(row)));
            let by_branch: Vec<_> = rows.chunk_by(|a, b| branch(a) == branch(b)).collect();
            let (building, using) = by_branch.split_at(1);
            let using = if using.is_empty() { building } else { using };
            sources.extend(in_turns(building).take(rows.len().div_ceil(2)));
            sources.extend(in_turns(using).take(rows.len() / 2));
        }
        for &var in &model.scopes[scope].vars {
            let mut column = Column::default();
            for &row in &sources {
                column.push_from(&data.columns[var], row);
            }
            data.columns[var] = column;
        }
    }
}

/// Takes one row from each list in turn, for ever.
fn in_turns<'a>(lists: &'a [&[usize]]) -> impl Iterator<Item = usize> + 'a {
    (0..).flat_map(move |round| lists.iter().map(move |rows| rows[round % rows.len()]))
}
