//! Checks `distinct`, `sorted`, `increasing` and `permutation`.

use std::ops::Range;

use super::failure::Failure;
use super::hash::{all_differ, pair_key};
use crate::input::arithmetic::Value;
use crate::input::data::{Data, sort_key};
use crate::input::describe::{cell_name, show_cell};
use crate::input::eval::Cursor;
use crate::input::ids::VarId;
use crate::input::model::{Model, Property, Sequence};

pub fn check_sequence(cursor: Cursor, sequence: &Sequence, complete: bool) -> Option<Failure> {
    let Cursor { model, data, .. } = cursor;
    let rows = data.rows_under(
        model,
        sequence.per,
        cursor.row(sequence.per),
        sequence.scope,
    );
    let vars = &sequence.vars;
    let key = |row| vars.iter().map(move |&var| sort_key(data, (var, row)));
    let mut present = rows
        .clone()
        .filter(|&row| vars.iter().all(|&var| data.get((var, row)).is_some()));
    let failure = |row, reason| {
        Failure::of(
            sequence.constraint,
            vars.iter().map(|&v| (v, row)).collect(),
            reason,
        )
    };
    if matches!(sequence.property, Property::Sorted | Property::Increasing) {
        let mut previous = present.next()?;
        let row = present.find(|&row| {
            let order = key(previous).cmp(key(row));
            let wrong =
                order.is_gt() || (order.is_eq() && sequence.property == Property::Increasing);
            previous = if wrong { previous } else { row };
            wrong
        })?;
        let before: Vec<_> = vars
            .iter()
            .map(|&var| show_cell(model, data, (var, previous)))
            .collect();
        return failure(row, format!("it follows {}", before.join(", ")));
    }
    if sequence.property == Property::Permutation && complete {
        let outside = |&row: &usize| {
            data.get((vars[0], row))
                .is_some_and(|value| value > rows.len() as Value)
        };
        if let Some(row) = rows.clone().find(outside) {
            return failure(row, format!("there are only {} values", rows.len()));
        }
    }
    if hashes_differ(model, data, vars, rows) {
        return None;
    }
    let mut order: Vec<_> = present.collect();
    order.sort_by(|&a, &b| key(a).cmp(key(b)));
    let pair = order
        .windows(2)
        .filter(|pair| key(pair[0]).eq(key(pair[1])))
        .min_by_key(|pair| pair[1])?;
    failure(
        pair[1],
        format!("it repeats {}", cell_name(model, data, (vars[0], pair[0]))),
    )
}

/// A quick proof that tuples of numbers are distinct. `false` may only mean that two hashes met.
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
