//! `chars(s, "a-z")`: a string over an alphabet.

use super::pattern;
use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::model::Statement;
use crate::input::pattern::{Alphabet, Automaton};
use crate::input::resolve::{Arguments, Declaration, Type, WordCall};
use crate::input::syntax::unquote;

pub struct Chars;

fn automaton(call: WordCall) -> Result<Automaton, FormatError> {
    pattern::automaton(call, "s, \"a-z\"", |text| {
        Alphabet::parse(&unquote(text)).map(Automaton::over)
    })
}

impl Word for Chars {
    fn name(&self) -> &'static str {
        "chars"
    }

    fn declare<'c>(&self, call: WordCall<'c>) -> Result<Option<Declaration<'c>>, FormatError> {
        Ok(Some(
            call.declare(call.count() - 1, Type::Text(automaton(call)?)),
        ))
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        pattern::parse(arguments, automaton(arguments.call)?)
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        pattern::check(statement, cursor)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        pattern::cpp(statement, code)
    }
}
