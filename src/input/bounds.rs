//! The bounds of values, lengths and totals, and which of them an input touches.

use super::arithmetic::Value;
use super::data::Data;
use super::ids::VarId;
use super::interval::Interval;
use super::model::{Model, VarKind};
use super::numeral::show_number;
use super::ranges::Estimate;

/// `Bound` is a lower or upper bound that some valid input should touch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bound {
    /// A description reads like `n = 200000 (upper bound)`.
    pub description: String,
}

/// An extreme is the least or the greatest value that a variable seems able to take.
#[derive(Debug, Clone, Copy)]
pub struct Extreme {
    pub var: VarId,
    pub upper: bool,
    pub value: Value,
}

/// Returns the ends of each range, moved inwards past values that the constraints are seen to
/// exclude.
pub fn extremes(model: &Model) -> Vec<Extreme> {
    let mut found = Vec::new();
    for (id, var) in model
        .vars
        .iter()
        .enumerate()
        .filter(|(_, var)| !var.name.is_empty())
    {
        let Some(around) = Estimate::around(model, id) else {
            continue;
        };
        let first = found.len();
        for (upper, end) in [(false, var.range.lo), (true, var.range.hi)] {
            let mut estimate = around.clone();
            estimate.fix_near(id, end);
            let value = estimate.ranges[id].nearest(end);
            let counts = !matches!(var.kind, VarKind::Total(_) | VarKind::Rounds)
                || is_stated(model, id, upper);
            if counts
                && !found[first..]
                    .iter()
                    .any(|lower: &Extreme| lower.value == value)
            {
                found.push(Extreme {
                    var: id,
                    upper,
                    value,
                });
            }
        }
    }
    found
}

/// Tells whether a written constraint sets this end of the range, which otherwise only follows from
/// others.
pub fn is_stated(model: &Model, var: VarId, upper: bool) -> bool {
    let (estimate, range) = (Estimate::new(model), model.vars[var].range);
    model
        .rules
        .iter()
        .filter(|rule| !rule.derived && rule.involves(var))
        .any(|rule| {
            let alone = estimate.solve(var, Interval::ALL, &rule.expr, Interval::TRUE);
            if upper {
                alone.hi == range.hi
            } else {
                alone.lo == range.lo
            }
        })
}

impl Extreme {
    pub fn describe(self, model: &Model) -> Bound {
        let (var, side) = (
            &model.vars[self.var],
            if self.upper { "upper" } else { "lower" },
        );
        Bound {
            description: format!(
                "{} = {} ({side} bound)",
                var.label(),
                show_number(self.value, var.places())
            ),
        }
    }

    pub fn is_reached(self, data: &Data) -> bool {
        let column = &data.columns[self.var];
        (0..column.len()).any(|row| column.get(row) == Some(self.value))
    }
}
