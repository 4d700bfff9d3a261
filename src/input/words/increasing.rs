//! `increasing(a)`: each value, string or tuple is above the one before.

use super::sequence::{self, Tuples};
use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::model::{Arrangement, Statement};
use crate::input::resolve::Arguments;

const CPP: &str = r"
void Check_increasing(const Tuples& tuples) { tuples.ExpectAscending(true); }";

/// Dropping rows keeps this word true, so the shrinker needs no help with it.
pub struct Increasing;

impl Word for Increasing {
    fn name(&self) -> &'static str {
        "increasing"
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        sequence::parse(arguments)
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        Tuples::new(statement, cursor).out_of_order(true)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        sequence::cpp(statement, code, CPP)
    }

    fn arrangement(&self, statement: &Statement) -> Option<Arrangement> {
        Some(Arrangement {
            distinct: true,
            direction: Some(1),
            ..sequence::arrangement(statement)
        })
    }
}
