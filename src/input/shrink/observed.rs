//! Narrows the ranges of a guessed format to what some inputs show, since a guess is wider than that
//! and shrinking heads straight for its lower bounds.

use super::values::values_of;
use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::interval::Interval;
use crate::input::model::Model;

/// A size that never falls below this may well be the least that the problem allows.
const LIKELY_BOUND: Value = 3;
/// A size that is always larger is taken down to this, as many problems forbid a size of 1.
const SAFE_SIZE: Value = 2;

/// Keeps each number between the least and the greatest of its values in `inputs`. Sizes must be
/// free to shrink, and so must the numbers that depend on others.
pub fn narrow_to(model: &mut Model, inputs: &[&[u8]]) {
    let mut seen: Vec<Option<Interval>> = vec![None; model.vars.len()];
    for data in inputs.iter().filter_map(|input| accept(model, input).ok()) {
        for (seen, column) in seen.iter_mut().zip(&data.columns) {
            for value in values_of(column) {
                let range = seen.get_or_insert(Interval::point(value));
                (range.lo, range.hi) = (range.lo.min(value), range.hi.max(value));
            }
        }
    }
    for (var, seen) in model.vars.iter_mut().zip(seen) {
        let Some(seen) = seen.filter(|_| var.is_number() || var.is_text()) else {
            continue;
        };
        let follows = (var.hints.limits()).any(|it| it.upper && !it.expr.vars().is_empty());
        if var.sizing || var.is_text() || follows {
            let is_likely = seen.lo <= LIKELY_BOUND;
            let least = if is_likely { seen.lo } else { SAFE_SIZE };
            var.range.lo = var.range.lo.max(least);
        } else {
            var.range = seen;
        }
    }
}
