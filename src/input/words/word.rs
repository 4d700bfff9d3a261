//! The interface between a word and the stages that a format passes through.

use crate::input::cpp_code::{Code, WordCode};
use crate::input::cut::{CopiedRun, Removal};
use crate::input::draw::{Generator, Step};
use crate::input::failure::Failure;
use crate::input::resolve::{Arguments, Declaration, WordCall};
use std::ops::Range;

use crate::input::arithmetic::Value;
use crate::input::data::{Cell, Data};
use crate::input::error::FormatError;
use crate::input::eval::{Cursor, first_in_rows};
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Arrangement, Model, Statement};
use crate::input::pattern::Language;

/// A word must be parsed and checked, here and in C++. The other methods help the generator and the
/// shrinker, whose results are validated, so a fault in one of them can lose an input but never admit
/// a bad one.
pub trait Word {
    fn name(&self) -> &'static str;

    /// Gives names a type. It is asked before the layout is read, which depends on the types.
    fn declare<'c>(&self, _call: WordCall<'c>) -> Result<Option<Declaration<'c>>, FormatError> {
        Ok(None)
    }

    /// Reads the arguments of one use of the word.
    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError>;

    /// Returns conditions that follow from the word, which are then checked and obeyed like written
    /// ones. The model's ranges already reflect the written rules.
    fn implied_rules(&self, _statement: &Statement, _model: &mut Model) -> Vec<Expr> {
        Vec::new()
    }

    /// Finds the first fault under the cursor's row of `statement.per`. An input that is not
    /// `complete` could be read only in part, so cells may be missing from its end.
    fn check(&self, statement: &Statement, cursor: Cursor, complete: bool) -> Option<Failure>;

    /// Finds the first fault under any row of `statement.per`.
    fn check_input(
        &self,
        statement: &Statement,
        model: &Model,
        data: &Data,
        complete: bool,
    ) -> Option<Failure> {
        first_in_rows(model, data, statement.per, |cursor| {
            self.check(statement, cursor, complete)
        })
    }

    /// Writes `check` in C++. It runs on a complete input that has passed every rule.
    fn cpp(&self, statement: &Statement, code: Code) -> WordCode;

    /// Asks for distinct or ordered values, which the generator draws itself. This way several such
    /// words, and rules like `a[j] < a[j-1]`, combine.
    fn arrangement(&self, _statement: &Statement) -> Option<Arrangement> {
        None
    }

    /// Names the word's own edge cases. Its builder finds the wanted one in `Style::word_shape`.
    fn shapes(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Lists the variables whose values the word's builder chooses. If several words list one, the
    /// first has it.
    fn built_vars(&self, _statement: &Statement, _model: &Model) -> Vec<VarId> {
        Vec::new()
    }

    /// Returns a builder for one attempt at an input.
    fn builder<'a>(
        &self,
        _statement: &'a Statement,
        _model: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        None
    }

    /// Proposes ways to drop these elements of what `size` counts, such that the word still holds.
    /// `None` leaves it to the shrinker, which just drops them.
    fn removals(
        &self,
        _statement: &Statement,
        _model: &Model,
        _data: &Data,
        _size: Cell,
        _offsets: Range<usize>,
    ) -> Option<Vec<Removal>> {
        None
    }

    /// Makes the word hold again in a run of `statement.scope` that has been copied after an edit.
    fn mend(&self, _statement: &Statement, _run: &mut CopiedRun) {}
}

/// A builder chooses the values of a word's `built_vars` while the generator walks the layout.
pub trait Builder<'a> {
    /// Prepares for a run of `statement.scope`, which has been opened and is not empty. It is called
    /// again if an outer row is drawn again, and never for the root.
    fn start(&mut self, _generator: &mut Generator<'a>) -> Step {
        Ok(())
    }

    /// Returns the next value of a number, or the next branch of a `oneof`.
    fn number(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Value> {
        generator.ordinary_number(var)
    }

    /// Appends the next string of `var` to its column.
    fn text(&mut self, generator: &mut Generator<'a>, var: VarId, language: &Language) -> Step {
        generator.text(var, language)
    }

    /// Has the last say on a finished row of `statement.scope`. An error has it drawn again.
    fn finish_row(&mut self, _generator: &mut Generator<'a>) -> Step {
        Ok(())
    }

    /// Learns that the current row of `statement.scope` has failed, and will be drawn again.
    fn retry(&mut self, _generator: &mut Generator<'a>) {}

    /// Tells whether `fill` may be used for `var` in this run, which is faster than going by rows.
    fn can_fill(&self, _generator: &mut Generator<'a>, _var: VarId) -> bool {
        false
    }

    /// Appends the values of `var` for the whole run.
    fn fill(&self, _generator: &mut Generator<'a>, _var: VarId) {}
}
