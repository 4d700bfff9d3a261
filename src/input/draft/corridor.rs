//! The range of one variable in each row of the current run of its loop.

use std::cell::Cell;

use crate::input::interval::Interval;

/// A corridor holds, for each row, the values from which the rest of a chain can be completed.
#[derive(Clone, Default)]
pub struct Corridor {
    pub first_row: usize,
    /// This is empty until the corridor has been worked out for the current run.
    pub ranges: Vec<Interval>,
    /// This is set if several values of a row use up the same room, as in `s[i-1] + d[i-1] <= s[i]`.
    /// A corridor cannot show how much each leaves to the others.
    pub shares_room: bool,
    /// This counts the rules of later rows that have been applied since one last had an effect.
    pub idle: Cell<usize>,
}

/// A rule that has had no effect so many times in a row is left out for a while. It only looks
/// ahead, so the worst that this can cause is a failed attempt.
pub const IDLE: usize = 64;

impl Corridor {
    /// Tells whether the rules of later rows are worth applying to the value in `row`.
    pub fn needs_later_rows(&self, row: usize) -> bool {
        let (own, next) = (self.at(row), self.at(row + 1));
        let is_narrow = |range: Interval| range.width() <= 2;
        self.idle.get() < IDLE
            || self.shares_room
            || (next.is_some_and(is_narrow) && own.and_then(Interval::single).is_none())
    }

    #[inline]
    pub fn at(&self, row: usize) -> Option<Interval> {
        self.ranges.get(row.checked_sub(self.first_row)?).copied()
    }
}
