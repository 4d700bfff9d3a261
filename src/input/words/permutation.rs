//! `permutation(p)`: the numbers from 1 to the length, in any order.

use super::sequence::{self, Tuples};
use super::word::Word;
use crate::input::arithmetic::{Op, Value};
use crate::input::cpp_code::{Code, WordCode};
use crate::input::cut::CopiedRun;
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::model::{Arrangement, Statement};
use crate::input::resolve::Arguments;

const CPP: &str = r"
void Check_permutation(Tuples tuples) {
  tuples.Sort();
  Int next = 1;
  for (size_t row : tuples.rows) {
    tuples.columns[0]->loop.Blame(row);
    Expect(tuples.columns[0]->numbers[row] == next++);
  }
}";

pub struct Permutation;

impl Word for Permutation {
    fn name(&self) -> &'static str {
        "permutation"
    }

    /// Bounds the values by 1 and, if it is known beforehand, by their number.
    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        let statement = sequence::parse(arguments)?;
        let var = statement.vars[0];
        if statement.vars.len() > 1 || !arguments.is_plain_integer(var) {
            let message = "`permutation` takes one integer name, outside any `oneof`";
            return Err(arguments.call.error(message));
        }
        let model = arguments.model();
        let loops = model.between(statement.per, statement.scope).iter();
        let length = loops.fold(Expr::Const(1), |product, &scope| {
            Expr::bin(Op::Mul, product, model.scopes[scope].count.clone())
        });
        let is_known = model
            .scope_of(&length)
            .is_some_and(|needed| model.encloses(needed, statement.per));
        arguments.add_rule(Expr::Const(1).at_most(Expr::Var(var)))?;
        if is_known {
            arguments.add_rule(Expr::Var(var).at_most(length))?;
        }
        Ok(statement)
    }

    fn check(&self, statement: &Statement, cursor: Cursor, complete: bool) -> Option<Failure> {
        let tuples = Tuples::new(statement, cursor);
        let length = tuples.rows.len();
        let is_above = |&row: &usize| {
            let value = cursor.data.get((statement.vars[0], row));
            value.is_some_and(|value| value > length as Value)
        };
        match tuples.rows.clone().find(is_above).filter(|_| complete) {
            Some(row) => tuples.blame(row, format!("there are only {length} values")),
            None => tuples.repeated(),
        }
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

    /// Replaces the values by their ranks, which closes the gaps that dropped rows left.
    fn mend(&self, statement: &Statement, run: &mut CopiedRun) {
        if statement.per != run.draft.model.scopes[statement.scope].parent {
            return;
        }
        let var = statement.vars[0];
        let mut by_value: Vec<_> = run.rows.clone().zip(run.old_rows).collect();
        by_value.sort_by_cached_key(|&(_, &old_row)| run.old.get((var, old_row)));
        for ((row, _), rank) in by_value.into_iter().zip(1..) {
            run.draft.data.columns[var].set(row, rank);
        }
    }
}
