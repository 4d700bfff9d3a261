//! Which variables decide the size of an input, and how large it can get.

use super::estimate::Estimate;
use crate::input::arithmetic::Value;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Model, Total, VarKind};

/// A pattern whose strings are no longer than this is a choice of words rather than a size.
const SHORT_WORD: Value = 32;

/// Marks the variables that decide how long an input is.
pub fn mark_sizing(model: &mut Model) {
    let counts = model.scopes.iter().map(|scope| &scope.count);
    let mut pending: Vec<_> = counts
        .chain(
            model
                .statements
                .iter()
                .flat_map(|statement| &statement.size),
        )
        .flat_map(Expr::vars)
        .collect();
    let is_long = |&var: &VarId| {
        model.vars[var]
            .language()
            .is_some_and(|l| l.lengths().hi > SHORT_WORD)
    };
    pending.extend((0..model.vars.len()).filter(is_long));
    while let Some(var) = pending.pop() {
        if std::mem::replace(&mut model.vars[var].sizing, true) {
            continue;
        }
        // Whatever a size must reach is a size as well, as m is in `len(s) == m`.
        let lower = model.vars[var].hints.limits().filter(|limit| !limit.upper);
        let is_earlier = |&other: &VarId| model.vars[other].order < model.vars[var].order;
        pending.extend(lower.flat_map(|limit| limit.expr.vars()).filter(is_earlier));
        let adds_sizes = |total: &&Total| {
            total.term.mentions(var)
                && !total
                    .term
                    .any(|e| matches!(e, Expr::Letters(..) | Expr::Char(..)))
                && !matches!(&total.term, Expr::Same(..))
                && !matches!(&total.term, Expr::Bin(op, ..) if op.compares())
        };
        pending.extend(
            model
                .totals
                .iter()
                .filter(adds_sizes)
                .map(|total| total.var),
        );
    }
}

/// Returns the sizes that the generator chooses, in file order.
pub fn sizes(model: &Model) -> impl DoubleEndedIterator<Item = VarId> + Clone {
    (0..model.vars.len())
        .filter(|&var| model.vars[var].sizing && !matches!(model.vars[var].kind, VarKind::Total(_)))
}

/// Tells whether the rounds of this loop have sizes of their own, as test cases do.
pub fn holds_cases(model: &Model, scope: ScopeId) -> bool {
    sizes(model).map(|var| &model.vars[var]).any(|var| {
        let lower = var.hints.invariant.iter().filter(|limit| !limit.upper);
        let tied = lower.clone().any(|a| {
            var.hints
                .invariant
                .iter()
                .any(|b| b.upper && a.expr == b.expr)
        });
        model.encloses(scope, var.scope) && !tied && var.range.width() > 1
    })
}

/// Tells whether `var` counts test cases, which are rounds with sizes of their own.
pub fn counts_cases(model: &Model, var: VarId) -> bool {
    (1..model.scopes.len())
        .any(|scope| model.scopes[scope].count.mentions(var) && holds_cases(model, scope))
}

/// Estimates how many numbers and characters an input within these ranges can hold.
pub fn cells(model: &Model, estimate: &Estimate) -> Value {
    let all = (0..model.vars.len()).map(|var| cells_of(model, estimate, var));
    let rows = (0..model.scopes.len()).map(|scope| rows(model, estimate, scope));
    all.fold(0, Value::saturating_add)
        .max(rows.max().unwrap_or(0))
}

pub fn cells_of(model: &Model, estimate: &Estimate, id: VarId) -> Value {
    let var = &model.vars[id];
    match var.kind {
        VarKind::Number(_) => rows(model, estimate, var.scope),
        VarKind::Text(_) => repeated(model, estimate, var.scope, &Expr::Var(id)),
        _ => 0,
    }
}

fn rows(model: &Model, estimate: &Estimate, id: ScopeId) -> Value {
    let scope = &model.scopes[id];
    if scope.path.is_empty() {
        1
    } else {
        repeated(model, estimate, scope.parent, &scope.count)
    }
}

/// Returns the sum of `size` over all rows of `scope`, held down by any total that involves it.
fn repeated(model: &Model, estimate: &Estimate, scope: ScopeId, size: &Expr) -> Value {
    let each = Interval::point(estimate.size(size).hi.max(0));
    let uncapped = each.times(Interval::point(rows(model, estimate, scope))).hi;
    let mut related = size.vars();
    for var in related.clone() {
        let upper = model.vars[var].hints.limits().filter(|limit| limit.upper);
        related.extend(upper.flat_map(|limit| limit.expr.vars()));
    }
    let caps = model.totals.iter().filter_map(|total| {
        let per = model.vars[total.var].scope;
        let involved =
            model.vars[total.var].sizing && related.iter().any(|&var| total.term.mentions(var));
        (involved && model.encloses(per, total.scope) && model.encloses(total.scope, scope)).then(
            || {
                let one_row = each
                    .times(estimate.rows(model.between(total.scope, scope)))
                    .hi;
                let cap = Interval::point(estimate.ranges[total.var].hi.max(one_row));
                cap.times(estimate.rows(&model.scopes[per].path)).hi
            },
        )
    });
    caps.fold(uncapped, Value::min)
}
