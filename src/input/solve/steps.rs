//! Reads rules such as `l <= r` and `r[i-1] < l[i]` as steps from cell to cell, and joins the steps
//! into cycles that lead from one row to the same place in a later row.

use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::ranges::{Estimate, Linear, is_fixed};

/// Tells whether two loops always have the same rows, as `a[n]` and `b[n]` do.
pub fn are_parallel(model: &Model, a: ScopeId, b: ScopeId) -> bool {
    let (first, second) = (&model.scopes[a], &model.scopes[b]);
    a == b
        || ((first.parent, &first.count) == (second.parent, &second.count)
            && first.path.len() == second.path.len()
            && first.branch_mask.or(second.branch_mask).is_none())
}

/// A neighbour is a number in a loop, seen from the current row.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub var: VarId,
    /// The cell lies this many rows on in its own loop.
    pub offset: Value,
    /// In a matrix, the cell lies this many lines down.
    pub lines: Value,
}

impl Neighbour {
    /// Recognises `a`, `a[j-1]` and `a[i-1][j]`, where `a` is a number in every row of `scope` or
    /// of a loop that is parallel to it.
    pub fn of(model: &Model, scope: ScopeId, expr: &Expr) -> Option<Self> {
        const FARTHEST: Value = 64;
        let (var, subscripts) = match expr {
            Expr::Var(var) => (*var, &[][..]),
            Expr::At(var, subscripts) if subscripts.len() <= 2 => (*var, &subscripts[..]),
            _ => return None,
        };
        let own = &model.vars[var];
        if !are_parallel(model, own.scope, scope) || !own.is_number() || !model.is_in_every_row(var)
        {
            return None;
        }
        let mut offsets = [0; 2];
        let levels = model.subscripted(var, subscripts.len()).iter();
        for ((&level, subscript), offset) in levels.zip(subscripts).rev().zip(&mut offsets) {
            let (index, step) = subscript.as_offset_index()?;
            if !are_parallel(model, index, level) || !(-FARTHEST..=FARTHEST).contains(&step) {
                return None;
            }
            *offset = step;
        }
        let [offset, lines] = offsets;
        Some(Self { var, offset, lines })
    }
}

/// A step says that `to` lies at least `gap` beyond `from`. It lies above if the direction is 1, and
/// below if it is -1.
#[derive(Clone)]
pub struct Step {
    pub from: Neighbour,
    pub to: Neighbour,
    pub direction: Value,
    /// The gap stays the same throughout a run of the loop. It may be negative.
    pub gap: Expr,
    /// These values of the row widen the gap.
    pub distances: Vec<VarId>,
    /// An exact step comes from `==`, and so leaves no choice.
    pub exact: bool,
    pub origin: FormatPart,
}

impl Step {
    /// Returns how many rows the step moves on.
    pub fn lag(&self) -> Value {
        self.to.offset - self.from.offset
    }

    pub fn lines(&self) -> Value {
        self.to.lines - self.from.lines
    }
}

/// Returns the steps that a rule about the rows of `scope` implies.
pub fn steps_of(model: &Model, scope: ScopeId, rule: &Expr, origin: FormatPart) -> Vec<Step> {
    let Expr::Bin(op @ (Op::Le | Op::Eq), a, b) = rule else {
        return Vec::new();
    };
    let exact = *op == Op::Eq;
    let sides = [Some((a, b)), exact.then_some((b, a))];
    let mut steps = Vec::new();
    for (small, large) in sides.into_iter().flatten() {
        let Some(sum) = Linear::difference(small, large) else {
            continue;
        };
        let (varying, fixed): (Vec<_>, Vec<_>) = sum
            .terms
            .iter()
            .partition(|(term, _)| !is_fixed(model, term, model.scopes[scope].parent));
        let rest = Linear {
            terms: fixed,
            constant: sum.constant,
        }
        .to_expr(1);
        if let [(Expr::Abs(inner), 1)] = varying[..] {
            for op in [Op::Add, Op::Sub] {
                let side = Expr::bin(op, rest.clone(), (**inner).clone()).at_most(Expr::Const(0));
                steps.extend(steps_of(model, scope, &side, origin));
            }
            continue;
        }
        let cells = |factor: Value| {
            let terms = varying.iter().filter(move |&&(_, own)| own == factor);
            terms.filter_map(|&(term, _)| Some((term, Neighbour::of(model, scope, term)?)))
        };
        for (low_term, low) in cells(1) {
            for (high_term, high) in cells(-1) {
                let is_other = |term: &Expr| term != low_term && term != high_term;
                let others = varying.iter().filter(|(term, _)| is_other(term));
                let least = others.fold(Interval::FALSE, |sum, &(term, factor)| {
                    sum.plus(span(model, term).times(Interval::point(factor)))
                });
                if least.lo == -INFINITY {
                    continue;
                }
                let distances = cells(1).filter(|(term, _)| is_other(term));
                let up = Step {
                    from: low,
                    to: high,
                    direction: 1,
                    gap: rest.clone().plus(least.lo),
                    distances: distances.map(|(_, cell)| cell.var).collect(),
                    exact,
                    origin,
                };
                let down = Step {
                    from: high,
                    to: low,
                    direction: -1,
                    ..up.clone()
                };
                steps.extend([up, down]);
            }
        }
    }
    steps
}

/// Returns all that a term can be in any row.
fn span(model: &Model, term: &Expr) -> Interval {
    match term {
        Expr::At(var, _) => model.vars[*var].range,
        Expr::Abs(_) => Interval::at_least(0),
        _ => Estimate::new(model).span(term),
    }
}

/// A cycle is a step to a later row, and then the steps within that row that lead back to the
/// variable at which it began.
pub type Cycle<'a> = Vec<&'a Step>;

/// Lists the cycles of `steps`, the longest ones first.
pub fn cycles(steps: &[Step]) -> Vec<Cycle<'_>> {
    const MOST_STEPS: usize = 64;
    const MOST_CYCLES: usize = 16;
    const LONGEST: usize = 6;
    let level = || steps.iter().filter(|s| s.lines() == 0).take(MOST_STEPS);
    let mut paths: Vec<Cycle> = level().filter(|s| s.lag() > 0).map(|s| vec![s]).collect();
    let mut found = Vec::new();
    for _ in 0..LONGEST {
        for path in std::mem::take(&mut paths).into_iter().take(MOST_STEPS) {
            let (first, last) = (path[0], path[path.len() - 1]);
            if last.to.var == first.from.var {
                found.push(path);
                continue;
            }
            let onward = level().filter(|next| {
                (next.lag(), next.direction, next.from.var) == (0, first.direction, last.to.var)
                    && path.iter().all(|step| step.to.var != next.to.var)
            });
            paths.extend(onward.map(|next| [&path[..], &[next]].concat()));
        }
    }
    found.reverse();
    found.truncate(MOST_CYCLES);
    found
}

/// Returns the sum of the gaps of some steps.
pub fn total_gap(steps: &[&Step]) -> Expr {
    let add = |sum, step: &&Step| Expr::bin(Op::Add, sum, step.gap.clone());
    steps.iter().fold(Expr::Const(0), add)
}

/// Tells whether a cycle passes through its row against the order of the file.
pub fn runs_backwards(cycle: &Cycle) -> bool {
    cycle[1..].iter().any(|step| step.to.var < step.from.var)
}
