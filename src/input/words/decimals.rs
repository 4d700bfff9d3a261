//! `decimals(x, 3)`: an exact decimal. It is kept as a scaled integer, and built and shrunk as one.

use super::word::Word;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::failure::Failure;
use crate::input::ids::ROOT;
use crate::input::model::Statement;
use crate::input::resolve::{Arguments, Declaration, Type, WordCall};

const MAX_PLACES: u32 = 18;

pub struct Decimals;

impl Word for Decimals {
    fn name(&self) -> &'static str {
        "decimals"
    }

    fn declare<'c>(&self, call: WordCall<'c>) -> Result<Option<Declaration<'c>>, FormatError> {
        let last = call.count() - 1;
        let places = call.literal(last).filter(|_| last > 0 && !call.has_per());
        match u32::try_from(places.ok_or_else(|| call.misused("x, 3"))?) {
            Ok(places @ ..=MAX_PLACES) => Ok(Some(call.declare(last, Type::Decimal(places)))),
            _ => Err(call.error_at(last, format!("the limit is {MAX_PLACES} places"))),
        }
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        let vars = arguments.values(0..arguments.call.count() - 1)?;
        Ok(arguments.statement(vars, ROOT, ROOT))
    }

    /// Reading has already refused a number with too many places.
    fn check(&self, _: &Statement, _: Cursor, _complete: bool) -> Option<Failure> {
        None
    }

    fn cpp(&self, _: &Statement, _: Code) -> WordCode {
        WordCode::default()
    }
}
