//! `distinct(a)` and `distinct(x, y)`: no value, or tuple, occurs twice.

use super::sequence::{self, Tuples};
use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::model::{Arrangement, Statement};
use crate::input::resolve::Arguments;

const CPP: &str = r"
void Check_distinct(Tuples tuples) { tuples.Sort(), tuples.ExpectAscending(true); }";

/// Dropping rows keeps this word true, so the shrinker needs no help with it.
pub struct Distinct;

impl Word for Distinct {
    fn name(&self) -> &'static str {
        "distinct"
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        sequence::parse(arguments)
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        Tuples::new(statement, cursor).repeated()
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        sequence::cpp(statement, code, CPP)
    }

    fn arrangement(&self, statement: &Statement) -> Option<Arrangement> {
        Some(Arrangement {
            distinct: true,
            ..sequence::arrangement(statement)
        })
    }
}
