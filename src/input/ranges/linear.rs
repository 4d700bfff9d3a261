//! Sums of multiples of terms, for moving a variable to one side of a comparison.

use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;
use crate::input::ids::VarId;

/// `Linear` is a constant plus a multiple of each term.
#[derive(Default)]
pub struct Linear<'a> {
    pub terms: Vec<(&'a Expr, Value)>,
    pub constant: Value,
}

impl<'a> Linear<'a> {
    /// Returns `a - b`, or `None` if a coefficient overflows.
    pub fn difference(a: &'a Expr, b: &'a Expr) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(a, 1)?;
        sum.add(b, -1)?;
        sum.terms.retain(|&(_, factor)| factor != 0);
        let mut numbers = sum
            .terms
            .iter()
            .map(|&(_, factor)| factor)
            .chain([sum.constant]);
        numbers.all(|number| number != Value::MIN).then_some(sum)
    }

    fn add(&mut self, expr: &'a Expr, factor: Value) -> Option<()> {
        match expr {
            Expr::Const(value) => {
                self.constant = self.constant.checked_add(value.checked_mul(factor)?)?
            }
            Expr::Bin(op @ (Op::Add | Op::Sub), a, b) => {
                self.add(a, factor)?;
                self.add(b, op.apply(0, factor)?)?;
            }
            _ => {
                if let Expr::Bin(Op::Mul, a, b) = expr
                    && let (Expr::Const(by), other) | (other, Expr::Const(by)) = (&**a, &**b)
                {
                    return self.add(other, factor.checked_mul(*by)?);
                }
                match self.terms.iter_mut().find(|(term, _)| *term == expr) {
                    Some((_, known)) => *known = known.checked_add(factor)?,
                    None => self.terms.push((expr, factor)),
                }
            }
        }
        Some(())
    }

    /// Returns the sum, as an expression, times `sign`.
    pub fn to_expr(&self, sign: Value) -> Expr {
        let terms = self
            .terms
            .iter()
            .map(|&(term, factor)| (term.clone(), factor * sign));
        let sum = terms.fold(Expr::Const(0), |sum, (term, factor)| {
            Expr::bin(
                if factor > 0 { Op::Add } else { Op::Sub },
                sum,
                term.times(factor.abs()),
            )
        });
        sum.plus(self.constant * sign)
    }
}

/// Builds `a <= b`, with whatever stands on both sides cancelled.
pub fn simplified_at_most(a: &Expr, b: &Expr) -> Option<Expr> {
    Some(Linear::difference(a, b)?.to_expr(1).at_most(Expr::Const(0)))
}

/// Returns the limits, upper (`true`) or lower, that say the same about `var` as `condition`, if
/// there are such.
pub fn limits(condition: &Expr, var: VarId) -> Option<Vec<(bool, Expr)>> {
    cell_limits(condition, var, &Expr::Var(var))
}

/// Works like `limits` for `cell`, which is `var` with or without subscripts.
pub fn cell_limits(condition: &Expr, var: VarId, cell: &Expr) -> Option<Vec<(bool, Expr)>> {
    let Expr::Bin(op @ (Op::Le | Op::Eq), a, b) = condition else {
        return None;
    };
    let mut rest = Linear::difference(a, b)?;
    let own = rest.terms.iter().position(|(term, _)| *term == cell)?;
    let (_, factor) = rest.terms.remove(own);
    if rest.terms.iter().any(|(term, _)| term.mentions(var)) {
        return None;
    }
    let limit = |upper: bool| {
        let rounding = if upper { 0 } else { factor.abs() - 1 };
        (
            upper,
            Expr::bin(
                Op::Div,
                rest.to_expr(-factor.signum()).plus(rounding),
                Expr::Const(factor.abs()),
            ),
        )
    };
    Some(if *op == Op::Eq {
        vec![limit(false), limit(true)]
    } else {
        vec![limit(factor > 0)]
    })
}
