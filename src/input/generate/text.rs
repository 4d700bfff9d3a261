//! Spells strings: a pattern of letters, bent where the automaton or a rule about characters demands.

use std::ops::ControlFlow;

use super::style::TextStyle;
use super::{Generator, Step};
use crate::input::Rng;
use crate::input::dice::Dice;
use crate::input::error::Origin;
use crate::input::expr::{Expr, Value};
use crate::input::interval::Interval;
use crate::input::model::VarId;
use crate::input::pattern::{Alphabet, Language};

/// A string of a length that `language` allows. `row` shifts patterns, which makes a chequered grid.
fn spell(
    language: &Language,
    length: usize,
    style: TextStyle,
    row: usize,
    rng: &mut Rng,
) -> Vec<u8> {
    let letters = &language.letters;
    // A space makes a poor only letter: editors and readers both drop it.
    let visible = &letters[usize::from(language.has_spaces() && letters.len() > 1)..];
    let (first, second) = (visible[0], visible[1 % visible.len()]);
    let period = if style == TextStyle::Periodic {
        2 + rng.index(6)
    } else {
        0
    };
    let (mut text, mut state) = (Vec::with_capacity(length), 0);
    for at in 0..length {
        let mut letter = match style {
            TextStyle::FirstLetter => first,
            TextStyle::LastLetter => letters[letters.len() - 1],
            TextStyle::TwoLetters => rng.one_of(&[first, second]),
            TextStyle::Alternating => [first, second][(at + row) % 2],
            TextStyle::Periodic if at >= period => text[at - period],
            TextStyle::Palindrome if 2 * at >= length => text[length - 1 - at],
            TextStyle::Sparse if !rng.one_in(8) => second,
            _ => rng.one_of(letters),
        };
        let after = |c| {
            language
                .automaton
                .step(state, c)
                .filter(|&next| language.can_end(next, length - at - 1))
        };
        let at_end = at == 0 || at + 1 == length;
        if after(letter).is_none() || (letter == b' ' && at_end) {
            let mut options: Vec<_> = letters
                .iter()
                .copied()
                .filter(|&c| after(c).is_some())
                .collect();
            if options.len() > 1 && at_end {
                options.retain(|&c| c != b' ');
            }
            letter = match style {
                TextStyle::FirstLetter => options[0],
                TextStyle::LastLetter => options[options.len() - 1],
                _ => rng.one_of(&options),
            };
        }
        state = after(letter).unwrap_or(state);
        text.push(letter);
    }
    text
}

/// How many characters of an alphabet the string should hold, and must hold.
struct Quota {
    alphabet: Alphabet,
    fair: Interval,
    needed: Interval,
    origin: Origin,
}

impl Generator<'_> {
    pub(super) fn text(&mut self, var: VarId, language: &Language) -> Step {
        let quotas = self.quotas(var)?;
        let shortest = quotas
            .iter()
            .map(|quota| quota.needed.lo.max(0))
            .fold(0, Value::saturating_add);
        let length = self.number_by(var, Interval::at_least(shortest), Self::wanted)? as usize;
        let (_, row) = self.draft.cell(var);
        let distinct = self.model.vars[var]
            .guide
            .arrangement
            .filter(|&at| self.model.arrangements[at].distinct);
        let is_word = !self.model.vars[var].sizing
            && self.model.scopes[self.model.vars[var].scope].longest > 1;
        let styled =
            self.slack < 2 && distinct.is_none() && !(is_word && language.lengths().width() > 1);
        let text = spell(
            language,
            length,
            if styled {
                self.style.text
            } else {
                TextStyle::Random
            },
            row,
            self.rng,
        );
        self.drawn += length / 4;
        self.draft.data.columns[var].push_text(&text);
        let pinned = self.obey_views(var, language)?;
        if !quotas.is_empty() {
            // A quota may depend on the length, which is known only now.
            let quotas = self.quotas(var)?;
            self.meet_quotas(var, language, &quotas, &pinned)?;
        }
        if !quotas.is_empty() || !pinned.is_empty() {
            let text = self.draft.data.columns[var].text(row).unwrap_or_default();
            let mut spellings = self
                .model
                .spellings
                .iter()
                .filter(|spelling| spelling.var == var);
            if let Some(broken) =
                spellings.find(|spelling| spelling.automaton.mismatch(text).is_some())
            {
                return Err(Origin::Constraint(broken.constraint));
            }
        }
        match distinct {
            Some(index) if !self.claim(index) => Err(self.model.arrangements[index].origin),
            _ => Ok(()),
        }
    }

    fn quotas(&mut self, var: VarId) -> Step<Vec<Quota>> {
        let mut quotas = Vec::new();
        for &index in &self.model.vars[var].guide.totals {
            let total = &self.model.totals[index];
            if let Expr::Letters(_, alphabet) = total.term {
                let (fair, needed) = (self.share(index, true)?, self.share(index, false)?);
                quotas.push(Quota {
                    alphabet,
                    fair,
                    needed,
                    origin: Origin::Constraint(total.constraint),
                });
            }
        }
        Ok(quotas)
    }

    fn meet_quotas(
        &mut self,
        var: VarId,
        language: &Language,
        quotas: &[Quota],
        pinned: &[usize],
    ) -> Step {
        let (_, row) = self.draft.cell(var);
        let text = self.draft.data.columns[var].text_mut(row);
        let mut places: Vec<_> = (0..text.len()).filter(|at| !pinned.contains(at)).collect();
        self.rng.shuffle(&mut places);
        // Surpluses go first, since removing them frees places for what is short.
        for adding in [false, true] {
            for (index, quota) in quotas.iter().enumerate() {
                let counted_elsewhere = |c: u8| {
                    quotas
                        .iter()
                        .enumerate()
                        .any(|(other, quota)| other != index && quota.alphabet.contains(c))
                };
                let have = quota.alphabet.count_in(text) as Value;
                let change = (quota.fair.nearest(have) - have) * if adding { 1 } else { -1 };
                let mut options: Vec<_> = language
                    .letters
                    .iter()
                    .copied()
                    .filter(|&c| quota.alphabet.contains(c) == adding)
                    .collect();
                if change <= 0 || options.is_empty() {
                    continue;
                }
                if !options.iter().all(|&c| counted_elsewhere(c)) {
                    options.retain(|&c| !counted_elsewhere(c));
                }
                let mut open: Vec<_> = places
                    .iter()
                    .filter(|&&at| quota.alphabet.contains(text[at]) != adding)
                    .collect();
                open.sort_by_key(|&&at| counted_elsewhere(text[at]));
                open.truncate(usize::try_from(change).unwrap_or(usize::MAX));
                open.into_iter()
                    .for_each(|&at| text[at] = self.rng.one_of(&options));
            }
        }
        let missed = quotas.iter().find(|quota| {
            !quota
                .needed
                .contains(quota.alphabet.count_in(text) as Value)
        });
        missed.map_or(Ok(()), |quota| Err(quota.origin))
    }

    /// Changes the characters that broken rules name, and returns the positions that rules name.
    fn obey_views(&mut self, var: VarId, language: &Language) -> Step<Vec<usize>> {
        let cell @ (_, row) = self.draft.cell(var);
        let mut pinned = Vec::new();
        let _ = self.draft.instances::<()>(var, &mut |place, demand| {
            demand.expr.walk(&mut |e| match e {
                Expr::Char(text, position) if place.cell(text) == Some(cell) => {
                    pinned.extend(place.offset(position))
                }
                _ => {}
            });
            ControlFlow::Continue(())
        });
        let broken = |this: &Self| {
            let mut origins = Vec::new();
            let _ = this.draft.instances::<()>(var, &mut |place, demand| {
                origins.extend(place.breaks(demand.expr).then_some(demand.origin));
                ControlFlow::Continue(())
            });
            origins
        };
        let mut failures = broken(self);
        pinned.retain(|&at| {
            at < self.draft.data.columns[var]
                .text(row)
                .map_or(0, <[u8]>::len)
        });
        for &at in pinned.iter().take(16) {
            let start = self.rng.index(language.letters.len());
            for &letter in language.letters[start..]
                .iter()
                .chain(&language.letters[..start])
            {
                if failures.is_empty() {
                    break;
                }
                let before =
                    std::mem::replace(&mut self.draft.data.columns[var].text_mut(row)[at], letter);
                match broken(self) {
                    now if now.len() < failures.len() => failures = now,
                    _ => self.draft.data.columns[var].text_mut(row)[at] = before,
                }
            }
        }
        failures.first().map_or(Ok(pinned), |&origin| Err(origin))
    }
}
