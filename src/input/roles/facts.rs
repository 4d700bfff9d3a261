//! Single facts about a value or a pair of values, from which their roles follow.

use crate::input::arithmetic::Value;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{Limit, Model, VarKind};
use crate::input::ranges::holds_cases;

/// A loop with fewer rounds than this is too short for any pattern to slow a program down.
pub const LONG_LOOP: Value = 50;
/// Rows over a larger alphabet are words, not a map.
const MAX_MAP_LETTERS: usize = 12;

/// Tells whether `var` is an integer that can vary and decides no size.
pub fn is_integer(model: &Model, var: VarId) -> bool {
    let var = &model.vars[var];
    matches!(var.kind, VarKind::Number(0)) && !var.sizing && var.range.width() > 1
}

/// Returns the `n` of a value that lies from about 1 to `n`, as a vertex or a position does. A
/// string stands for its length.
pub fn bounded_by(model: &Model, id: VarId) -> Option<VarId> {
    let var = &model.vars[id];
    if !is_integer(model, id) || !(0..=2).contains(&var.range.lo) {
        return None;
    }
    let upper_bounds = |limits: &[Limit]| -> Vec<VarId> {
        let upper = limits.iter().filter(|limit| limit.upper);
        let named = upper.map(|limit| limit.expr.vars());
        named.filter(|vars| vars.len() == 1).flatten().collect()
    };
    let mut outer = upper_bounds(&var.hints.invariant).into_iter();
    let direct = outer.find(|&bound| !matches!(model.vars[bound].kind, VarKind::Total(_)));
    // Under `v < u <= n`, the bound of `u` holds for `v` as well.
    let in_row = upper_bounds(&var.hints.varying).into_iter();
    let mut earlier = in_row.filter(|&other| other < id);
    direct.or_else(|| earlier.find_map(|other| bounded_by(model, other)))
}

/// Tells whether `var` is limited by a size, as a position or a count of elements is.
pub fn is_position(model: &Model, var: VarId) -> bool {
    let upper = model.vars[var].hints.limits().filter(|limit| limit.upper);
    let mut bounds = upper.flat_map(|limit| limit.expr.vars());
    bounds.any(|bound| model.vars[bound].sizing)
}

/// Tells whether `earlier` sets an `upper` limit on `later` in the same row, or else a lower one.
pub fn limits(model: &Model, earlier: VarId, later: VarId, upper: bool) -> bool {
    model.vars[later].hints.varying.iter().any(|limit| {
        limit.upper == upper && limit.expr.mentions(earlier) && !limit.expr.is_positional()
    })
}

/// Tells whether the values of `var` must come in some order.
pub fn is_sorted(model: &Model, var: VarId) -> bool {
    let arrangement = model.vars[var].hints.arrangement;
    arrangement.is_some_and(|at| model.arrangements[at].direction.is_some())
}

/// Tells whether no value of `var` may occur twice.
pub fn is_distinct(model: &Model, var: VarId) -> bool {
    let arrangement = model.vars[var].hints.arrangement;
    arrangement
        .map(|at| &model.arrangements[at])
        .is_some_and(|arrangement| arrangement.distinct && arrangement.vars.len() == 1)
}

/// Tells whether `var` stands in the branch with this number, or outside any `oneof`.
pub fn is_in_branch(model: &Model, var: VarId, branch: Value) -> bool {
    let mask = model.vars[var].branch_mask;
    mask.is_none_or(|mask| mask.includes(branch))
}

/// Lists the pairs of numbers that stand in the same rows of a loop, the earlier one first.
pub fn pairs(model: &Model) -> Vec<[VarId; 2]> {
    let mut pairs = Vec::new();
    for scope in &model.scopes[1..] {
        let numbers = scope.vars.iter().filter(|&&var| is_integer(model, var));
        for (at, &first) in numbers.clone().enumerate() {
            let together = numbers.clone().skip(at + 1).filter(|&&second| {
                model.accompanies(first, second) || model.accompanies(second, first)
            });
            pairs.extend(together.map(|&second| [first, second]));
        }
    }
    pairs
}

/// Tells whether a pair is the two ends of a range, as in `l <= r`.
pub fn is_range(model: &Model, [left, right]: [VarId; 2]) -> bool {
    limits(model, left, right, false)
}

/// Returns the `n` that bounds both values of a pair, which makes them the ends of an edge.
pub fn vertex_count(model: &Model, [from, to]: [VarId; 2]) -> Option<VarId> {
    bounded_by(model, from).filter(|&n| bounded_by(model, to) == Some(n))
}

/// Tells whether the rounds of `scope` are the rows of a table, all of one length.
pub fn holds_table_rows(model: &Model, scope: ScopeId) -> bool {
    scope != ROOT && model.scopes[scope].longest >= 4 && !holds_cases(model, scope)
}

/// Tells whether the strings of `var` are the rows of a map.
pub fn is_grid_row(model: &Model, var: VarId) -> bool {
    let var = &model.vars[var];
    let is_map = var
        .language()
        .is_some_and(|language| language.letters.len() <= MAX_MAP_LETTERS);
    let has_one_length = var.sizing || var.range.single().is_some() || !var.hints.is_free();
    is_map
        && has_one_length
        && var.range.hi >= 4
        && var.branch_mask.is_none()
        && holds_table_rows(model, var.scope)
}
