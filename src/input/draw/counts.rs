//! Meets the constraints on counts of characters, once all the strings that they count are drawn.

use std::ops::ControlFlow;

use super::generator::{Generator, Step};
use super::notes::Quota;
use super::recount::{Recount, count_letters};
use super::style::TextStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Model, Total};
use crate::input::pattern::Alphabet;

/// Counts that depend on each other are first aimed at what the style drew, and then at that
/// divided by each of these, which leaves more room for the other counts.
const DIVISORS: [Value; 4] = [1, 2, 8, Value::MAX];
/// Looking at this many letters costs as much as drawing a value.
const LETTERS_PER_VALUE: usize = 8;

/// Returns the string and the alphabet of a total that counts characters.
pub fn counted_letters(total: &Total) -> Option<(VarId, Alphabet)> {
    match &total.term {
        Expr::Letters(text, alphabet) => match **text {
            Expr::Var(var) | Expr::At(var, _) => Some((var, *alphabet)),
            _ => None,
        },
        _ => None,
    }
}

/// Tells whether a total counts the characters of just one string, in the string's own row.
pub fn counts_one_string(model: &Model, total: &Total) -> bool {
    model.vars[total.var].scope == total.scope
        && matches!(&total.term, Expr::Letters(text, _) if matches!(**text, Expr::Var(_)))
}

/// Tells whether a written rule mentions both totals.
pub fn are_coupled(model: &Model, a: &Total, b: &Total) -> bool {
    let mut written = model.rules.iter().filter(|rule| !rule.derived);
    a.var != b.var && written.any(|rule| rule.involves(a.var) && rule.involves(b.var))
}

impl Generator<'_> {
    /// Changes letters of `var` until each of `totals`, which count them, has an allowed value.
    pub(super) fn meet_counts(&mut self, var: VarId, mut totals: Vec<usize>) -> Step {
        if totals.is_empty() {
            return Ok(());
        }
        self.sort_by_rank(&mut totals);
        let drawn: Vec<_> = totals
            .iter()
            .filter_map(|&index| Some((index, self.drawn_quota(var, index)?)))
            .collect();
        let mut outcome = Ok(());
        let mut failed_goals = Vec::new();
        for divisor in DIVISORS {
            let planned = self.planned_quotas(&drawn, divisor);
            self.forget_planned(&totals);
            let (mut quotas, allowed): (Vec<_>, Vec<_>) = match planned {
                Ok(planned) => planned.into_iter().unzip(),
                Err(origin) => {
                    outcome = Err(origin);
                    continue;
                }
            };
            let goals: Vec<_> = quotas.iter().map(|quota| quota.goal).collect();
            if goals == failed_goals {
                continue;
            }
            let first_row = quotas.iter().map(Quota::first_row).min();
            outcome = self.recount(var, &quotas, first_row.unwrap_or(usize::MAX));
            if outcome.is_ok() {
                (quotas.iter_mut().zip(allowed)).for_each(|(quota, range)| quota.goal = range);
                self.notes[var].quotas.extend(quotas);
                break;
            }
            failed_goals = goals;
        }
        outcome
    }

    /// Returns the quota that the strings meet as they are, or `None` if a total counts no string.
    fn drawn_quota(&self, var: VarId, index: usize) -> Option<Quota> {
        let total = &self.model.totals[index];
        let Expr::Letters(text, alphabet) = &total.term else {
            return None;
        };
        let column = &self.draft.data.columns[var];
        let loops = self
            .model
            .between(self.model.vars[total.var].scope, total.scope);
        let mut rows = Vec::new();
        let _ = self.draft.cursor().each::<()>(loops, &mut |cursor| {
            let row = cursor.cell(text).map(|(_, row)| row);
            rows.extend(row.filter(|&row| column.text(row).is_some()));
            ControlFlow::Continue(())
        });
        rows.sort_unstable();
        rows.dedup();
        (!rows.is_empty()).then(|| Quota {
            alphabet: *alphabet,
            goal: Interval::point(count_letters(column, &rows, *alphabet)),
            rows,
            origin: FormatPart::Constraint(total.constraint),
        })
    }

    /// Chooses the goals one after another. Each total is given its planned value for the time
    /// being, so that the later ones can refer to it. Each quota comes with the range in which
    /// later changes have to keep it.
    fn planned_quotas(
        &mut self,
        drawn: &[(usize, Quota)],
        divisor: Value,
    ) -> Step<Vec<(Quota, Interval)>> {
        let (model, mut quotas) = (self.model, Vec::new());
        for (position, (index, quota)) in drawn.iter().enumerate() {
            let total = &model.totals[*index];
            let mut allowed = self.draft.domain(total.var)?;
            let mut goal = allowed;
            let is_first_try = divisor == 1;
            if is_first_try {
                goal = goal.prefer(self.target_ranges[total.var]);
            }
            let is_strewn = is_first_try && self.running_totals[*index].is_scarce;
            let want = if is_strewn {
                self.scarce_count(total, quota, goal)
            } else {
                quota.goal.lo / divisor
            };
            let count = self.draft.nearest_allowed(total.var, goal, want)?;
            let mut later = drawn[position + 1..].iter();
            if self.running_totals[*index].has_holes
                || later.any(|(other, _)| are_coupled(model, total, &model.totals[*other]))
            {
                allowed = Interval::point(count);
            }
            if is_strewn || allowed.width() == 1 {
                goal = Interval::point(count);
            }
            self.draft.data.columns[total.var].push(count);
            let quota = quota.clone();
            quotas.push((Quota { goal, ..quota }, allowed));
        }
        Ok(quotas)
    }

    /// Chooses how many there are of letters that the styles leave out.
    fn scarce_count(&mut self, total: &Total, quota: &Quota, goal: Interval) -> Value {
        let lengths = counted_letters(total).into_iter().flat_map(|(var, _)| {
            let column = &self.draft.data.columns[var];
            quota.rows.iter().filter_map(|&row| column.get(row))
        });
        let modest = goal.prefer(Interval::at_most((lengths.sum::<Value>() + 1) / 2));
        match self.style.text {
            TextStyle::FirstLetter => modest.lo,
            TextStyle::LastLetter => goal.hi,
            _ if self.rng.one_in(2) => modest.hi,
            _ => self.rng.uniform(modest),
        }
    }

    /// Meets the `new` quotas of `var`, along with the earlier ones that reach `row` or beyond.
    pub(super) fn recount(&mut self, var: VarId, new: &[Quota], row: usize) -> Step {
        let (Some(language), notes) = (self.model.vars[var].language(), &self.notes[var]) else {
            return Ok(());
        };
        let first_row = notes.quotas_from(row).map(Quota::first_row).min();
        let earlier = notes.quotas_from(first_row.unwrap_or(row));
        let mut quotas: Vec<_> = new.iter().chain(earlier).collect();
        // A quota on few rows has the least room to spare, so it goes first.
        quotas.sort_by_key(|quota| quota.rows.len());
        let mut recount = Recount {
            column: &mut self.draft.data.columns[var],
            language,
            pinned: &notes.pinned,
            rng: self.rng,
            work: 0,
        };
        let outcome = recount.meet(&quotas);
        let cost = recount.work / LETTERS_PER_VALUE;
        if outcome.is_err() || new.is_empty() {
            self.waste(cost);
        }
        outcome
    }
}
