//! Generates one string: its length, then its letters, and then the changes that rules ask for.

use super::counts::{counted_letters, counts_one_string};
use super::generator::{Generator, Step};
use super::letters::random_string;
use super::style::TextStyle;
use crate::input::arithmetic::Value;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::pattern::{Alphabet, Language};

impl Generator<'_> {
    /// Generates the next string of `var`. Counts that span several strings are met later, when
    /// their totals close.
    pub fn text(&mut self, var: VarId, language: &Language) -> Step {
        let (model, own, (_, row)) = (self.model, &self.model.vars[var], self.draft.cell(var));
        self.notes[var].forget_from(row);
        let shortest = self.room_for_counts(var)?;
        let length = self.number_by(var, Interval::at_least(shortest), Self::wanted)? as usize;
        let distinct = (own.hints.arrangement).filter(|&at| model.arrangements[at].distinct);
        let is_word = !own.sizing && model.scopes[own.scope].longest > 1;
        let styled =
            self.retries < 2 && distinct.is_none() && !(is_word && language.lengths().width() > 1);
        let style = if styled {
            self.style.text
        } else {
            TextStyle::Random
        };
        if self.notes[var].common_letters.is_empty() {
            self.notes[var].common_letters = self.common_letters(var, language);
        }
        let letters = &self.notes[var].common_letters;
        let text = random_string(language, letters, length, style, row, self.rng);
        self.drawn += length / 4;
        self.draft.data.columns[var].push_text(&text);
        self.meet_letter_rules(var, language)?;
        let totals = own.hints.totals.iter().copied();
        let own_counts = totals.filter(|&index| counts_one_string(model, &model.totals[index]));
        self.meet_counts(var, own_counts.collect())?;
        match distinct {
            Some(index) if !self.record_tuple(index) => Err(model.arrangements[index].origin),
            _ => Ok(()),
        }
    }

    /// Returns the length at which the next string can hold its share of the counted letters.
    fn room_for_counts(&mut self, var: VarId) -> Step<Value> {
        let (model, mut shortest) = (self.model, 0 as Value);
        for &index in &model.vars[var].hints.totals {
            let total = &model.totals[index];
            if counted_letters(total).is_some() {
                let goal = self.draft.domain(total.var)?;
                let least = goal.prefer(self.target_ranges[total.var]).lo.max(0);
                let rows = self.rows_done(total) + self.rows_left(total);
                shortest = shortest.saturating_add((least + rows - 1) / rows);
            }
        }
        Ok(shortest)
    }

    /// Returns the letters of `var` without the scarce ones, such as the only `S` of a maze.
    fn common_letters(&self, var: VarId, language: &Language) -> Vec<u8> {
        let totals = self.model.vars[var].hints.totals.iter();
        let common = totals
            .filter(|&&index| self.running_totals[index].is_scarce)
            .filter_map(|&index| counted_letters(&self.model.totals[index]))
            .fold(Alphabet::of(&language.letters), |common, (_, scarce)| {
                common.without(scarce)
            });
        if common.is_empty() {
            language.letters.clone()
        } else {
            common.rotated(0).collect()
        }
    }
}
