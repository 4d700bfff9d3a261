//! Splits a constraint at each `and`, so that every word stands alone.

use std::ops::Range;

use crate::input::arithmetic::Op;
use crate::input::error::{FormatError, FormatPart};
use crate::input::parse::syntax::{Ast, Call, Form};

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

impl Clause<'_> {
    pub(super) fn error(&self, span: &Range<usize>, message: impl Into<String>) -> FormatError {
        FormatError::new(
            FormatPart::Constraint(self.constraint),
            span.clone(),
            message,
        )
    }

    pub(super) fn misused(&self, call: &Call, example: &str) -> FormatError {
        let error = self.error(
            &self.ast.span,
            format!("wrong arguments for `{}`", call.name),
        );
        error.help(format!("write `{}({example})`", call.name))
    }
}
