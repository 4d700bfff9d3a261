//! Looks ahead for the generator. Taking the variables from last to first, it turns "a later value
//! must exist between these limits" into a rule about earlier values: `l <= r <= n` gives `l <= n`.

use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Arrangement, BranchMask, Limit, Model, Rule};
use crate::input::ranges::{Conflict, Estimate, limits, simplified_at_most};

const MAX_DERIVED: usize = 400;
const MAX_SIZE: usize = 60;
const MAX_LIMITS: usize = 24;

/// `Precondition` is a condition that is needed wherever `var` occurs in a row of `scope`.
struct Precondition {
    expr: Expr,
    scope: ScopeId,
    origin: FormatPart,
}

/// Adds the rules that earlier values must satisfy for the later ones to exist.
pub fn derive(model: &mut Model) -> Result<(), Conflict> {
    let mut order: Vec<_> = (0..model.vars.len()).collect();
    order.sort_by_key(|&var| std::cmp::Reverse(rank(model, var)));
    let most = model.rules.len() + MAX_DERIVED;
    for var in order {
        let estimate = Estimate::new(model);
        let mut rules = Vec::new();
        for precondition in preconditions(model, var) {
            let origin = precondition.origin;
            let never_runs = estimate.rows(&model.scopes[precondition.scope].path).hi == 0;
            if precondition.expr == Expr::Const(0) && !never_runs {
                return Err(Conflict {
                    origin,
                    var: Some(var),
                });
            }
            let expr = guarded(model, &estimate, var, precondition);
            if let Some(scope) = model
                .scope_of(&expr)
                .filter(|_| estimate.span(&expr) != Interval::TRUE)
            {
                rules.push(Rule::new(expr, scope, origin, true));
            }
        }
        for rule in rules {
            let known = model.rules.iter().any(|known| known.expr == rule.expr);
            if !known && rule.size <= MAX_SIZE && model.rules.len() < most {
                model.rules.push(rule);
            }
        }
    }
    Ok(())
}

/// Orders variables by when their values become known. Of two totals, the hidden one counts as
/// earlier.
fn rank(model: &Model, var: VarId) -> (usize, std::cmp::Reverse<VarId>) {
    (model.vars[var].order, std::cmp::Reverse(var))
}

/// Returns the variable of `rule` that is known last, if this module can reason about the rule.
pub fn last_var(model: &Model, rule: &Rule) -> Option<VarId> {
    rule.vars()
        .max_by_key(|&var| rank(model, var))
        .filter(|_| !rule.expr.any(|e| matches!(e, Expr::At(..))))
}

/// Returns the limits on `var` in terms of earlier values, each with the scope in which it holds.
fn earlier_limits(model: &Model, var: VarId) -> Vec<(Limit, ScopeId)> {
    let own = &model.vars[var];
    let mut found = Vec::new();
    for rule in model.rules.iter().filter(|rule| rule.involves(var)) {
        let limits = limits(&rule.expr, var).filter(|_| last_var(model, rule) == Some(var));
        let relative = limits
            .into_iter()
            .flatten()
            .filter(|(_, expr)| !matches!(expr, Expr::Const(_)));
        found.extend(relative.map(|(upper, expr)| {
            (
                Limit {
                    upper,
                    expr,
                    origin: rule.origin,
                },
                rule.scope,
            )
        }));
    }
    found.truncate(MAX_LIMITS);
    for (upper, end) in [(false, own.range.lo), (true, own.range.hi)] {
        if end.abs() < INFINITY && !own.range.is_empty() {
            found.push((
                Limit {
                    upper,
                    expr: Expr::Const(end),
                    origin: FormatPart::Layout,
                },
                own.scope,
            ));
        }
    }
    found
}

/// Lists what must hold of earlier values for `var` to have a value.
fn preconditions(model: &Model, var: VarId) -> Vec<Precondition> {
    let scope = model.vars[var].scope;
    let own = earlier_limits(model, var);
    let mut preconditions = Vec::new();
    for (lower, a) in own.iter().filter(|(limit, _)| !limit.upper) {
        for (upper, b) in own.iter().filter(|(limit, _)| limit.upper) {
            let scope = [(*a, *b), (*b, *a)]
                .into_iter()
                .find(|&(outer, inner)| model.encloses(outer, inner));
            let origin = if upper.origin == FormatPart::Layout {
                lower.origin
            } else {
                upper.origin
            };
            let found = simplified_at_most(&lower.expr, &upper.expr).zip(scope);
            preconditions.extend(found.map(|(expr, (_, scope))| Precondition {
                expr,
                scope,
                origin,
            }));
        }
    }
    for rule in model
        .rules
        .iter()
        .filter(|rule| !rule.derived && rule.scope == scope)
    {
        // Two values can differ only if there are two to choose from.
        if let Expr::Bin(Op::Ne, a, b) = &rule.expr
            && let (&Expr::Var(a), &Expr::Var(b)) = (&**a, &**b)
            && a.min(b) == var
            && model.accompanies(a.max(b), var)
            && let Some((least, most)) = extent(model, var, model.scopes[scope].parent)
            && extent(model, a.max(b), model.scopes[scope].parent)
                == Some((least.clone(), most.clone()))
        {
            preconditions.push(Precondition {
                expr: least.plus(1).at_most(most),
                scope,
                origin: rule.origin,
            });
        }
    }
    let distinct = |arrangement: &&Arrangement| {
        arrangement.distinct && arrangement.vars.iter().min() == Some(&var)
    };
    preconditions.extend(
        model
            .arrangements
            .iter()
            .filter(distinct)
            .filter_map(|arrangement| enough_tuples(model, arrangement)),
    );
    preconditions
}

/// Returns the least and the greatest value of `var`, in terms of what is known in a row of
/// `outer`.
fn extent(model: &Model, var: VarId, outer: ScopeId) -> Option<(Expr, Expr)> {
    let limits = earlier_limits(model, var);
    let side = |upper: bool, op: Op| {
        let usable = |limit: &&Limit| {
            let always = limit
                .expr
                .vars()
                .iter()
                .all(|&other| model.accompanies(other, var));
            limit.upper == upper
                && always
                && model
                    .scope_of(&limit.expr)
                    .is_some_and(|s| model.encloses(s, outer))
        };
        let exprs = limits
            .iter()
            .map(|(limit, _)| limit)
            .filter(usable)
            .map(|limit| limit.expr.clone());
        exprs.reduce(|a, b| Expr::bin(op, a, b))
    };
    side(false, Op::Max).zip(side(true, Op::Min))
}

/// Requires that there are at least as many combinations of values as distinct tuples.
fn enough_tuples(model: &Model, arrangement: &Arrangement) -> Option<Precondition> {
    let mut tuples = Expr::Const(1);
    for &var in &arrangement.vars {
        let plain = model.vars[var].is_number() && model.vars[var].branch_mask.is_none();
        let (least, most) = extent(model, var, arrangement.per).filter(|_| plain)?;
        tuples = Expr::bin(Op::Mul, tuples, Expr::bin(Op::Sub, most, least).plus(1));
    }
    let mut rows = Expr::Const(1);
    for &scope in model
        .between(arrangement.per, arrangement.scope)
        .iter()
        .rev()
    {
        let scope = &model.scopes[scope];
        let fixed = model
            .scope_of(&rows)
            .is_some_and(|needed| model.encloses(needed, scope.parent));
        if !fixed || (scope.branch_mask.is_some() && rows != Expr::Const(1)) {
            break;
        }
        rows = Expr::bin(Op::Mul, rows, scope.count.clone());
    }
    let expr = rows.at_most(Expr::bin(Op::Max, tuples, Expr::Const(0)));
    Some(Precondition {
        expr,
        scope: arrangement.scope,
        origin: arrangement.origin,
    })
}

/// Weakens a precondition by adding "or else `var` does not occur", where its own terms do not
/// already say so.
fn guarded(model: &Model, estimate: &Estimate, var: VarId, precondition: Precondition) -> Expr {
    let unless = |expr: Expr, branch_mask: Option<BranchMask>| {
        let Some(branch_mask) = branch_mask else {
            return expr;
        };
        if expr
            .vars()
            .iter()
            .any(|&other| BranchMask::implies(model.vars[other].branch_mask, Some(branch_mask)))
        {
            return expr;
        }
        let avoids = |branch| Expr::bin(Op::Ne, Expr::Var(branch_mask.choice), Expr::Const(branch));
        let branches = (0..64).filter(|&branch| branch_mask.includes(branch));
        branches
            .map(avoids)
            .fold(Expr::Const(1), |all, one| Expr::bin(Op::And, all, one))
            .or(expr)
    };
    let mut expr = unless(precondition.expr, model.vars[var].branch_mask);
    let mut id = precondition.scope;
    while id != ROOT && model.scope_of(&expr) != Some(id) {
        let scope = &model.scopes[id];
        let empty = scope.count.clone().at_most(Expr::Const(0));
        // A condition that holds whenever the loop is empty needs no such escape.
        let mut if_empty = estimate.clone();
        let counts_rows = matches!(&expr, Expr::Bin(Op::Le, rows, _) if **rows == scope.count);
        if if_empty.require(&empty, Interval::TRUE)
            && !(counts_rows && if_empty.span(&expr) == Interval::TRUE)
        {
            expr = empty.or(expr);
        }
        expr = unless(expr, scope.branch_mask);
        id = scope.parent;
    }
    expr
}
