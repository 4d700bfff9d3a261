//! Keeps running sums, and gives each row a share of a total that the later rows can complete.

use super::generator::{Generator, Step};
use super::running_total::RunningTotal;
use super::style::Spread;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::draft::Requirement;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::Var;

/// `Remaining` says how many rows follow the current one.
pub struct Remaining {
    pub range: Interval,
    /// This many rows follow if the later runs of inner loops are as long as the current ones.
    pub likely: Value,
}

impl Generator<'_> {
    /// Counts the rows of `scope` that are still to come under the current row of `per`.
    pub(super) fn remaining(&self, per: ScopeId, scope: ScopeId) -> Remaining {
        let (model, cursor) = (self.model, self.draft.cursor());
        let mut rest = Remaining {
            range: Interval::FALSE,
            likely: 0,
        };
        let (mut each, mut likely_each) = (Interval::TRUE, 1 as Value);
        let loops = model.between(per, scope);
        for (depth, &id) in loops.iter().enumerate().rev() {
            let (run, scope) = (cursor.run(id), &model.scopes[id]);
            let later = (run.end - cursor.row(id) - 1) as Value;
            rest.range = rest.range.plus(each.times(Interval::point(later)));
            rest.likely = rest
                .likely
                .saturating_add(likely_each.saturating_mul(later));
            if depth == 0 {
                break;
            }
            let fixed = scope.branch_mask.is_none()
                && model
                    .scope_of(&scope.count)
                    .is_some_and(|s| model.encloses(s, per));
            let least = match scope.count {
                Expr::Var(var) if scope.branch_mask.is_none() => model.vars[var].range.lo,
                _ => 0,
            };
            each = each.times(if fixed {
                Interval::point(run.len() as Value)
            } else {
                Interval::new(least, scope.longest)
            });
            likely_each = likely_each.saturating_mul(run.len() as Value);
        }
        rest
    }

    pub(super) fn open_totals(&mut self, scope: ScopeId) {
        for (total, running) in self.model.totals.iter().zip(&mut self.running_totals) {
            if self.model.vars[total.var].scope == scope {
                running.sum = 0;
            }
        }
    }

    pub(super) fn add_terms(&mut self, scope: ScopeId) {
        for (total, running) in self.model.totals.iter().zip(&mut self.running_totals) {
            if total.scope == scope {
                running.sum = running
                    .sum
                    .saturating_add(self.draft.cursor().value(&total.term).unwrap_or(0));
            }
        }
    }

    /// Records the totals around `scope` that are `complete`, so that later values can refer to
    /// them.
    pub(super) fn close_totals(&mut self, complete: impl Fn(&Var) -> bool, scope: ScopeId) -> Step {
        for (index, total) in self.model.totals.iter().enumerate() {
            let (var, (_, row)) = (&self.model.vars[total.var], self.draft.cell(total.var));
            let open = self.draft.data.columns[total.var].len() == row;
            if open && complete(var) && self.model.encloses(var.scope, scope) {
                let single = total.scope == var.scope;
                let sum = if single {
                    self.draft.cursor().add_up(total)
                } else {
                    self.running_totals[index].sum
                };
                if !self
                    .draft
                    .domain(total.var)?
                    .contains(Interval::point(sum).lo)
                {
                    return Err(FormatPart::Constraint(total.constraint));
                }
                self.draft.data.columns[total.var].push(sum);
            }
        }
        Ok(())
    }

    /// Returns what a total may come to, given what has been spent of the total that it uses up.
    fn goal(&mut self, index: usize) -> Step<Interval> {
        let total = &self.model.totals[index];
        let own = self.draft.domain(total.var)?;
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

    /// Returns what the current row must add to a total, or if `fair`, what it should add to follow
    /// the style.
    pub(super) fn share(&mut self, index: usize, fair: bool) -> Step<Interval> {
        let total = &self.model.totals[index];
        let requirements = std::mem::take(&mut self.draft.requirements);
        let goal = self.goal(index);
        self.draft.requirements = requirements;
        let (goal, RunningTotal { sum, term }) = (goal?, &self.running_totals[index]);
        let rest = self.remaining(self.model.vars[total.var].scope, total.scope);
        let (sum, later) = (Interval::point(*sum), rest.range.times(*term));
        let needed = goal.minus(sum).minus(later);
        if !fair {
            return Ok(needed);
        }
        let left = goal.prefer(self.target_ranges[total.var]).minus(sum);
        let spread = if self.retries == 0 {
            self.style.spread
        } else {
            Spread::Random
        };
        if spread == Spread::Greedy {
            return Ok(needed.prefer(left.minus(later)));
        }
        // Rounding at random is what places a lone "S" in any row of a grid.
        let rows = rest.likely.min(u32::MAX.into()) + 1;
        let rounding = Value::from(self.rng.below(rows as u64));
        let [floor, cap] = [left.lo, left.hi].map(|end| (end + rounding).div_euclid(rows));
        let counts = term.lo == 0 && term.hi == 1;
        let loose = spread == Spread::Random && !counts && rows > 1;
        let leeway = if loose {
            (cap.min(term.hi) - term.lo).max(0)
        } else {
            0
        };
        Ok(needed.prefer(Interval::new(floor - leeway, cap + leeway)))
    }

    /// Requires the next value of `var` to give each total that it adds to the current row's share.
    pub fn require_shares(&mut self, var: VarId, fair: bool) -> Step {
        for &index in &self.model.vars[var].hints.totals {
            let (total, want) = (&self.model.totals[index], self.share(index, fair)?);
            self.draft.requirements.push(Requirement {
                expr: &total.term,
                want,
                origin: FormatPart::Constraint(total.constraint),
            });
        }
        Ok(())
    }
}
