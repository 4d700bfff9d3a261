//! The range of the term of a total, such as `r - l` in `sum(r - l)`.

use super::estimate::Estimate;
use super::linear::Linear;
use crate::input::arithmetic::Op;
use crate::input::expr::Expr;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Model, Total};

/// Returns what one row can add to a total.
pub fn term_range(model: &Model, estimate: &Estimate, total: &Total) -> Interval {
    let mut range = estimate.size(&total.term);
    if matches!(total.term, Expr::Bin(Op::Add | Op::Sub, ..)) {
        range = range.prefer(stated_range(model, total));
    }
    let optional = total
        .term
        .vars()
        .iter()
        .any(|&var| model.vars[var].branch_mask.is_some());
    if optional {
        range.hull(Interval::FALSE)
    } else {
        range
    }
}

/// Returns the bounds that rules put on a term as a whole: `l <= r` keeps `r - l + 1` positive.
fn stated_range(model: &Model, total: &Total) -> Interval {
    let mut range = Interval::ALL;
    for rule in model.rules.iter().filter(|rule| rule.scope == total.scope) {
        let Expr::Bin(Op::Le, small, large) = &rule.expr else {
            continue;
        };
        let excess_over = |a: &Expr, b: &Expr| {
            let difference = Expr::bin(Op::Sub, a.clone(), b.clone());
            let rest = Linear::difference(&total.term, &difference)?;
            rest.terms.is_empty().then_some(rest.constant)
        };
        range.lo = range.lo.max(excess_over(large, small).unwrap_or(-INFINITY));
        range.hi = range.hi.min(excess_over(small, large).unwrap_or(INFINITY));
    }
    range
}
