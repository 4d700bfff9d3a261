//! Finds tuples that repeat or are out of order.

use std::cmp::Ordering;
use std::ops::Range;

use crate::input::data::{Data, sort_key};
use crate::input::describe::{cell_name, show_cell};
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::ids::VarId;
use crate::input::model::{Model, Statement};
use crate::input::words::hash::{all_differ, pair_key};

/// A tuple is the values of `vars` in one of `rows`.
pub struct Tuples<'a> {
    model: &'a Model,
    data: &'a Data,
    vars: &'a [VarId],
    constraint: usize,
    pub rows: Range<usize>,
}

impl<'a> Tuples<'a> {
    /// Returns the tuples under the cursor's row of `statement.per`.
    pub fn new(statement: &'a Statement, cursor: Cursor<'a>) -> Self {
        let Cursor { model, data, .. } = cursor;
        let per = statement.per;
        Self {
            model,
            data,
            vars: &statement.vars,
            constraint: statement.constraint,
            rows: data.rows_under(model, per, cursor.row(per), statement.scope),
        }
    }

    pub fn blame(&self, row: usize, reason: String) -> Option<Failure> {
        let cells = self.vars.iter().map(|&var| (var, row)).collect();
        Failure::of(self.constraint, cells, reason)
    }

    /// Lists the rows that hold a whole tuple. A `oneof` may leave out some of the values.
    fn present_rows(&self) -> impl Iterator<Item = usize> {
        let is_whole = |&row: &usize| {
            self.vars
                .iter()
                .all(|&var| self.data.get((var, row)).is_some())
        };
        self.rows.clone().filter(is_whole)
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        let key = |row| {
            self.vars
                .iter()
                .map(move |&var| sort_key(self.data, (var, row)))
        };
        key(a).cmp(key(b))
    }

    pub fn out_of_order(&self, strict: bool) -> Option<Failure> {
        let mut rows = self.present_rows();
        let mut previous = rows.next()?;
        for row in rows {
            let order = self.compare(previous, row);
            if order.is_gt() || (strict && order.is_eq()) {
                let show = |&var| show_cell(self.model, self.data, (var, previous));
                let before: Vec<_> = self.vars.iter().map(show).collect();
                return self.blame(row, format!("it follows {}", before.join(", ")));
            }
            previous = row;
        }
        None
    }

    pub fn repeated(&self) -> Option<Failure> {
        if hashes_differ(self.model, self.data, self.vars, self.rows.clone()) {
            return None;
        }
        let mut sorted: Vec<_> = self.present_rows().collect();
        sorted.sort_by(|&a, &b| self.compare(a, b));
        let equal_pairs = sorted
            .windows(2)
            .filter(|pair| self.compare(pair[0], pair[1]).is_eq());
        let earliest = equal_pairs.min_by_key(|pair| pair[1])?;
        let original = cell_name(self.model, self.data, (self.vars[0], earliest[0]));
        self.blame(earliest[1], format!("it repeats {original}"))
    }
}

/// Proves quickly that tuples of numbers are distinct. `false` may only mean that two hashes
/// collided.
fn hashes_differ(model: &Model, data: &Data, vars: &[VarId], rows: Range<usize>) -> bool {
    let mut keys = vec![0u64; rows.len()];
    for &var in vars {
        let Some(values) = data.columns[var]
            .plain(rows.clone())
            .filter(|_| model.vars[var].is_number())
        else {
            return false;
        };
        for (key, &value) in keys.iter_mut().zip(values) {
            *key = pair_key(*key, value as u64);
        }
    }
    all_differ(keys)
}
