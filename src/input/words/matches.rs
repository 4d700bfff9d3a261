//! `matches(s, "[A-Z][a-z]*")`: a string that a regular expression matches in full.

use super::pattern;
use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::model::Statement;
use crate::input::pattern::Automaton;
use crate::input::resolve::{Arguments, Declaration, Type, WordCall};

pub struct Matches;

fn automaton(call: WordCall) -> Result<Automaton, FormatError> {
    pattern::automaton(call, "s, \"[a-z]+\"", Automaton::matching)
}

impl Word for Matches {
    fn name(&self) -> &'static str {
        "matches"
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
