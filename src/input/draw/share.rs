//! Gives each row a share of a total that the later rows can complete.

use super::counts::{are_coupled, counted_letters};
use super::generator::{Generator, Step};
use super::style::{MAX, MIN, Spread, ValueStyle};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::draft::Requirement;
use crate::input::error::FormatPart;
use crate::input::ids::VarId;
use crate::input::interval::Interval;

/// Where a total stands at the current row.
struct Progress {
    /// What the earlier rows have added, and the later ones whose terms are settled.
    settled: Interval,
    /// What the other later rows can add.
    later: Interval,
    /// About this many rows are left to share the rest, the current one included.
    rows: Value,
}

/// Returns `range / rows`, with both ends rounded up once in a while. That is what places a lone
/// zero in any row of an array.
fn divided(range: Interval, rows: Value, rounding: Value) -> Interval {
    let [lo, hi] = [range.lo, range.hi].map(|end| (end + rounding).div_euclid(rows));
    Interval::new(lo, hi)
}

fn widened(range: Interval, by: Value) -> Interval {
    Interval::new(range.lo - by.max(0), range.hi + by.max(0))
}

impl Generator<'_> {
    /// Requires the next value of `var` to give each total that it adds to the current row's share.
    pub fn require_shares(&mut self, var: VarId, fair: bool) -> Step {
        let mut requirements = Vec::new();
        // A sorted sequence sees to the spread of its own sum.
        let sorted = self.sum_along_order(var);
        for &index in &self.model.vars[var].hints.totals {
            let total = &self.model.totals[index];
            if counted_letters(total).is_none() {
                requirements.push(Requirement {
                    expr: &total.term,
                    want: self.share(index, fair && sorted != Some(index))?,
                    origin: FormatPart::Constraint(total.constraint),
                });
            }
        }
        self.draft.requirements = requirements;
        Ok(())
    }

    /// Returns what the current row must add to a total, or if `fair`, what it should add to follow
    /// the style.
    pub(super) fn share(&mut self, index: usize, fair: bool) -> Step<Interval> {
        let (goal, term) = (self.goal(index)?, self.term_range(index)?);
        let progress = self.progress(index, term);
        let needed = goal.minus(progress.settled).minus(progress.later);
        if !fair {
            return Ok(needed);
        }
        let goal = goal.prefer(self.target_ranges[self.model.totals[index].var]);
        Ok(needed.prefer(self.fair_share(index, goal, term, progress)))
    }

    fn progress(&mut self, index: usize, term: Interval) -> Progress {
        let total = &self.model.totals[index];
        let rest = self.remaining(self.model.vars[total.var].scope, total.scope);
        let only_var = self.running_totals[index].only_var;
        let named = only_var.map_or(Vec::new(), |var| self.draft.named_terms(total, var));
        let others = rest.range.minus(Interval::point(named.len() as Value));
        let mut progress = Progress {
            settled: Interval::point(self.running_totals[index].sum),
            later: others.intersect(Interval::at_least(0)).times(term),
            rows: rest.likely.min(u32::MAX.into()) + 1,
        };
        for added in named {
            if added.single().is_some() {
                progress.settled = progress.settled.plus(added);
                progress.rows = (progress.rows - 1).max(1);
            } else {
                progress.later = progress.later.plus(added);
            }
        }
        progress
    }

    fn fair_share(
        &mut self,
        index: usize,
        goal: Interval,
        term: Interval,
        at: Progress,
    ) -> Interval {
        let left = goal.minus(at.settled);
        let is_exact = self.is_exact(index, goal, term);
        let spread = match self.term_style(index) {
            _ if self.retries > 0 => Spread::Random,
            Some(MAX) if is_exact => Spread::Greedy,
            _ => self.style.spread,
        };
        if spread == Spread::Greedy {
            return left.minus(at.later);
        }
        let mean = divided(left, at.rows, self.rng.below(at.rows as u64).into());
        if is_exact {
            self.around_mean(index, goal, mean, term)
        } else if spread == Spread::Random && term != Interval::EITHER && at.rows > 1 {
            widened(mean, mean.hi.min(term.hi) - term.lo)
        } else {
            mean
        }
    }

    /// Returns the style of the value in the term of a total, if there is just one.
    fn term_style(&self, index: usize) -> Option<ValueStyle> {
        Some(self.style.value_styles[self.running_totals[index].only_var?])
    }

    /// Tells whether a sum of plain values has to hit its goal, rather than stay under a cap.
    fn is_exact(&self, index: usize, goal: Interval, term: Interval) -> bool {
        let total = &self.model.totals[index];
        let own = &self.model.vars[total.var];
        let fewest = term
            .lo
            .saturating_mul(self.rows_done(total) + self.rows_left(total));
        let is_narrow = goal.width() <= term.width() / 2 && goal.lo > fewest;
        !own.sizing && term != Interval::EITHER && (goal.width() == 1 || is_narrow)
    }

    /// Returns the widest range of terms whose middle is the mean that an exact sum needs.
    fn around_mean(
        &self,
        index: usize,
        goal: Interval,
        mean: Interval,
        term: Interval,
    ) -> Interval {
        use ValueStyle::{Alternating, Ascending, At, Descending, Equal, Few};
        let total = &self.model.totals[index];
        let mean = match self.term_style(index) {
            Some(At(..) | Equal) if self.retries == 0 => return mean,
            // A pattern needs the same range in every row. The last rows make up the difference.
            Some(Ascending | Descending | Alternating | Few) if self.retries == 0 => {
                let rows = self.rows_done(total) + self.rows_left(total);
                divided(goal, rows, 0).hull(divided(goal, rows, rows - 1))
            }
            _ => mean,
        };
        widened(mean, (mean.lo - term.lo).min(term.hi - mean.hi))
    }

    /// Returns what any one row can add to a total.
    pub(super) fn term_range(&mut self, index: usize) -> Step<Interval> {
        let running = &self.running_totals[index];
        match running.only_var {
            Some(var) if running.has_fixed_limits => self.draft.invariant_range(var),
            _ => Ok(running.term),
        }
    }

    /// Returns what a total may come to, given what has been spent of the total that it uses up.
    pub(super) fn goal(&mut self, index: usize) -> Step<Interval> {
        let total = &self.model.totals[index];
        if self.running_totals[index].planned.is_none() && !self.model.vars[total.var].sizing {
            self.plan(index)?;
        }
        let own = match self.running_totals[index].planned {
            Some(planned) => planned,
            None => self.draft.domain(total.var)?,
        };
        let Some(consumed) = total.consumes else {
            return Ok(own);
        };
        let left = self
            .goal(consumed)?
            .minus(Interval::point(self.running_totals[consumed].sum));
        let rows = Interval::point(left.hi / self.running_totals[consumed].term.lo.max(1));
        Ok(own.prefer(Interval::at_most(
            rows.plus(Interval::point(self.running_totals[index].sum))
                .hi,
        )))
    }

    /// Chooses a total in advance where a range cannot say which values are allowed. That is at the
    /// first row under `sum(a) == sum(b)`, and a few rows before the end under `sum(a) % 7 == 0`.
    fn plan(&mut self, index: usize) -> Step {
        const LAST_ROWS: Value = 32;
        let (model, total) = (self.model, &self.model.totals[index]);
        let mut group = vec![index];
        if self.rows_done(total) == 0 {
            group.extend((0..model.totals.len()).filter(|&other| {
                let other = &model.totals[other];
                let (own, others) = (&model.vars[total.var], &model.vars[other.var]);
                (other.scope, others.scope, others.sizing) == (total.scope, own.scope, false)
                    && counted_letters(other).is_none()
                    && are_coupled(model, total, other)
            }));
        }
        let is_due = self.running_totals[index].has_holes && self.rows_left(total) <= LAST_ROWS;
        if group.len() == 1 && !is_due {
            return Ok(());
        }
        self.sort_by_rank(&mut group);
        let last = group[group.len() - 1];
        let outcome = (group.iter()).try_for_each(|&index| self.plan_one(index, index == last));
        self.forget_planned(&group);
        outcome
    }

    /// Plans one total, and gives it that value for the time being so that others can refer to it.
    fn plan_one(&mut self, index: usize, is_last: bool) -> Step {
        let total = &self.model.totals[index];
        let (term, rows) = (self.term_range(index)?, self.rows_left(total));
        let rest = term.times(Interval::point(rows));
        let reach = rest.plus(Interval::point(self.running_totals[index].sum));
        let domain = self.draft.domain(total.var)?.prefer(reach);
        let third = reach.width() / 3;
        let want = match self.term_style(index) {
            // Two counts that must be equal fit only if neither takes more than half of the rows.
            _ if term == Interval::EITHER && self.retries % 2 == 1 => reach.lo + rows / 2,
            _ if term == Interval::EITHER => reach.lo + third,
            Some(MIN) => reach.lo,
            Some(MAX) => reach.hi,
            _ => (self.rng).uniform(Interval::new(reach.lo + third, reach.hi - third)),
        };
        let want = self.target_ranges[total.var].nearest(want);
        let value = self.draft.nearest_allowed(total.var, domain, want)?;
        self.draft.data.columns[total.var].push(value);
        let running = &mut self.running_totals[index];
        running.planned = Some(if is_last && !running.has_holes {
            domain
        } else {
            Interval::point(value)
        });
        Ok(())
    }
}
