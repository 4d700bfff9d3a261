//! Resolves what a statement says about positions: `(1 <= i <= N)` after a condition, and one letter
//! that runs through two arrays.

use super::comparison::all_of;
use super::resolver::Resolver;
use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::syntax::Ast;

impl Resolver<'_, '_> {
    /// Makes each part of `condition` hold only at `positions`. What is true of every position is
    /// left out, so that a bound remains a plain bound.
    pub(super) fn only_at(
        &mut self,
        condition: &Ast,
        positions: &Ast,
    ) -> Result<Expr, FormatError> {
        let (body, range) = (self.truth(condition)?, self.truth(positions)?);
        let limits = range.operands_of(Op::And);
        let is_index = |e: &Expr| matches!(e, Expr::Index(_));
        if !range.any(is_index) {
            let error = self.error(&positions.span, "these brackets name no index");
            return Err(error.help("join conditions with `and`"));
        }
        if limits.iter().any(|limit| {
            self.needed_step(limit)
                .is_some_and(|(_, step)| step.is_none())
        }) {
            let error = self.error(&positions.span, "positions are counted from 1, not from 0");
            return Err(error.help("leave out the range to mean every position"));
        }
        let guarded = |part: &Expr| {
            let matters = |limit: &&&Expr| match self.needed_step(limit) {
                Some((_, Some(0))) => false,
                Some((scope, Some(step))) => !is_skipped_without(part, scope, step),
                _ => true,
            };
            let escapes = limits.iter().filter(matters);
            escapes.fold(part.clone(), |part, &limit| {
                limit.clone().negated().or(part)
            })
        };
        Ok(all_of(
            body.operands_of(Op::And).into_iter().map(guarded).collect(),
        ))
    }

    /// Recognises a limit which says that the row so many steps from the current one exists. There
    /// is no step if the limit lets the position be 0.
    fn needed_step(&self, limit: &Expr) -> Option<(ScopeId, Option<Value>)> {
        let Expr::Bin(Op::Le, low, high) = limit else {
            return None;
        };
        if let (&Expr::Const(first), &Expr::Index(scope)) = (&**low, &**high) {
            return Some((scope, (first > 0).then(|| 1 - first)));
        }
        let (scope, ahead) = low.as_offset_index()?;
        let (count, count_offset) = without_offset(&self.model.scopes[scope].count);
        let (last, last_offset) = without_offset(high);
        let step = ahead.checked_add(count_offset)?.checked_sub(last_offset)?;
        (count == last).then_some((scope, Some(step.max(0))))
    }

    /// Subscripts the second loop of a pair by the index of the first, wherever both meet.
    pub(super) fn in_step(
        &mut self,
        ast: &Ast,
        pairs: &[[ScopeId; 2]],
    ) -> Result<Expr, FormatError> {
        let condition = self.truth(ast)?;
        let mut parts = Vec::new();
        for part in condition.operands_of(Op::And) {
            let mut part = part.clone();
            for &[first, second] in pairs {
                let is_in = |scope| {
                    part.vars()
                        .iter()
                        .any(|&v| self.model.vars[v].scope == scope)
                };
                if self.model.scope_of(&part).is_some() || !is_in(second) {
                    continue;
                }
                if self.model.scopes[first].count != self.model.scopes[second].count {
                    let message = "one index runs through two loops of different lengths";
                    return Err(self.error(&ast.span, message));
                }
                part = part.replaced(&|e| match *e {
                    Expr::Index(scope) if scope == second => Some(Expr::Index(first)),
                    Expr::Var(var) if self.model.vars[var].scope == second => {
                        Some(Expr::At(var, vec![Expr::Index(first)]))
                    }
                    _ => None,
                });
            }
            parts.push(part);
        }
        Ok(all_of(parts))
    }
}

/// Splits `n - 1` into `n` and -1. A constant is all offset.
fn without_offset(expr: &Expr) -> (Option<&Expr>, Value) {
    match expr {
        Expr::Const(value) => (None, *value),
        Expr::Bin(op @ (Op::Add | Op::Sub), a, b) => match **b {
            Expr::Const(by) => (Some(a), op.apply(0, by).unwrap_or(Value::MAX)),
            _ => (Some(expr), 0),
        },
        _ => (Some(expr), 0),
    }
}

/// Tells whether a comparison is skipped anyway where the row `step` places on does not exist.
fn is_skipped_without(part: &Expr, scope: ScopeId, step: Value) -> bool {
    let is_neighbour = |subscript: &Expr| subscript.as_offset_index() == Some((scope, step));
    !matches!(part, Expr::Bin(Op::Or, ..))
        && part.any(|e| matches!(e, Expr::At(_, subscripts) if subscripts.iter().any(is_neighbour)))
}
