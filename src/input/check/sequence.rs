//! Checks `distinct`, `sorted`, `increasing` and `permutation`.

use std::cmp::Ordering;
use std::ops::Range;

use super::failure::Failure;
use super::hash::{all_differ, pair_key};
use crate::input::arithmetic::Value;
use crate::input::data::{Data, sort_key};
use crate::input::describe::{cell_name, show_cell};
use crate::input::eval::Cursor;
use crate::input::ids::VarId;
use crate::input::model::{Model, Property, Sequence};

/// Checks the tuples under the current row of `sequence.per`. The length of a permutation is known
/// only if the input is `complete`.
pub fn check_sequence(cursor: Cursor, sequence: &Sequence, complete: bool) -> Option<Failure> {
    let Cursor { model, data, .. } = cursor;
    let rows = data.rows_under(
        model,
        sequence.per,
        cursor.row(sequence.per),
        sequence.scope,
    );
    let tuples = Tuples {
        model,
        data,
        vars: &sequence.vars,
        rows,
    };
    let (row, reason) = match sequence.property {
        Property::Sorted => tuples.out_of_order(false),
        Property::Increasing => tuples.out_of_order(true),
        Property::Permutation if complete => tuples.above_length().or_else(|| tuples.repeated()),
        Property::Permutation | Property::Distinct => tuples.repeated(),
    }?;
    let cells = sequence.vars.iter().map(|&var| (var, row)).collect();
    Failure::of(sequence.constraint, cells, reason)
}

/// A tuple is the values of `vars` in one of `rows`. Each check returns the row at fault and why.
struct Tuples<'a> {
    model: &'a Model,
    data: &'a Data,
    vars: &'a [VarId],
    rows: Range<usize>,
}

impl Tuples<'_> {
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

    fn out_of_order(&self, strict: bool) -> Option<(usize, String)> {
        let mut rows = self.present_rows();
        let mut previous = rows.next()?;
        for row in rows {
            let order = self.compare(previous, row);
            if order.is_gt() || (strict && order.is_eq()) {
                let show = |&var| show_cell(self.model, self.data, (var, previous));
                let before: Vec<_> = self.vars.iter().map(show).collect();
                return Some((row, format!("it follows {}", before.join(", "))));
            }
            previous = row;
        }
        None
    }

    fn above_length(&self) -> Option<(usize, String)> {
        let length = self.rows.len();
        let is_above = |&row: &usize| {
            self.data
                .get((self.vars[0], row))
                .is_some_and(|value| value > length as Value)
        };
        let row = self.rows.clone().find(is_above)?;
        Some((row, format!("there are only {length} values")))
    }

    fn repeated(&self) -> Option<(usize, String)> {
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
        Some((earliest[1], format!("it repeats {original}")))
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
