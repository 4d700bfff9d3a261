//! The sum so far of each total, while an input is being generated.

use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Model, Total};
use crate::input::ranges::{Estimate, is_fixed, term_range};

/// Letters are scarce if at most one in this many can be one of them in the largest input.
const SCARCE: Value = 8;

pub struct RunningTotal {
    pub sum: Value,
    /// Whatever one row adds to the total lies in this range.
    pub(super) term: Interval,
    /// A row adds this much if its branch holds the values of the term.
    pub(super) present: Interval,
    /// If the term mentions just one value of its row, this is that value.
    pub(super) only_var: Option<VarId>,
    /// This is set if the term is a value whose limits, such as `a <= k`, hold for all rows alike.
    pub(super) has_fixed_limits: bool,
    /// This is set if a rule such as `sum(a) % 2 == 0` may forbid values within the total's range.
    pub(super) has_holes: bool,
    /// This is set if the total counts letters, and only few of them are allowed.
    pub(super) is_scarce: bool,
    /// The total has been chosen in advance to lie in this range.
    pub(super) planned: Option<Interval>,
}

pub fn running_totals(model: &Model) -> Vec<RunningTotal> {
    if model.totals.is_empty() {
        return Vec::new();
    }
    let estimate = Estimate::new(model);
    let running = |total| running_total(model, &estimate, total);
    model.totals.iter().map(running).collect()
}

fn running_total(model: &Model, estimate: &Estimate, total: &Total) -> RunningTotal {
    let (own, term) = (&model.vars[total.var], term_range(model, estimate, total));
    let mut in_row = total.term.vars();
    in_row.retain(|&var| model.vars[var].scope == total.scope);
    let has_fixed_limits = matches!(total.term, Expr::Var(var) if {
        let limits = &model.vars[var].hints.invariant;
        model.vars[var].branch_mask.is_none()
            && !limits.is_empty()
            && limits.iter().all(|limit| is_fixed(model, &limit.expr, own.scope))
    });
    let mut uses = own.hints.rule_uses.iter();
    let most = term.times(estimate.rows(model.between(own.scope, total.scope)));
    RunningTotal {
        sum: 0,
        term,
        present: estimate.span(&total.term),
        only_var: in_row.first().copied().filter(|_| in_row.len() == 1),
        has_fixed_limits,
        has_holes: uses.any(|rule_use| !model.rules[rule_use.rule].derived),
        is_scarce: matches!(total.term, Expr::Letters(..)) && own.range.hi <= most.hi / SCARCE,
        planned: None,
    }
}
