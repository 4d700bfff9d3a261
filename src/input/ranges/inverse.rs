//! Runs each operator backwards: from the interval of its result to those of its operands.

use crate::input::arithmetic::{Op, Value};
use crate::input::interval::{INFINITY, Interval};

/// Returns what each operand must lie in for `a op b` to lie in `want`.
pub fn operands(op: Op, want: Interval, a: Interval, b: Interval) -> (Interval, Interval) {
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
        Op::Gcd => {
            let side = |own: Interval| match own.lo {
                1.. => Interval::at_least(want.lo),
                _ => own,
            };
            (side(a), side(b))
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
pub fn congruent(range: Interval, modulus: Value, want: Interval) -> Interval {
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

/// Moves each end of `range` inwards, by a bounded number of steps, towards a divisor of
/// `multiple`.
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

/// Returns the non-negative arguments that an increasing function, `None` once it overflows, maps
/// into `want`.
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
