//! Derives rules that relate a total such as `sum(n)` to its terms.

use super::estimate::Estimate;
use super::implied::add_rule;
use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::ROOT;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Kind, MAX_VARS, Model, Total};

/// Returns what one row can add to a total.
pub fn term_range(model: &Model, estimate: &Estimate, total: &Total) -> Interval {
    let range = estimate.span(&total.term);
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

/// Adds the rule that no term exceeds its total if none is negative. This may be the only upper
/// bound on a value.
pub fn cap_terms(model: &mut Model) {
    let mut index = 0;
    while let Some(total) = model.totals.get(index).cloned() {
        index += 1;
        let (estimate, origin) = (
            Estimate::new(model),
            FormatPart::Constraint(total.constraint),
        );
        let (least, per) = (
            term_range(model, &estimate, &total).lo,
            model.vars[total.var].scope,
        );
        if least < 0 || matches!(total.term, Expr::Letters(..)) {
            continue;
        }
        let others = (estimate.rows(model.between(per, total.scope)).lo - 1).max(0);
        let floor = total.term.clone().plus(others.saturating_mul(least));
        add_rule(model, floor.at_most(Expr::Var(total.var)), origin, true);
        // Rows use up the total too, so the counts of an inner loop get a hidden total of their own.
        let inner = model.scopes[total.scope].clone();
        let nested = model.between(per, total.scope).len() > 1 && inner.branch_mask.is_none();
        if nested
            && least > 0
            && model.scope_of(&inner.count) == Some(inner.parent)
            && model.vars.len() < MAX_VARS
        {
            let var = model.add_var("", inner.span, per, Kind::Total(0));
            let order = model.vars[total.var].order;
            model.vars[var].order = order;
            model.totals.push(Total {
                var,
                term: inner.count,
                scope: inner.parent,
                consumes: Some(index - 1),
                ..total
            });
            add_rule(
                model,
                Expr::Var(var).times(least).at_most(Expr::Var(total.var)),
                origin,
                true,
            );
        }
    }
}

/// Adds the rules that a total lies between its number of rows times the least term, and times the
/// greatest.
pub fn bound_totals(model: &mut Model) {
    for total in model.totals.clone() {
        let (estimate, per) = (Estimate::new(model), model.vars[total.var].scope);
        let (mut rows, mut each) = (Expr::Const(1), term_range(model, &estimate, &total));
        for &id in model.between(per, total.scope) {
            let scope = &model.scopes[id];
            if scope.branch_mask.is_none()
                && model.encloses(model.scope_of(&scope.count).unwrap_or(ROOT), per)
            {
                rows = Expr::bin(Op::Mul, rows, scope.count.clone());
            } else {
                each = each.times(estimate.rows(&[id]));
            }
        }
        let (sum, origin) = (
            Expr::Var(total.var),
            FormatPart::Constraint(total.constraint),
        );
        if each.lo > -INFINITY {
            add_rule(
                model,
                rows.clone().times(each.lo).at_most(sum.clone()),
                origin,
                true,
            );
        }
        if each.hi < INFINITY {
            add_rule(model, sum.at_most(rows.times(each.hi)), origin, true);
        }
    }
}
