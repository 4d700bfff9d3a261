//! Interval reasoning about one unknown: what an expression can be, and what the unknown can be if the
//! expression is to lie in a wanted interval.

use crate::input::expr::{Expr, Op, Value};
use crate::input::interval::{INFINITY, Interval};

pub enum Leaf {
    Unknown,
    Within(Interval),
    /// It may not exist, and then its comparison is skipped.
    Skipped,
}

pub trait Leaves {
    /// What is known of anything but a constant or an operator.
    fn leaf(&self, expr: &Expr) -> Leaf;

    /// All that `expr` can be while the unknown lies in `x`; `None` if it may be skipped.
    fn reach(&self, expr: &Expr, x: Interval) -> Option<Interval> {
        match expr {
            Expr::Const(value) => Some(Interval::point(*value)),
            Expr::Abs(a) => self.reach(a, x).map(Interval::abs),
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
        let want = want.meet(have);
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
            Expr::Bin(op, a, b) => {
                let (Some(left), Some(right)) = (self.reach(a, x), self.reach(b, x)) else {
                    return x;
                };
                let (left, right) = operands(*op, want, left, right);
                self.narrow(b, right, self.narrow(a, left, x))
            }
            _ if matches!(self.leaf(expr), Leaf::Unknown) => want,
            _ => x,
        }
    }
}

/// What each operand must lie in for `a op b` to lie in `want`.
fn operands(op: Op, want: Interval, a: Interval, b: Interval) -> (Interval, Interval) {
    let holds = want == Interval::TRUE;
    let one = Interval::point(1);
    match op {
        Op::Add => (want.minus(b), want.minus(a)),
        Op::Sub => (want.plus(b), a.minus(want)),
        Op::Mul => (want.factors(b), want.factors(a)),
        Op::Div if b.lo > 0 => {
            let dividend = Interval::new(want.times(b).lo, want.plus(one).times(b).minus(one).hi);
            let most = if want.lo > 0 {
                a.factors(Interval::point(want.lo)).hi
            } else {
                INFINITY
            };
            let least = if a.lo >= 0 && want.hi < INFINITY {
                a.lo / (want.hi + 1) + 1
            } else {
                1
            };
            (dividend, Interval::new(least, most))
        }
        Op::Mod => match (a.single(), b.single()) {
            (_, Some(modulus @ 1..)) => (congruent(a, modulus, want), b),
            (Some(multiple @ 1..), _) if want == Interval::FALSE && b.lo > 0 => {
                (a, divisors(multiple, b))
            }
            _ => (a, b),
        },
        Op::Pow => match (a.single(), b.single()) {
            (_, Some(exponent @ 1..)) => {
                let roots = preimage(want.abs(), |base| Op::Pow.apply(base, exponent));
                (
                    if a.lo >= 0 {
                        roots
                    } else {
                        roots.hull(roots.negated())
                    },
                    b,
                )
            }
            (Some(base @ 2..), _) => (a, preimage(want, |exponent| Op::Pow.apply(base, exponent))),
            _ => (a, b),
        },
        Op::Min => {
            let side = |other: Interval| {
                if other.lo > want.hi {
                    want
                } else {
                    Interval::at_least(want.lo)
                }
            };
            (side(b), side(a))
        }
        Op::Max => {
            let side = |other: Interval| {
                if other.hi < want.lo {
                    want
                } else {
                    Interval::at_most(want.hi)
                }
            };
            (side(b), side(a))
        }
        Op::Le if holds => (Interval::at_most(b.hi), Interval::at_least(a.lo)),
        Op::Le => (
            Interval::at_least(b.plus(one).lo),
            Interval::at_most(a.minus(one).hi),
        ),
        Op::Eq | Op::Ne if holds == (op == Op::Eq) => (b, a),
        Op::Eq | Op::Ne => (without(a, b.single()), without(b, a.single())),
        Op::Div | Op::And | Op::Or => (a, b),
    }
}

fn without(range: Interval, value: Option<Value>) -> Interval {
    Interval::new(
        range.lo + Value::from(value == Some(range.lo)),
        range.hi - Value::from(value == Some(range.hi)),
    )
}

/// Moves each end of `range` inwards to the first value whose remainder is in `want`.
fn congruent(range: Interval, modulus: Value, want: Interval) -> Interval {
    let fits = |end: Value| end.abs() == INFINITY || want.contains(end.rem_euclid(modulus));
    Interval::new(
        if fits(range.lo) {
            range.lo
        } else {
            range.lo + (want.lo - range.lo).rem_euclid(modulus)
        },
        if fits(range.hi) {
            range.hi
        } else {
            range.hi - (range.hi - want.hi).rem_euclid(modulus)
        },
    )
}

/// Moves each end of `range` inwards, by a bounded number of steps, towards a divisor of `multiple`.
fn divisors(multiple: Value, range: Interval) -> Interval {
    const STEPS: usize = 256;
    let (mut lo, mut hi) = (range.lo, range.hi.min(multiple));
    // A large divisor has a small cofactor, so stepping the cofactor skips many candidates at once.
    for _ in 0..STEPS {
        if lo > hi || (multiple % lo == 0 && multiple % hi == 0) {
            break;
        }
        if multiple % lo != 0 {
            lo = (multiple / (multiple / lo)).max(lo + 1);
        }
        if multiple % hi != 0 {
            hi = multiple / (multiple / hi + 1);
        }
    }
    Interval::new(lo, hi)
}

/// The non-negative arguments that an increasing function, `None` once it overflows, maps into `want`.
fn preimage(want: Interval, function: impl Fn(Value) -> Option<Value>) -> Interval {
    let first_above = |limit: Value| {
        let above = |x| function(x).is_none_or(|y| y > limit);
        let (mut lo, mut hi) = (0, 1);
        while !above(hi) {
            (lo, hi) = (hi, hi * 2);
        }
        while lo < hi {
            let middle = (lo + hi) / 2;
            (lo, hi) = if above(middle) {
                (lo, middle)
            } else {
                (middle + 1, hi)
            };
        }
        lo
    };
    Interval::new(
        first_above(want.lo - 1),
        if want.hi == INFINITY {
            INFINITY
        } else {
            first_above(want.hi) - 1
        },
    )
}
