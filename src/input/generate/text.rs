//! Generates strings, and changes single letters where a rule about characters or their count
//! requires it.

use std::ops::ControlFlow;

use super::generator::{Generator, Step};
use super::letters::random_string;
use super::style::TextStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::pattern::{Alphabet, Language};

/// A quota says how many characters of an alphabet a string should hold (`fair`) and must hold
/// (`needed`).
struct Quota {
    alphabet: Alphabet,
    fair: Interval,
    needed: Interval,
    origin: FormatPart,
}

impl Generator<'_> {
    /// Generates the next string of `var`. It chooses the length, then the letters, and then mends
    /// what the rules about characters reject.
    pub fn text(&mut self, var: VarId, language: &Language) -> Step {
        let quotas = self.quotas(var)?;
        let shortest = quotas
            .iter()
            .map(|quota| quota.needed.lo.max(0))
            .fold(0, Value::saturating_add);
        let length = self.number_by(var, Interval::at_least(shortest), Self::wanted)? as usize;
        let (_, row) = self.draft.cell(var);
        let distinct = self.model.vars[var]
            .hints
            .arrangement
            .filter(|&at| self.model.arrangements[at].distinct);
        let is_word = !self.model.vars[var].sizing
            && self.model.scopes[self.model.vars[var].scope].longest > 1;
        let styled =
            self.retries < 2 && distinct.is_none() && !(is_word && language.lengths().width() > 1);
        let text = random_string(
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
        let pinned = self.satisfy_rule_uses(var, language)?;
        if !quotas.is_empty() {
            // A quota may depend on the length, which is known only now.
            let quotas = self.quotas(var)?;
            self.meet_quotas(var, language, &quotas, &pinned)?;
        }
        if !quotas.is_empty() || !pinned.is_empty() {
            let text = self.draft.data.columns[var].text(row).unwrap_or_default();
            let mut string_patterns = self
                .model
                .string_patterns
                .iter()
                .filter(|string_pattern| string_pattern.var == var);
            if let Some(broken) = string_patterns
                .find(|string_pattern| string_pattern.automaton.mismatch(text).is_some())
            {
                return Err(FormatPart::Constraint(broken.constraint));
            }
        }
        match distinct {
            Some(index) if !self.record_tuple(index) => Err(self.model.arrangements[index].origin),
            _ => Ok(()),
        }
    }

    fn quotas(&mut self, var: VarId) -> Step<Vec<Quota>> {
        let mut quotas = Vec::new();
        for &index in &self.model.vars[var].hints.totals {
            let total = &self.model.totals[index];
            if let Expr::Letters(_, alphabet) = total.term {
                let (fair, needed) = (self.share(index, true)?, self.share(index, false)?);
                quotas.push(Quota {
                    alphabet,
                    fair,
                    needed,
                    origin: FormatPart::Constraint(total.constraint),
                });
            }
        }
        Ok(quotas)
    }

    /// Changes letters outside the `pinned` positions until the string holds its share of each
    /// counted alphabet.
    fn meet_quotas(
        &mut self,
        var: VarId,
        language: &Language,
        quotas: &[Quota],
        pinned: &[usize],
    ) -> Step {
        let (_, row) = self.draft.cell(var);
        let text = self.draft.data.columns[var].text_mut(row);
        let mut positions: Vec<_> = (0..text.len()).filter(|at| !pinned.contains(at)).collect();
        self.rng.shuffle(&mut positions);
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
                let mut open: Vec<_> = positions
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
    fn satisfy_rule_uses(&mut self, var: VarId, language: &Language) -> Step<Vec<usize>> {
        let cell @ (_, row) = self.draft.cell(var);
        let mut pinned = Vec::new();
        let _ = self.draft.instances::<()>(var, &mut |cursor, requirement| {
            requirement.expr.walk(&mut |e| match e {
                Expr::Char(text, position) if cursor.cell(text) == Some(cell) => {
                    pinned.extend(cursor.offset(position))
                }
                _ => {}
            });
            ControlFlow::Continue(())
        });
        let broken = |this: &Self| {
            let mut origins = Vec::new();
            let _ = this.draft.instances::<()>(var, &mut |cursor, requirement| {
                origins.extend(
                    cursor
                        .breaks(requirement.expr)
                        .then_some(requirement.origin),
                );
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
