//! Splits a constraint at each `and`, so that every word stands alone.

use crate::input::arithmetic::Op;
use crate::input::syntax::{Ast, Form};

/// `Clause` is one of the parts of a constraint that `and` joins.
pub struct Clause<'a> {
    pub(super) constraint: usize,
    pub(super) ast: Ast<'a>,
}

/// Appends to `clauses` each part of a constraint that `and` joins.
pub fn split<'a>(constraint: usize, ast: Ast<'a>, clauses: &mut Vec<Clause<'a>>) {
    match ast.form {
        Form::Bin(Op::And, a, b) => [a, b]
            .into_iter()
            .for_each(|part| split(constraint, *part, clauses)),
        _ => clauses.push(Clause { constraint, ast }),
    }
}
