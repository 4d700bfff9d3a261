//! Drops elements, rows, cases, characters and vertices, by lowering the size that counts them.

use std::ops::Range;

use super::shrinker::{Outcome, Shrinker};
use crate::input::cut::{Cut, Removal};
use crate::input::data::Cell;
use crate::input::ids::VarId;
use crate::input::ranges::sizes;
use crate::input::words;

/// Where a cut leaves an invalid input, cuts of up to this many more elements are tried.
const MAX_WIDENING: usize = 3;

impl Shrinker<'_> {
    /// Returns the strings, and the numbers that count something.
    pub(super) fn sized_vars(&self) -> Vec<VarId> {
        let model = self.model;
        (0..model.vars.len())
            .filter(|&var| model.vars[var].is_text() || sizes(model).any(|s| s == var))
            .collect()
    }

    /// Keeps the first 1, 2, 4... elements under the largest value of each size, until that fails.
    /// Where time grows with size, all the passing runs together cost about as much as one failure.
    pub(super) fn grow_sizes(&mut self) {
        for var in self.sized_vars() {
            let column = &self.data.columns[var];
            let row = (0..column.len()).max_by_key(|&row| column.get(row));
            let cell = (var, row.unwrap_or(0));
            let Some((size, spare)) = self.spare(cell) else {
                continue;
            };
            let mut keep = size - spare;
            while keep <= size / 2 && self.cut(cell, keep..size) != Outcome::Kept {
                keep = (2 * keep).max(1);
            }
        }
    }

    /// Cuts ever shorter stretches out of everything that has a size. All sizes take their turn at
    /// one length before the next, so that none is picked at while another is still huge.
    pub(super) fn drop_elements(&mut self) {
        let vars = self.sized_vars();
        let mut parts = 1;
        loop {
            let mut finer = false;
            for &var in &vars {
                let mut row = 0;
                self.untested_bytes = 0;
                while row < self.data.columns[var].len() && self.is_active() {
                    finer |= self.cut_up((var, row), parts);
                    row += 1;
                }
            }
            if !finer || self.is_stopped() {
                return;
            }
            parts *= 2;
        }
    }

    /// Returns the value of a size, and how much of it could go.
    pub(super) fn spare(&self, cell: Cell) -> Option<(usize, usize)> {
        let size = self.data.get(cell)?;
        let spare = size - self.model.vars[cell.0].range.lo.max(0);
        usize::try_from(size)
            .ok()
            .zip(usize::try_from(spare).ok().filter(|&spare| spare > 0))
    }

    /// Tries without each of about `parts` stretches, cutting finer whenever that helps. Returns
    /// whether there are shorter stretches still to try.
    fn cut_up(&mut self, cell: Cell, parts: usize) -> bool {
        let mut parts = parts;
        loop {
            let Some((size, spare)) = self.spare(cell) else {
                return false;
            };
            let length = size.div_ceil(parts).min(spare);
            let (mut end, mut outcomes) = (size, Vec::new());
            while end > 0 && self.is_active() {
                let Some((_, spare)) = self.spare(cell) else {
                    return false;
                };
                let start = end.saturating_sub(length.min(spare));
                outcomes.push(self.cut_near(cell, start..end));
                end = start.min(self.spare(cell).map_or(0, |(size, _)| size));
            }
            let progress = outcomes.contains(&Outcome::Kept);
            // The rules may well forbid dropping some element, but if they forbid dropping any,
            // the size may be tied to something that mending does not see.
            let is_tied = outcomes.iter().all(|&it| it == Outcome::Refused);
            self.blocked |= length == 1 && (is_tied || outcomes.contains(&Outcome::Invalid));
            if !progress || length == 1 || !self.is_active() {
                return length > 1 && self.is_active();
            }
            parts = parts.max(2);
        }
    }

    /// Works like `cut`, but drops a few more elements if that gives a valid input, as when a size
    /// must be even.
    fn cut_near(&mut self, cell: Cell, offsets: Range<usize>) -> Outcome {
        let outcome = self.cut(cell, offsets.clone());
        if outcome != Outcome::Invalid && (outcome != Outcome::Refused || offsets.len() > 1) {
            return outcome;
        }
        let (_, spare) = self.spare(cell).unwrap_or_default();
        (offsets.len() + 1..=spare)
            .take(MAX_WIDENING)
            .map(|length| {
                let start = offsets.end.saturating_sub(length);
                self.cut(cell, start..start + length)
            })
            .find(|wider| matches!(wider, Outcome::Kept | Outcome::Passes))
            .unwrap_or(outcome)
    }

    /// Tries the input without these elements of whatever `cell` counts, in each way that there is.
    fn cut(&mut self, cell @ (var, row): Cell, offsets: Range<usize>) -> Outcome {
        if !self.is_active() {
            return Outcome::Skipped;
        }
        let model = self.model;
        let plain = |renumber| Removal {
            cut: Cut {
                var: Some(var),
                row,
                offsets: offsets.clone(),
                renumber,
                listed: None,
            },
            changes: Vec::new(),
        };
        let proposed = words::stated(model).find_map(|(word, statement)| {
            word.removals(statement, model, &self.data, cell, offsets.clone())
        });
        let removals = proposed.unwrap_or_else(|| vec![plain(true), plain(false)]);
        let mut outcomes = Vec::new();
        for Removal { cut, changes } in removals {
            let outcome = self.attempt(&cut, |data| {
                for ((var, row), value) in changes {
                    data.columns[var].set(row, value);
                }
            });
            if outcome == Outcome::Kept {
                return outcome;
            }
            outcomes.push(outcome);
        }
        [Outcome::Passes, Outcome::Invalid, Outcome::Refused]
            .into_iter()
            .find(|outcome| outcomes.contains(outcome))
            .unwrap_or(Outcome::Skipped)
    }
}
