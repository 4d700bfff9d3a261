//! Finds the branches of a `oneof` that the constraints leave no values for, and rules them out.

use super::implied::add_rule;
use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{BranchMask, Model};
use crate::input::ranges::Estimate;

/// Returns the branches in which `var`, or the array that holds it, stands.
pub fn branches_of(model: &Model, var: VarId) -> Option<BranchMask> {
    let own = &model.vars[var];
    own.branch_mask.or(model.scopes[own.scope].branch_mask)
}

/// Tells whether `var` may be left without values, because an input can avoid its branch. Plain
/// bounds that contradict each other do not count, since they are more likely a slip.
pub fn may_be_ruled_out(model: &Model, var: VarId) -> bool {
    let estimate = Estimate::new(model);
    let bounds = model
        .rules
        .iter()
        .filter(|rule| !rule.derived && rule.mentions == 1 << var);
    let range = bounds.fold(Interval::ALL, |range, rule| {
        estimate.solve(var, range, &rule.expr, Interval::TRUE)
    });
    branches_of(model, var).is_some() && !range.is_empty()
}

/// Adds the rule that no row takes a branch which needs a value that cannot exist.
pub fn rule_out(model: &mut Model) {
    for var in 0..model.vars.len() {
        let own = &model.vars[var];
        let Some(mask) = branches_of(model, var).filter(|_| own.range.is_empty()) else {
            continue;
        };
        let empty_array = match own.branch_mask {
            Some(_) => Expr::Const(0),
            None => (model.scopes[own.scope].count.clone()).at_most(Expr::Const(0)),
        };
        let written = model.rules.iter().filter(|rule| rule.involves(var));
        let origin = written
            .map(|rule| rule.origin)
            .rfind(|&origin| origin != FormatPart::Layout);
        for branch in (0..64).filter(|&branch| mask.includes(branch)) {
            let avoided = Expr::bin(Op::Ne, Expr::Var(mask.choice), Expr::Const(branch));
            let rule = avoided.or(empty_array.clone());
            if model.rules.iter().all(|known| known.expr != rule) {
                add_rule(model, rule, origin.unwrap_or(FormatPart::Layout), true);
            }
        }
    }
}
