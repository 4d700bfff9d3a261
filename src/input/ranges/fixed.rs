//! Finds the limits on a variable that stay the same throughout a loop, such as `k` in `a <= k`.

use super::linear::limits;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::Model;

/// Tells whether `expr` has one value throughout each row of `outer`, whichever branches are taken.
pub fn is_fixed(model: &Model, expr: &Expr, outer: ScopeId) -> bool {
    let always_there = |&var: &VarId| model.vars[var].branch_mask.is_none();
    !expr.any(|e| matches!(e, Expr::At(..) | Expr::Char(..)))
        && expr.vars().iter().all(always_there)
        && model
            .scope_of(expr)
            .is_some_and(|needed| model.encloses(needed, outer))
}

/// Returns the `upper` or else the lower limits on `var` that earlier values fix for a whole row of
/// `outer`. Constant limits are left out, since the variable's range holds them.
pub fn fixed_limits(model: &Model, var: VarId, upper: bool, outer: ScopeId) -> Vec<Expr> {
    const MOST: usize = 4;
    let own = &model.vars[var];
    let is_earlier = |&other: &VarId| model.vars[other].order < own.order;
    let rules = model
        .rules
        .iter()
        .filter(|rule| !rule.derived && rule.scope == own.scope && rule.involves(var));
    rules
        .flat_map(|rule| limits(&rule.expr, var).unwrap_or_default())
        .filter(|(side, limit)| *side == upper && !matches!(limit, Expr::Const(_)))
        .map(|(_, limit)| limit)
        .filter(|limit| is_fixed(model, limit, outer) && limit.vars().iter().all(is_earlier))
        .take(MOST)
        .collect()
}
