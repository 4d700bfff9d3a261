//! A use of a word as it is written, before any name is looked up.

use crate::input::arithmetic::Value;
use crate::input::error::{FormatError, FormatPart};
use crate::input::pattern::Automaton;
use crate::input::syntax::{Ast, Call, Form};

/// A word call is a clause such as `tree(n, u, v)`. Arguments are given by their position.
#[derive(Clone, Copy)]
pub struct WordCall<'c> {
    pub constraint: usize,
    pub whole: &'c Ast<'c>,
    pub call: &'c Call<'c>,
}

/// A declaration gives a type to some names.
pub struct Declaration<'c> {
    pub names: &'c [Ast<'c>],
    pub declared: Type,
}

pub enum Type {
    /// A number has at most this many decimal places.
    Decimal(u32),
    Text(Automaton),
}

impl<'c> WordCall<'c> {
    /// Returns the number of arguments, of which there is at least one.
    pub fn count(self) -> usize {
        self.call.arguments.len()
    }

    pub fn has_per(self) -> bool {
        self.call.per.is_some()
    }

    /// Returns the text of an argument in quotes, with its escapes as written.
    pub fn quoted(self, position: usize) -> Option<&'c str> {
        match self.call.arguments.get(position)?.form {
            Form::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the value of an argument that is written as a plain integer.
    pub fn literal(self, position: usize) -> Option<Value> {
        match self.call.arguments.get(position)?.form {
            Form::Number(value, 0) => Some(value),
            _ => None,
        }
    }

    /// Gives a type to the first `count` arguments.
    pub fn declare(self, count: usize, declared: Type) -> Declaration<'c> {
        let names = &self.call.arguments[..count];
        Declaration { names, declared }
    }

    /// Returns an error that points at the whole call.
    pub fn error(self, message: impl Into<String>) -> FormatError {
        self.error_in(self.whole, message)
    }

    pub fn error_at(self, position: usize, message: impl Into<String>) -> FormatError {
        self.error_in(&self.call.arguments[position], message)
    }

    fn error_in(self, ast: &Ast, message: impl Into<String>) -> FormatError {
        let origin = FormatPart::Constraint(self.constraint);
        FormatError::new(origin, ast.span.clone(), message)
    }

    pub fn wrong_arguments(self) -> FormatError {
        self.error(format!("wrong arguments for `{}`", self.call.name))
    }

    /// Returns the error for wrong arguments, with right ones as an example.
    pub fn misused(self, example: &str) -> FormatError {
        let name = self.call.name;
        self.wrong_arguments()
            .help(format!("write `{name}({example})`"))
    }
}
