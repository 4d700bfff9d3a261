//! What the generator remembers about one variable during an attempt.

use std::collections::BTreeSet;

use crate::input::error::FormatPart;
use crate::input::interval::Interval;
use crate::input::pattern::Alphabet;

/// A place is a row of a variable and an offset within its string. The offset of a number is 0.
pub type Place = (usize, usize);

/// A quota says how many characters of an alphabet the strings in some rows hold together.
#[derive(Clone)]
pub struct Quota {
    pub alphabet: Alphabet,
    /// The rows are in ascending order, and there is at least one.
    pub rows: Vec<usize>,
    pub goal: Interval,
    pub origin: FormatPart,
}

impl Quota {
    pub fn first_row(&self) -> usize {
        self.rows[0]
    }

    pub fn last_row(&self) -> usize {
        self.rows[self.rows.len() - 1]
    }
}

#[derive(Clone, Default)]
pub struct Notes {
    /// Rules name these places, so nothing may change them any more.
    pub pinned: BTreeSet<Place>,
    /// These quotas have been met, and later changes must keep them so.
    pub quotas: Vec<Quota>,
    /// Styles draw from these letters. The list is empty until the first string is drawn.
    pub common_letters: Vec<u8>,
    /// This counts the values of a chain that were drawn for a row which had failed before.
    pub redrawn: usize,
    /// This is set once so many rows of a chain have failed that plain draws are not worth trying.
    pub is_tight: bool,
}

impl Notes {
    /// Forgets what was noted about `row` and the rows after it, which are being drawn again.
    pub fn forget_from(&mut self, row: usize) {
        while self.pinned.last().is_some_and(|&(last, _)| last >= row) {
            self.pinned.pop_last();
        }
        while self
            .quotas
            .pop_if(|quota| quota.last_row() >= row)
            .is_some()
        {}
    }

    /// Returns the quotas that have been met and that reach `row` or a later one.
    pub fn quotas_from(&self, row: usize) -> impl Iterator<Item = &Quota> {
        let latest_first = self.quotas.iter().rev();
        latest_first.take_while(move |quota| quota.last_row() >= row)
    }
}
