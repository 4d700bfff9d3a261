//! Moves the letters of strings towards the start of their alphabet.

use super::shrinker::Shrinker;
use crate::input::data::Cell;
use crate::input::ids::VarId;

impl Shrinker<'_> {
    /// Replaces letters by earlier ones, first throughout a variable and then stretch by stretch.
    pub(super) fn simplify_letters(&mut self) {
        for (id, var) in self.model.vars.iter().enumerate() {
            let Some(language) = var.language() else {
                continue;
            };
            let letters = &language.letters[usize::from(language.has_spaces())..];
            for (rank, &letter) in letters.iter().enumerate() {
                self.replace_letter(id, letter, &letters[..rank.min(3)]);
            }
            let Some(&first) = letters.first() else {
                continue;
            };
            for row in 0..self.data.columns[id].len() {
                if !self.is_active() {
                    return;
                }
                self.fill_stretches((id, row), first);
            }
        }
    }

    /// Tries each of `replacements` for every occurrence of `letter`, which keeps equal characters
    /// equal.
    fn replace_letter(&mut self, var: VarId, letter: u8, replacements: &[u8]) {
        let column = &self.data.columns[var];
        let rows = 0..column.len();
        let occurs = rows
            .clone()
            .filter_map(|row| column.text(row))
            .any(|text| text.contains(&letter));
        if !occurs {
            return;
        }
        for &replacement in replacements {
            let accepted = self.edit(|data| {
                for row in rows.clone() {
                    let text = data.columns[var].text_mut(row);
                    for c in text.iter_mut().filter(|c| **c == letter) {
                        *c = replacement;
                    }
                }
            });
            if accepted {
                return;
            }
        }
    }

    fn fill_stretches(&mut self, (var, row): Cell, letter: u8) {
        let len = self.data.columns[var].text(row).map_or(0, <[u8]>::len);
        let mut length = len;
        while length > 0 && self.is_active() {
            for stretch in (0..len)
                .step_by(length)
                .map(|start| start..len.min(start + length))
            {
                let now = self.data.columns[var]
                    .text(row)
                    .and_then(|text| text.get(stretch.clone()));
                if now.is_some_and(|now| now.iter().any(|&c| c != letter)) {
                    self.edit(|data| data.columns[var].text_mut(row)[stretch].fill(letter));
                }
            }
            length /= 2;
        }
    }
}
