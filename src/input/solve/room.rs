//! Derives the room that a chain needs: `n` disjoint intervals within `1..m` need `n <= m`.

use super::steps::{Cycle, Step, runs_backwards, total_gap};
use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::ranges::{Estimate, cell_limits, fixed_limits, is_fixed};

/// A condition is a rule and the constraint that it follows from.
pub type Condition = (Expr, FormatPart);

/// Returns the rule that `var` lies at least `gap` beyond its value of `lag` rows before.
pub fn beyond(scope: ScopeId, var: VarId, lag: Value, direction: Value, gap: Expr) -> Expr {
    let before = Expr::At(var, vec![Expr::Index(scope).plus(-lag)]);
    apart(before, Expr::Var(var), direction, gap)
}

fn apart(from: Expr, to: Expr, direction: Value, gap: Expr) -> Expr {
    let (low, high) = if direction > 0 {
        (from, to)
    } else {
        (to, from)
    };
    Expr::bin(Op::Add, low, gap).at_most(high)
}

/// Where a cycle runs against the order of the file, a value is drawn before the one that ties it
/// to the row above. This returns rules that tie it to that row directly.
pub fn shortcuts(scope: ScopeId, cycle: &Cycle) -> Vec<Condition> {
    let first = cycle[0];
    let rule = || {
        let (lag, gap) = (first.lag(), total_gap(cycle));
        beyond(scope, first.from.var, lag, first.direction, gap)
    };
    Vec::from_iter(runs_backwards(cycle).then(|| (rule(), first.origin)))
}

/// Returns the rules that leave room between the first and the last row for all rounds of a cycle.
pub fn room(model: &Model, scope: ScopeId, cycle: &Cycle) -> Vec<Condition> {
    let (own, first, estimate) = (&model.scopes[scope], cycle[0], Estimate::new(model));
    if first.lag() != 1 || own.branch_mask.is_some() || !is_fixed(model, &own.count, own.parent) {
        return Vec::new();
    }
    let rounds = Expr::bin(Op::Mul, own.count.clone().plus(-1), total_gap(cycle));
    let gap = Expr::bin(Op::Add, rounds, total_gap(&cycle[1..]));
    let rises = first.direction > 0;
    let starts = ends(model, first.to.var, !rises, Expr::Const(1));
    let finishes = ends(model, first.from.var, rises, own.count.clone());
    let always_runs = estimate.rows(&model.scopes[own.parent].path).lo > 0;
    let mut rules = Vec::new();
    for start in &starts {
        for finish in &finishes {
            let mut rule = apart(start.clone(), finish.clone(), first.direction, gap.clone());
            if estimate.span(&own.count).lo < 1 {
                rule = own.count.clone().at_most(Expr::Const(0)).or(rule);
            }
            let is_binding = always_runs || model.scope_of(&rule) == Some(own.parent);
            if is_binding && estimate.span(&rule) != Interval::TRUE {
                rules.push((rule, first.origin));
            }
        }
    }
    rules
}

/// Returns the `upper` or else the lower limits on the cell of `var` at one position.
fn ends(model: &Model, var: VarId, upper: bool, position: Expr) -> Vec<Expr> {
    const MOST: usize = 4;
    let own = &model.vars[var];
    let (outer, cell) = (
        model.scopes[own.scope].parent,
        Expr::At(var, vec![position]),
    );
    let on_cell = model
        .rules
        .iter()
        .filter(|rule| rule.scope == outer)
        .flat_map(|rule| cell_limits(&rule.expr, var, &cell).unwrap_or_default())
        .filter(|(side, limit)| *side == upper && is_fixed(model, limit, outer));
    let constant = if upper { own.range.hi } else { own.range.lo };
    on_cell
        .map(|(_, limit)| limit)
        .take(MOST)
        .chain(fixed_limits(model, var, upper, outer))
        .chain((constant.abs() < INFINITY).then_some(Expr::Const(constant)))
        .collect()
}

/// Returns the rules that keep a value of one row from shutting in the next row: overlapping
/// intervals with `l[i-1] < l[i] <= r[i-1]` need `l < r` in all rows but the last.
pub fn next_row_fits(model: &Model, scope: ScopeId, steps: &[Step]) -> Vec<Condition> {
    let onward = |direction| {
        let steps = steps.iter();
        steps.filter(move |s| (s.lag(), s.lines(), s.direction) == (1, 0, direction))
    };
    let mut rules = Vec::new();
    for up in onward(1) {
        for down in onward(-1).filter(|d| d.to.var == up.to.var && d.from.var != up.from.var) {
            let (low, high) = (Expr::Var(up.from.var), Expr::Var(down.from.var));
            let fits = apart(low, high, 1, total_gap(&[up, down]));
            let is_last = (model.scopes[scope].count.clone()).at_most(Expr::Index(scope));
            if Estimate::new(model).span(&fits) != Interval::TRUE {
                rules.push((is_last.or(fits), down.origin));
            }
        }
    }
    rules
}

/// Finds a rising value that has to stay below a falling one, as the ends of nested intervals do.
/// Returns the two, and the rules that keep them far enough apart for the later rows.
pub fn closing_in(
    model: &Model,
    scope: ScopeId,
    steps: &[Step],
) -> Option<([VarId; 2], Vec<Condition>)> {
    let estimate = Estimate::new(model);
    let moving = |var, direction| {
        steps.iter().find(|s| {
            (s.from.var, s.to.var, s.lag(), s.lines(), s.direction) == (var, var, 1, 0, direction)
                && estimate.span(&s.gap).lo >= 0
        })
    };
    let mut in_row = (steps.iter()).filter(|s| (s.lag(), s.lines(), s.direction) == (0, 0, 1));
    let (between, up, down) =
        in_row.find_map(|s| Some((s, moving(s.from.var, 1)?, moving(s.to.var, -1)?)))?;
    let rows_left = Expr::bin(
        Op::Sub,
        model.scopes[scope].count.clone(),
        Expr::Index(scope),
    );
    let later = Expr::bin(Op::Mul, rows_left, total_gap(&[up, down]));
    let gap = |steps: &[&Step]| Expr::bin(Op::Add, later.clone(), total_gap(steps));
    let before = |var| Expr::At(var, vec![Expr::Index(scope).plus(-1)]);
    let (low, high) = (between.from.var, between.to.var);
    let rules = [
        apart(Expr::Var(low), Expr::Var(high), 1, gap(&[between])),
        apart(Expr::Var(low), before(high), 1, gap(&[between, down])),
        apart(before(low), Expr::Var(high), 1, gap(&[between, up])),
    ];
    Some(([low, high], rules.map(|rule| (rule, down.origin)).into()))
}
