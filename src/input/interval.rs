//! Closed integer intervals and their arithmetic. Results may be too wide, never too narrow.

use super::arithmetic::{Op, Value};

/// This stands for "no bound" at the outer end of an interval. Sums of two still fit a `Value`.
pub const INFINITY: Value = 10i128.pow(37);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub lo: Value,
    pub hi: Value,
}

impl Interval {
    pub const ALL: Self = Self {
        lo: -INFINITY,
        hi: INFINITY,
    };
    pub const EMPTY: Self = Self { lo: 1, hi: 0 };
    pub const TRUE: Self = Self { lo: 1, hi: 1 };
    pub const FALSE: Self = Self { lo: 0, hi: 0 };
    pub const EITHER: Self = Self { lo: 0, hi: 1 };

    pub fn new(lo: Value, hi: Value) -> Self {
        Self {
            lo: lo.clamp(-INFINITY, INFINITY),
            hi: hi.clamp(-INFINITY, INFINITY),
        }
    }

    pub fn point(value: Value) -> Self {
        Self::new(value, value)
    }

    pub fn at_least(lo: Value) -> Self {
        Self::new(lo, INFINITY)
    }

    pub fn at_most(hi: Value) -> Self {
        Self::new(-INFINITY, hi)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn single(self) -> Option<Value> {
        (self.lo == self.hi && self.lo.abs() < INFINITY).then_some(self.lo)
    }

    pub fn contains(self, value: Value) -> bool {
        self.lo <= value && value <= self.hi
    }

    /// Returns the number of values.
    pub fn width(self) -> Value {
        (self.hi - self.lo + 1).max(0)
    }

    /// Returns the member closest to `value`.
    pub fn nearest(self, value: Value) -> Value {
        value.min(self.hi).max(self.lo)
    }

    pub fn intersect(self, other: Self) -> Self {
        Self {
            lo: self.lo.max(other.lo),
            hi: self.hi.min(other.hi),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                lo: self.lo.min(other.lo),
                hi: self.hi.max(other.hi),
            },
        }
    }

    /// Returns the part that lies in `target`, or else the end closest to it.
    pub fn prefer(self, target: Self) -> Self {
        if target.is_empty() {
            self
        } else {
            Self {
                lo: self.nearest(target.lo),
                hi: self.nearest(target.hi),
            }
        }
    }

    pub fn negated(self) -> Self {
        Self {
            lo: -self.hi,
            hi: -self.lo,
        }
    }

    pub fn abs(self) -> Self {
        let positive = Self::at_least(0);
        self.intersect(positive)
            .hull(self.negated().intersect(positive))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(
            if self.lo.min(other.lo) == -INFINITY {
                -INFINITY
            } else {
                self.lo + other.lo
            },
            if self.hi.max(other.hi) == INFINITY {
                INFINITY
            } else {
                self.hi + other.hi
            },
        )
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        let corners = [
            (self.lo, other.lo),
            (self.lo, other.hi),
            (self.hi, other.lo),
            (self.hi, other.hi),
        ];
        corners.into_iter().fold(Self::EMPTY, |all, (a, b)| {
            all.hull(Self::point(a.saturating_mul(b)))
        })
    }

    /// Applies `divide` to the positive divisors, and to the negative ones with both signs turned.
    fn by_sign(self, divisor: Self, divide: impl Fn(Self, Self) -> Self) -> Self {
        [(self, divisor), (self.negated(), divisor.negated())]
            .into_iter()
            .fold(Self::EMPTY, |all, (a, b)| {
                let b = b.intersect(Self::at_least(1));
                if b.is_empty() {
                    all
                } else {
                    all.hull(divide(a, b))
                }
            })
    }

    /// Returns the integers that give a member of `self` when multiplied by a member of `factor`.
    pub fn factors(self, factor: Self) -> Self {
        if self.contains(0) && factor.contains(0) {
            return Self::ALL;
        }
        self.by_sign(factor, |a, b| {
            Self::new(-top_quotient(a.negated(), b), top_quotient(a, b))
        })
    }

    fn quotients(self, divisor: Self) -> Self {
        self.by_sign(divisor, |a, b| {
            let lo = match a.lo {
                lo if lo == -INFINITY => lo,
                lo if lo < 0 => lo.div_euclid(b.lo),
                _ if b.hi == INFINITY => 0,
                lo => lo / b.hi,
            };
            Self::new(lo, top_quotient(a, b))
        })
    }

    fn remainders(self, divisor: Self) -> Self {
        if divisor.lo < 1 {
            return divisor.hull(Self::point(0));
        }
        if self.lo >= 0 && self.hi < divisor.lo {
            return self;
        }
        let below = divisor.minus(Self::point(1)).hi;
        Self::new(
            0,
            if self.lo >= 0 {
                below.min(self.hi)
            } else {
                below
            },
        )
    }

    fn powers(self, exponent: Self) -> Self {
        let exponent = exponent.intersect(Self::at_least(0));
        if exponent.is_empty() {
            return Self::EMPTY;
        }
        let raise = |base, by| Op::Pow.apply(base, by).unwrap_or(INFINITY);
        let size = self.abs();
        let top = raise(size.hi, exponent.hi).max(raise(size.hi, exponent.lo));
        if self.lo >= 0 || exponent.single().is_some_and(|e| e % 2 == 0) {
            Self::new(
                raise(size.lo, exponent.lo).min(raise(size.lo, exponent.hi)),
                top,
            )
        } else {
            Self::new(-top, top)
        }
    }

    fn common_divisors(self, other: Self) -> Self {
        let (a, b) = (self.abs(), other.abs());
        // Everything divides 0, so an operand that can be 0 sets no limit.
        match (a.lo, b.lo) {
            (0, 0) => Self::new(0, a.hi.max(b.hi)),
            (0, _) => Self::new(1, b.hi),
            (_, 0) => Self::new(1, a.hi),
            _ => Self::new(1, a.hi.min(b.hi)),
        }
    }

    /// Returns an interval that holds every possible value of `a op b`.
    pub fn apply(op: Op, a: Self, b: Self) -> Self {
        if a.is_empty() || b.is_empty() {
            return if op.compares() {
                Self::FALSE
            } else {
                Self::EMPTY
            };
        }
        if let (Some(x), Some(y)) = (a.single(), b.single()) {
            match op.apply(x, y) {
                Some(value) => return Self::point(value),
                None if y == 0 => return Self::EMPTY,
                None => {}
            }
        }
        match op {
            Op::Add => a.plus(b),
            Op::Sub => a.minus(b),
            Op::Mul => a.times(b),
            Op::Div => a.quotients(b),
            Op::Mod => a.remainders(b),
            Op::Pow => a.powers(b),
            Op::Gcd => a.common_divisors(b),
            Op::Min | Op::And => Self {
                lo: a.lo.min(b.lo),
                hi: a.hi.min(b.hi),
            },
            Op::Max | Op::Or => Self {
                lo: a.lo.max(b.lo),
                hi: a.hi.max(b.hi),
            },
            Op::Le if a.lo > b.hi => Self::FALSE,
            Op::Le if a.hi <= b.lo && a.hi < INFINITY && b.lo > -INFINITY => Self::TRUE,
            Op::Eq if a.intersect(b).is_empty() => Self::FALSE,
            Op::Ne if a.intersect(b).is_empty() => Self::TRUE,
            Op::Le | Op::Eq | Op::Ne => Self::EITHER,
        }
    }
}

/// Returns the largest quotient, rounded down, for positive divisors.
fn top_quotient(a: Interval, b: Interval) -> Value {
    match a.hi {
        INFINITY => INFINITY,
        hi if hi >= 0 => hi / b.lo,
        _ if b.hi == INFINITY => -1,
        hi => hi.div_euclid(b.hi),
    }
}
