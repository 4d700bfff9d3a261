//! Expressions with their types, and the scaling that turns decimals into integers.

use crate::input::arithmetic::{Op, Value};
use crate::input::expr::Expr;

/// `Scaled` is an integer that stands for itself divided by ten to the power of the second field.
pub type Scaled = (Expr, u32);

#[derive(Clone)]
pub enum Term {
    Number(Scaled),
    Truth(Expr),
    Text(Expr),
    Letter(Expr),
}

pub fn is_constant(expr: &Expr) -> bool {
    !expr.any(|e| !matches!(e, Expr::Const(_) | Expr::Bin(..) | Expr::Abs(_)))
}

pub fn shifted(expr: Expr, places: u32) -> Expr {
    Expr::bin(
        Op::Mul,
        expr,
        Expr::bin(Op::Pow, Expr::Const(10), Expr::Const(Value::from(places))),
    )
}

/// Scales two numbers to the same number of decimal places, and returns that number too.
pub fn aligned((a, a_places): Scaled, (b, b_places): Scaled) -> (Expr, Expr, u32) {
    let places = a_places.max(b_places);
    (
        shifted(a, places - a_places),
        shifted(b, places - b_places),
        places,
    )
}
