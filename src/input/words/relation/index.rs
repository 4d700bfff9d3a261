//! Keeps rows of the searched loop in order, and finds one that matches a given row.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::plan::{Limit, Plan};
use crate::input::arithmetic::Value;
use crate::input::eval::{Cursor, NoValue};
use crate::input::expr::Expr;

/// An entry is the hash of a row's keys, its number in the plan's order, and its position.
type IndexEntry = (u64, Value, u32);

/// An index holds some rows of one run of the searched loop, for one plan.
#[derive(Default)]
pub struct Index {
    entries: BTreeSet<IndexEntry>,
    /// These rows overflow or divide by zero, so they have no place in the order.
    unordered: BTreeSet<u32>,
}

impl Index {
    /// Adds the row at a position, or removes it.
    pub fn set(&mut self, plan: &Plan, cursor: Cursor, position: u32, is_member: bool) {
        match (
            cursor.with_other(position, |cursor| entry(plan, cursor, position)),
            is_member,
        ) {
            (Ok(entry), true) => self.entries.insert(entry),
            (Ok(entry), false) => self.entries.remove(&entry),
            (Err(NoValue::Undefined), true) => self.unordered.insert(position),
            (Err(NoValue::Undefined), false) => self.unordered.remove(&position),
            (Err(NoValue::Missing), _) => false,
        };
    }

    /// Returns a position that passes `test`, trying only those that may match the cursor's row.
    pub fn find(&self, plan: &Plan, cursor: Cursor, test: impl Fn(u32) -> bool) -> Option<u32> {
        let ranges = match ranges(plan, cursor) {
            Ok(ranges) => ranges,
            Err(NoValue::Missing) => return None,
            Err(NoValue::Undefined) => [
                Some([(0, Value::MIN, 0), (u64::MAX, Value::MAX, u32::MAX)]),
                None,
            ],
        };
        let ordered = ranges
            .into_iter()
            .flatten()
            .flat_map(|[first, last]| self.entries.range(first..=last));
        let mut candidates = ordered
            .map(|entry| entry.2)
            .chain(self.unordered.iter().copied());
        candidates.find(|&position| test(position))
    }
}

/// Fails with `Missing` if one of the conditions is not true, since then there is no match.
fn require(conditions: &[Expr], cursor: Cursor) -> Result<(), NoValue> {
    let holds = |condition| cursor.value(condition) == Ok(1);
    conditions
        .iter()
        .all(holds)
        .then_some(())
        .ok_or(NoValue::Missing)
}

fn entry(plan: &Plan, cursor: Cursor, position: u32) -> Result<IndexEntry, NoValue> {
    require(&plan.filters, cursor)?;
    let order = plan
        .order
        .as_ref()
        .map_or(Ok(0), |order| cursor.value(order))?;
    Ok((key(plan, cursor, 0)?, order, position))
}

fn key(plan: &Plan, cursor: Cursor, side: usize) -> Result<u64, NoValue> {
    let mut hasher = DefaultHasher::new();
    for pair in &plan.keys {
        // A length may be compared with a number, so only a pair of strings is hashed by its letters.
        match pair.is_text {
            true => cursor.text(&pair.sides[side])?.hash(&mut hasher),
            false => cursor.value(&pair.sides[side])?.hash(&mut hasher),
        }
    }
    Ok(hasher.finish())
}

/// Returns the first and the last entry of each stretch that may hold a match.
fn ranges(plan: &Plan, cursor: Cursor) -> Result<[Option<[IndexEntry; 2]>; 2], NoValue> {
    require(&plan.guards, cursor)?;
    let key = key(plan, cursor, 1)?;
    let (mut least, mut most, mut hole) = (Value::MIN, Value::MAX, None);
    for (limit, expr) in &plan.limits {
        let value = cursor.value(expr)?;
        match limit {
            Limit::AtLeast => least = least.max(value),
            Limit::AtMost => most = most.min(value),
            Limit::Except => hole = Some(value),
        }
    }
    let stretch =
        |from: Value, to: Value| (from <= to).then_some([(key, from, 0), (key, to, u32::MAX)]);
    Ok(match hole {
        None => [stretch(least, most), None],
        Some(hole) => [
            hole.checked_sub(1)
                .and_then(|below| stretch(least, most.min(below))),
            hole.checked_add(1)
                .and_then(|above| stretch(least.max(above), most)),
        ],
    })
}
