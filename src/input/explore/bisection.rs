//! Halves the distance between two values of one cell, to find where the answer changes.

use super::edit::finish;
use super::pool::Pool;
use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::data::{Cell, Data};
use crate::input::model::Model;

#[derive(Clone, Copy)]
pub struct Side {
    pub candidate: usize,
    pub value: Value,
}

#[derive(Clone, Copy)]
pub struct Bisection {
    pub cell: Cell,
    /// This side keeps the answer of the candidate that the search began from.
    pub inside: Side,
    pub outside: Side,
}

impl Bisection {
    pub fn is_done(&self) -> bool {
        (self.inside.value - self.outside.value).abs() <= 1
    }

    fn middle(&self) -> Value {
        self.inside.value + (self.outside.value - self.inside.value) / 2
    }

    /// Returns the input halfway between the sides, unless the rules forbid that value.
    pub fn next_input(&self, model: &Model, pool: &Pool) -> Option<(Vec<u8>, Data)> {
        let mut data = accept(model, &pool.candidates[self.inside.candidate].input).ok()?;
        data.get(self.cell)?;
        data.columns[self.cell.0].set(self.cell.1, self.middle());
        finish(model, &data).filter(|(_, data)| data.get(self.cell) == Some(self.middle()))
    }

    /// Takes the answered middle as one of the sides. A change of kind is followed if there is one.
    pub fn narrow(&mut self, pool: &Pool, candidate: usize) {
        let [inside, outside, middle] = [self.inside.candidate, self.outside.candidate, candidate]
            .map(|index| &pool.candidates[index]);
        let is_inside = if inside.kind == outside.kind {
            middle.answer == inside.answer
        } else {
            middle.kind == inside.kind
        };
        let value = self.middle();
        let side = if is_inside {
            &mut self.inside
        } else {
            &mut self.outside
        };
        *side = Side { candidate, value };
    }
}
