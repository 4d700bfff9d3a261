//! Moves the letters of strings towards the start of their alphabet.

use super::shrinker::Shrinker;
use crate::input::data::Cell;

impl Shrinker<'_> {
    pub(super) fn simplify_letters(&mut self) {
        for (id, var) in self.model.vars.iter().enumerate() {
            let Some(language) = var.language() else {
                continue;
            };
            let letters = &language.letters[usize::from(language.has_spaces())..];
            // One letter for another throughout, which keeps equal characters equal.
            for (rank, &from) in letters.iter().enumerate() {
                let rows = 0..self.data.columns[id].len();
                if rows.clone().any(|row| {
                    self.data.columns[id]
                        .text(row)
                        .is_some_and(|text| text.contains(&from))
                }) {
                    letters[..rank].iter().take(3).any(|&to| {
                        self.edit(|data| {
                            for row in rows.clone() {
                                data.columns[id]
                                    .text_mut(row)
                                    .iter_mut()
                                    .filter(|c| **c == from)
                                    .for_each(|c| *c = to);
                            }
                        })
                    });
                }
            }
            for row in 0..self.data.columns[id].len() {
                letters
                    .first()
                    .into_iter()
                    .for_each(|&first| self.fill_stretches((id, row), first));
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
