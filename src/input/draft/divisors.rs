//! Suggests values that share a divisor with earlier ones, for rules such as `gcd(a, b) > 1`. A
//! search from value to value would find only the smallest divisors, and none of a large prime.

use std::ops::ControlFlow;

use super::Draft;
use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;

/// Divisors up to this are found by trial, and each gives its large cofactor too.
const LARGEST_TRIAL: Value = 64;

impl Draft<'_> {
    /// Returns members of `domain` near `want` that share a divisor with the other operands of a
    /// `gcd` that has to be large.
    pub(super) fn sharing_a_divisor(
        &self,
        var: VarId,
        domain: Interval,
        want: Value,
    ) -> Vec<Value> {
        let mut shared = 0;
        let _ = self.instances::<()>(var, &mut |cursor, requirement| {
            if let Expr::Bin(Op::Le, _, gcd) | Expr::Bin(Op::Ne, gcd, _) = requirement.expr
                && matches!(**gcd, Expr::Bin(Op::Gcd, ..))
            {
                let operands = gcd.operands_of(Op::Gcd).into_iter();
                let known = operands.filter_map(|operand| cursor.value(operand).ok());
                shared = known.fold(0, |a, b| Op::Gcd.apply(a, b).unwrap_or(0));
            }
            ControlFlow::Continue(())
        });
        if shared < 2 {
            return Vec::new();
        }
        let small = (1..=LARGEST_TRIAL).filter(|divisor| shared % divisor == 0);
        let divisors = small.flat_map(|divisor| [divisor, shared / divisor]);
        let multiple_near = |divisor: Value| {
            let below = want - want.rem_euclid(divisor);
            [below, below + divisor]
                .into_iter()
                .find(|&multiple| domain.contains(multiple))
        };
        let mut values: Vec<_> = divisors
            .filter(|&divisor| divisor > 1)
            .filter_map(multiple_near)
            .collect();
        // Starting at a place that hangs on `want` mixes small and large divisors.
        let start = want.rem_euclid(values.len().max(1) as Value);
        values.rotate_left(start as usize);
        values
    }
}
