//! `sorted(a)`: each value, string or tuple is at least the one before.

use super::sequence::{self, Tuples};
use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::model::{Arrangement, Statement};
use crate::input::resolve::Arguments;

const CPP: &str = r"
void Check_sorted(const Tuples& tuples) { tuples.ExpectAscending(false); }";

/// Dropping rows keeps this word true, so the shrinker needs no help with it.
pub struct Sorted;

impl Word for Sorted {
    fn name(&self) -> &'static str {
        "sorted"
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        sequence::parse(arguments)
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        Tuples::new(statement, cursor).out_of_order(false)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        sequence::cpp(statement, code, CPP)
    }

    fn arrangement(&self, statement: &Statement) -> Option<Arrangement> {
        Some(Arrangement {
            direction: Some(1),
            ..sequence::arrangement(statement)
        })
    }
}
