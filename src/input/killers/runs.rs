//! Finds the runs of a loop in an input, and overwrites the values in them.

use std::ops::Range;

use crate::input::arithmetic::Value;
use crate::input::data::{Data, Rows};
use crate::input::eval::Cursor;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::roles::is_sorted;

/// A run is the rows of a loop under one row of its parent, such as the array of one test case.
pub struct Run {
    pub rows: Range<usize>,
    /// These are the current rows of all scopes at the run's first row.
    pub context: Rows,
}

/// Lists the runs of `scope` that have any rows.
pub fn runs(model: &Model, data: &Data, scope: ScopeId) -> Vec<Run> {
    let rows_under = |parent_row| match scope {
        ROOT => 0..1,
        _ => data.extents[scope].under(parent_row),
    };
    (0..data.extents[model.scopes[scope].parent].len)
        .map(rows_under)
        .filter(|rows| !rows.is_empty())
        .map(|rows| Run {
            context: data.rows_at(model, scope, rows.start),
            rows,
        })
        .collect()
}

impl Run {
    /// Returns a run of only this row.
    pub fn of_row(model: &Model, data: &Data, scope: ScopeId, row: usize) -> Self {
        Self {
            rows: row..row + 1,
            context: data.rows_at(model, scope, row),
        }
    }

    /// Returns the range that `var` has throughout the run.
    pub fn range(&self, model: &Model, data: &Data, var: VarId) -> Interval {
        let rows = &self.context;
        let cursor = Cursor { model, data, rows };
        let var = &model.vars[var];
        var.hints
            .invariant
            .iter()
            .fold(var.range, |range, limit| match cursor.value(&limit.expr) {
                Ok(end) if limit.upper => range.prefer(Interval::at_most(end)),
                Ok(end) => range.prefer(Interval::at_least(end)),
                Err(_) => range,
            })
    }

    /// Lists the rows whose branch has a value of `var`.
    pub fn rows_with(&self, data: &Data, var: VarId) -> Vec<usize> {
        let rows = self.rows.clone();
        rows.filter(|&row| data.get((var, row)).is_some()).collect()
    }
}

/// Puts `values` in these rows of `var`, one each.
pub fn fill(data: &mut Data, var: VarId, rows: &[usize], values: impl IntoIterator<Item = Value>) {
    for (&row, value) in rows.iter().zip(values) {
        data.columns[var].set(row, value);
    }
}

/// Works like `fill`, but keeps the order of a list that must be sorted, whichever way it runs.
pub fn fill_in_order(
    model: &Model,
    data: &mut Data,
    var: VarId,
    rows: &[usize],
    mut values: Vec<Value>,
) {
    if is_sorted(model, var) {
        let [first, last] = [rows.first(), rows.last()].map(|row| data.get((var, *row?)));
        values.sort_unstable();
        if first > last {
            values.reverse();
        }
    }
    fill(data, var, rows, values);
}
