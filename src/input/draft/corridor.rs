//! The range of one variable in each row of the current run of its loop.

use std::cell::Cell;

use crate::input::interval::Interval;

/// A corridor holds, for each row, the values from which the rest of a chain can be completed.
#[derive(Clone, Default)]
pub struct Corridor {
    pub first_row: usize,
    /// This is empty until the corridor has been worked out for the current run.
    pub ranges: Vec<Interval>,
    /// This counts the rules of later rows that have been applied since one last had an effect.
    pub idle: Cell<usize>,
}

/// A rule that has had no effect so many times in a row is left out for a while. It only looks
/// ahead, so the worst that this can cause is a failed attempt.
pub const IDLE: usize = 64;

impl Corridor {
    /// Tells whether the rules of later rows are worth applying to the value in `row`.
    pub fn needs_later_rows(&self, row: usize) -> bool {
        self.idle.get() < IDLE || self.at(row) != self.at(row + 1)
    }

    #[inline]
    pub fn at(&self, row: usize) -> Option<Interval> {
        self.ranges.get(row.checked_sub(self.first_row)?).copied()
    }
}
