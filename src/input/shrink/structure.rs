//! Drops elements, rows, cases, characters and vertices, by lowering the size that counts them.

use std::ops::Range;

use super::cut::{Cut, Removal};
use super::shrinker::Shrinker;
use crate::input::data::Cell;
use crate::input::ids::VarId;
use crate::input::solve::sizes;
use crate::input::words;

impl Shrinker<'_> {
    /// Cuts ever shorter stretches out of everything that has a size. All sizes take their turn at
    /// one length before the next, so that none is picked at while another is still huge.
    pub(super) fn drop_elements(&mut self) {
        let model = self.model;
        let vars: Vec<_> = (0..model.vars.len())
            .filter(|&var| model.vars[var].is_text() || sizes(model).any(|s| s == var))
            .collect();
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
            if !finer || self.stopped {
                return;
            }
            parts *= 2;
        }
    }

    /// Returns the value of a size, and how much of it could go.
    fn spare(&self, cell: Cell) -> Option<(usize, usize)> {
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
            let (mut end, mut progress) = (size, false);
            while end > 0 && self.is_active() {
                let Some((_, spare)) = self.spare(cell) else {
                    return false;
                };
                let start = end.saturating_sub(length.min(spare));
                progress |= self.cut(cell, start..end);
                end = start.min(self.spare(cell).map_or(0, |(size, _)| size));
            }
            if !progress || length == 1 || !self.is_active() {
                return length > 1 && self.is_active();
            }
            parts = parts.max(2);
        }
    }

    /// Tries the input without these elements of whatever `cell` counts, and returns whether it
    /// still fails.
    fn cut(&mut self, cell @ (var, row): Cell, offsets: Range<usize>) -> bool {
        let model = self.model;
        let cut = |renumber| Cut {
            var: Some(var),
            row,
            offsets: offsets.clone(),
            renumber,
            listed: None,
        };
        let proposed = words::stated(model).find_map(|(word, statement)| {
            word.removals(statement, model, &self.data, cell, offsets.clone())
        });
        if let Some(removals) = proposed {
            return removals.into_iter().any(|Removal { cut, changes }| {
                self.attempt(&cut, |data| {
                    for ((var, row), value) in changes {
                        data.columns[var].set(row, value);
                    }
                })
            });
        }
        let limits_values =
            |other: VarId| model.vars[other].hints.limits().any(|limit| limit.upper);
        self.attempt(&cut(true), |_| {})
            || ((0..model.vars.len()).any(limits_values) && self.attempt(&cut(false), |_| {}))
    }
}
