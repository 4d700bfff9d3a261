//! Splits a condition on two rows into a side for each, so that matches can be looked up.

use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::model::{Model, Relation};

/// A plan lists what one way of matching needs. A part that fits no list is left to the final test.
#[derive(Default)]
pub struct Plan {
    /// These conditions are about the other row alone.
    pub filters: Vec<Expr>,
    /// These conditions are about the row itself alone.
    pub guards: Vec<Expr>,
    pub keys: Vec<Key>,
    /// This number of the other row must lie within the limits, which are about the row itself.
    pub order: Option<Expr>,
    pub limits: Vec<(Limit, Expr)>,
    has_rest: bool,
}

/// A key is two numbers or strings that must be equal. The first is about the other row.
pub struct Key {
    pub sides: [Expr; 2],
    pub is_text: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    AtLeast,
    AtMost,
    Except,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Own,
    Other,
    Both,
}

/// Returns a plan for each way in which a row can match.
pub fn plans(model: &Model, relation: &Relation) -> Vec<Plan> {
    let sides = Sides {
        model,
        per: model.scopes[relation.searched].parent,
    };
    let plan = |way: &Expr| {
        let mut plan = Plan::default();
        for part in way.operands_of(Op::And) {
            plan.has_rest |= plan.add(sides, part).is_none();
        }
        plan
    };
    let matching = relation.matching();
    matching.operands_of(Op::Or).into_iter().map(plan).collect()
}

impl Plan {
    /// Tells whether a search may have to try every row.
    pub fn is_slow(&self) -> bool {
        self.has_rest && self.keys.is_empty()
    }

    fn add(&mut self, sides: Sides, part: &Expr) -> Option<()> {
        // Where it divides by zero, a comparison is false and so is its opposite.
        let may_be_undefined = part.any(
            |e| matches!(e, Expr::Bin(Op::Div | Op::Mod | Op::Pow, _, by) if !matches!(**by, Expr::Const(_))),
        );
        match (sides.of(part), part) {
            (Side::Own, _) if !may_be_undefined => self.guards.push(part.clone()),
            (Side::Other, _) if !may_be_undefined => self.filters.push(part.clone()),
            (_, Expr::Same(true, a, b)) => {
                let pair = match (sides.of(a), sides.of(b)) {
                    (Side::Other, Side::Own) => [a, b],
                    (Side::Own, Side::Other) => [b, a],
                    _ => return None,
                };
                self.keys.push(Key {
                    sides: pair.map(|side| (**side).clone()),
                    is_text: true,
                });
            }
            (_, Expr::Bin(op @ (Op::Eq | Op::Ne | Op::Le), a, b)) => {
                let mut terms = Vec::new();
                add_terms(a, 1, &mut terms)?;
                add_terms(b, -1, &mut terms)?;
                return self.add_comparison(sides, *op, terms);
            }
            _ => return None,
        }
        Some(())
    }

    /// Adds the comparison of a sum of terms with zero.
    fn add_comparison(
        &mut self,
        sides: Sides,
        op: Op,
        mut terms: Vec<(&Expr, Value)>,
    ) -> Option<()> {
        if let Some(at) = terms
            .iter()
            .position(|(term, _)| sides.of(term) == Side::Both)
        {
            // `abs(x) <= d` is both `x <= d` and `-x <= d`.
            let ((Expr::Abs(inner), factor @ 1..), Op::Le) = (terms.remove(at), op) else {
                return None;
            };
            return [factor, -factor].into_iter().try_for_each(|factor| {
                let mut terms = terms.clone();
                add_terms(inner, factor, &mut terms)?;
                let is_split = terms.iter().all(|(term, _)| sides.of(term) != Side::Both);
                is_split.then(|| self.add_comparison(sides, op, terms))?
            });
        }
        let (other, own): (Vec<_>, _) = terms
            .into_iter()
            .partition(|(term, _)| sides.of(term) == Side::Other);
        let sign = if other.first()?.1 < 0 { -1 } else { 1 };
        let (other, own) = (sum(&other, sign)?, sum(&own, -sign)?);
        let limit = match op {
            Op::Eq => {
                self.keys.push(Key {
                    sides: [other, own],
                    is_text: false,
                });
                return Some(());
            }
            Op::Ne if self.limits.iter().any(|(limit, _)| *limit == Limit::Except) => return None,
            Op::Ne => Limit::Except,
            _ if sign > 0 => Limit::AtMost,
            _ => Limit::AtLeast,
        };
        (*self.order.get_or_insert_with(|| other.clone()) == other)
            .then(|| self.limits.push((limit, own)))
    }
}

#[derive(Clone, Copy)]
struct Sides<'a> {
    model: &'a Model,
    per: ScopeId,
}

impl Sides<'_> {
    /// Returns the row that an expression is about. What all rows share counts as the row's own.
    fn of(self, expr: &Expr) -> Side {
        let is_shared = |scope| self.model.encloses(scope, self.per);
        match expr.any(|e| *e == Expr::Other) {
            false => Side::Own,
            true if self.model.scope_of(expr).is_some_and(is_shared) => Side::Other,
            true => Side::Both,
        }
    }
}

/// Appends the terms that `expr` adds up, each with its factor.
fn add_terms<'e>(expr: &'e Expr, factor: Value, terms: &mut Vec<(&'e Expr, Value)>) -> Option<()> {
    match expr {
        Expr::Bin(op @ (Op::Add | Op::Sub), a, b) => {
            add_terms(a, factor, terms)?;
            return add_terms(b, op.apply(0, factor)?, terms);
        }
        Expr::Bin(Op::Mul, a, b) => {
            if let (Expr::Const(by), rest) | (rest, Expr::Const(by)) = (&**a, &**b) {
                return add_terms(rest, factor.checked_mul(*by)?, terms);
            }
        }
        _ => {}
    }
    terms.push((expr, factor));
    Some(())
}

fn sum(terms: &[(&Expr, Value)], sign: Value) -> Option<Expr> {
    terms
        .iter()
        .try_fold(Expr::Const(0), |sum, &(term, factor)| {
            Some(Expr::bin(
                Op::Add,
                sum,
                term.clone().times(factor.checked_mul(sign)?),
            ))
        })
}
