//! The integer type of all values, and the operators on it.

use num_integer::Integer;

pub type Value = i128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    /// The greatest common divisor is never negative, and `gcd(0, 0)` is 0.
    Gcd,
    Le,
    Eq,
    Ne,
    And,
    Or,
}

impl Op {
    /// Computes the result, or `None` on overflow, division by zero or a negative exponent.
    pub fn apply(self, a: Value, b: Value) -> Option<Value> {
        match self {
            Op::Add => a.checked_add(b),
            Op::Sub => a.checked_sub(b),
            Op::Mul => a.checked_mul(b),
            Op::Div => Some(a.checked_div(b)? - Value::from(a % b != 0 && (a < 0) != (b < 0))),
            Op::Mod => a.checked_rem(b).map(|r| {
                if r != 0 && (r < 0) != (b < 0) {
                    r + b
                } else {
                    r
                }
            }),
            Op::Pow if b > 0 && (-1..=1).contains(&a) => Some(if b % 2 == 0 { a * a } else { a }),
            Op::Pow => a.checked_pow(u32::try_from(b).ok()?),
            Op::Min | Op::And => Some(a.min(b)),
            Op::Max | Op::Or => Some(a.max(b)),
            // A rule over pairs takes millions of these, and narrow ones are much the faster.
            Op::Gcd => match [a, b].map(|it| u64::try_from(it.unsigned_abs())) {
                [Ok(a), Ok(b)] => Some(a.gcd(&b).into()),
                _ => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
            },
            Op::Le => Some((a <= b).into()),
            Op::Eq => Some((a == b).into()),
            Op::Ne => Some((a != b).into()),
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, Op::Le | Op::Eq | Op::Ne)
    }
}
