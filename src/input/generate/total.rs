//! Keeps running sums, and gives each row a share of a total that the later rows can complete.

use super::style::Spread;
use super::{Generator, Step};
use crate::input::dice::Dice;
use crate::input::draft::Demand;
use crate::input::error::Origin;
use crate::input::expr::{Expr, Value};
use crate::input::interval::Interval;
use crate::input::model::{Model, ScopeId, Var, VarId};
use crate::input::solve::{Estimate, term_range};

pub struct Tally {
    pub sum: Value,
    /// What any one row can add.
    term: Interval,
}

pub fn tallies(model: &Model) -> Vec<Tally> {
    if model.totals.is_empty() {
        return Vec::new();
    }
    let estimate = Estimate::new(model);
    model
        .totals
        .iter()
        .map(|total| Tally {
            sum: 0,
            term: term_range(model, &estimate, total),
        })
        .collect()
}

/// How many rows follow the current one.
pub struct Remaining {
    pub range: Interval,
    /// If the later runs of inner loops are as long as the current ones.
    pub likely: Value,
}

impl Generator<'_> {
    /// The rows of `scope` that are still to come under the current row of `per`.
    pub(super) fn remaining(&self, per: ScopeId, scope: ScopeId) -> Remaining {
        let (model, place) = (self.model, self.draft.place());
        let mut rest = Remaining {
            range: Interval::FALSE,
            likely: 0,
        };
        let (mut each, mut likely_each) = (Interval::TRUE, 1 as Value);
        let loops = model.between(per, scope);
        for (depth, &id) in loops.iter().enumerate().rev() {
            let (run, scope) = (place.run(id), &model.scopes[id]);
            let later = (run.end - place.row(id) - 1) as Value;
            rest.range = rest.range.plus(each.times(Interval::point(later)));
            rest.likely = rest
                .likely
                .saturating_add(likely_each.saturating_mul(later));
            if depth == 0 {
                break;
            }
            let fixed = scope.presence.is_none()
                && model
                    .scope_of(&scope.count)
                    .is_some_and(|s| model.encloses(s, per));
            let least = match scope.count {
                Expr::Var(var) if scope.presence.is_none() => model.vars[var].range.lo,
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
        for (total, tally) in self.model.totals.iter().zip(&mut self.tallies) {
            if self.model.vars[total.var].scope == scope {
                tally.sum = 0;
            }
        }
    }

    pub(super) fn add_terms(&mut self, scope: ScopeId) {
        for (total, tally) in self.model.totals.iter().zip(&mut self.tallies) {
            if total.scope == scope {
                tally.sum = tally
                    .sum
                    .saturating_add(self.draft.place().value(&total.term).unwrap_or(0));
            }
        }
    }

    /// Records the totals around `scope` that are `complete`, so that later values can refer to them.
    pub(super) fn close_totals(&mut self, complete: impl Fn(&Var) -> bool, scope: ScopeId) -> Step {
        for (index, total) in self.model.totals.iter().enumerate() {
            let (var, (_, row)) = (&self.model.vars[total.var], self.draft.cell(total.var));
            let open = self.draft.data.columns[total.var].len() == row;
            if open && complete(var) && self.model.encloses(var.scope, scope) {
                let single = total.scope == var.scope;
                let sum = if single {
                    self.draft.place().add_up(total)
                } else {
                    self.tallies[index].sum
                };
                if !self
                    .draft
                    .domain(total.var)?
                    .contains(Interval::point(sum).lo)
                {
                    return Err(Origin::Constraint(total.constraint));
                }
                self.draft.data.columns[total.var].push(sum);
            }
        }
        Ok(())
    }

    /// What a total may come to, given what has been spent of any total that it serves.
    fn goal(&mut self, index: usize) -> Step<Interval> {
        let total = &self.model.totals[index];
        let own = self.draft.domain(total.var)?;
        let Some(served) = total.serves else {
            return Ok(own);
        };
        let left = self
            .goal(served)?
            .minus(Interval::point(self.tallies[served].sum));
        let rows = Interval::point(left.hi / self.tallies[served].term.lo.max(1));
        Ok(own.prefer(Interval::at_most(
            rows.plus(Interval::point(self.tallies[index].sum)).hi,
        )))
    }

    /// What the current row must add to a total, or if `fair`, what it should add to follow the style.
    pub(super) fn share(&mut self, index: usize, fair: bool) -> Step<Interval> {
        let total = &self.model.totals[index];
        let demands = std::mem::take(&mut self.draft.demands);
        let goal = self.goal(index);
        self.draft.demands = demands;
        let (goal, Tally { sum, term }) = (goal?, &self.tallies[index]);
        let rest = self.remaining(self.model.vars[total.var].scope, total.scope);
        let (sum, later) = (Interval::point(*sum), rest.range.times(*term));
        let needed = goal.minus(sum).minus(later);
        if !fair {
            return Ok(needed);
        }
        let left = goal.prefer(self.wishes[total.var]).minus(sum);
        let spread = if self.slack == 0 {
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

    pub(super) fn demand_shares(&mut self, var: VarId, fair: bool) -> Step {
        for &index in &self.model.vars[var].guide.totals {
            let (total, want) = (&self.model.totals[index], self.share(index, fair)?);
            self.draft.demands.push(Demand {
                expr: &total.term,
                want,
                origin: Origin::Constraint(total.constraint),
            });
        }
        Ok(())
    }
}
