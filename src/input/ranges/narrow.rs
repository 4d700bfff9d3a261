//! Interval reasoning about one unknown: what an expression can be, and what the unknown can be if
//! the expression is to lie in a wanted interval.

use super::inverse::{congruent, operands};
use crate::input::arithmetic::Op;
use crate::input::expr::Expr;
use crate::input::interval::Interval;
use crate::input::primes::{is_prime, trim_to};

pub enum Leaf {
    Unknown,
    Within(Interval),
    /// The value may not exist, and then its comparison is skipped.
    Skipped,
}

/// Whatever knows the values at the leaves of an expression can reason about the whole expression.
pub trait LeafValues {
    /// Returns what is known of anything but a constant or an operator.
    fn leaf(&self, expr: &Expr) -> Leaf;

    /// Returns all that `expr` can be while the unknown lies in `x`, or `None` if it may be
    /// skipped.
    fn reach(&self, expr: &Expr, x: Interval) -> Option<Interval> {
        match expr {
            Expr::Const(value) => Some(Interval::point(*value)),
            Expr::Abs(a) => self.reach(a, x).map(Interval::abs),
            Expr::Prime(a) => Some(match self.reach(a, x).and_then(Interval::single) {
                Some(value) => Interval::point(is_prime(value).into()),
                None => Interval::EITHER,
            }),
            Expr::Bin(op, a, b) => match (self.reach(a, x), self.reach(b, x)) {
                (Some(a), Some(b)) => Some(Interval::apply(*op, a, b)),
                _ => op.compares().then_some(Interval::EITHER),
            },
            _ => match self.leaf(expr) {
                Leaf::Unknown => Some(x),
                Leaf::Within(interval) => Some(interval),
                Leaf::Skipped => matches!(expr, Expr::Same(..)).then_some(Interval::EITHER),
            },
        }
    }

    /// Trims from the ends of `x` values that cannot put `expr` in `want`.
    fn narrow(&self, expr: &Expr, want: Interval, x: Interval) -> Interval {
        let Some(have) = self.reach(expr, x).filter(|_| !x.is_empty()) else {
            return x;
        };
        self.narrow_from(expr, have, want, x)
    }

    /// Works like `narrow`, given that `have` is the reach of `expr`.
    fn narrow_from(&self, expr: &Expr, have: Interval, want: Interval, x: Interval) -> Interval {
        let want = want.intersect(have);
        if want.is_empty() {
            return Interval::EMPTY;
        }
        if want == have {
            return x;
        }
        match expr {
            Expr::Abs(a) => self
                .narrow(a, want, x)
                .hull(self.narrow(a, want.negated(), x)),
            Expr::Bin(op @ (Op::And | Op::Or), a, b)
                if (*op == Op::And) == (want == Interval::TRUE) =>
            {
                self.narrow(b, want, self.narrow(a, want, x))
            }
            Expr::Bin(Op::And | Op::Or, a, b) => {
                self.narrow(a, want, x).hull(self.narrow(b, want, x))
            }
            Expr::Prime(a) => self.reach(a, x).map_or(x, |range| {
                self.narrow(a, trim_to(want == Interval::TRUE, range), x)
            }),
            Expr::Bin(Op::Gcd, ..) if want.single().is_some_and(|divisor| divisor > 1) => {
                let to_multiples = |x, operand| match self.reach(operand, x) {
                    Some(range) => {
                        self.narrow(operand, congruent(range, want.lo, Interval::FALSE), x)
                    }
                    None => x,
                };
                expr.operands_of(Op::Gcd).into_iter().fold(x, to_multiples)
            }
            Expr::Bin(op, a, b) => {
                let (Some(left), Some(right)) = (self.reach(a, x), self.reach(b, x)) else {
                    return x;
                };
                let (want_left, want_right) = operands(*op, want, left, right);
                match self.narrow_from(a, left, want_left, x) {
                    same if same == x => self.narrow_from(b, right, want_right, x),
                    narrowed => self.narrow(b, want_right, narrowed),
                }
            }
            _ if matches!(self.leaf(expr), Leaf::Unknown) => want,
            _ => x,
        }
    }
}
