//! Keeps the running sum of each total, and records the total once its last row is drawn.

use super::counts::{counted_letters, counts_one_string};
use super::generator::{Generator, Step};
use crate::input::arithmetic::Value;
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::interval::Interval;
use crate::input::model::{Total, Var};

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

    pub fn open_totals(&mut self, scope: ScopeId) {
        for (total, running) in self.model.totals.iter().zip(&mut self.running_totals) {
            if self.model.vars[total.var].scope == scope {
                (running.sum, running.planned) = (0, None);
            }
        }
    }

    pub fn add_terms(&mut self, scope: ScopeId) {
        for (total, running) in self.model.totals.iter().zip(&mut self.running_totals) {
            if total.scope == scope && counted_letters(total).is_none() {
                running.sum = running
                    .sum
                    .saturating_add(self.draft.cursor().value(&total.term).unwrap_or(0));
            }
        }
    }

    /// Records the totals around `scope` that are `complete`, so that later values can refer to
    /// them.
    pub fn close_totals(&mut self, complete: impl Fn(&Var) -> bool, scope: ScopeId) -> Step {
        let model = self.model;
        let is_due = |total: &Total| {
            let var = &model.vars[total.var];
            // A total such as `count(g[n], "#")` has to wait for the end of the loop of `g`.
            let is_unfinished = |e: &Expr| {
                matches!(*e, Expr::At(other, _) if scope != var.scope
                    && model.encloses(model.vars[other].scope, scope))
            };
            self.is_open(total)
                && complete(var)
                && model.encloses(var.scope, scope)
                && !total.term.any(is_unfinished)
        };
        let due: Vec<_> = (0..model.totals.len())
            .filter(|&index| is_due(&model.totals[index]))
            .collect();
        self.meet_due_counts(&due)?;
        for index in due {
            if self.is_open(&model.totals[index]) {
                self.close(index)?;
            }
        }
        Ok(())
    }

    /// Meets the counts of letters among the totals that are `due`, string by string.
    fn meet_due_counts(&mut self, due: &[usize]) -> Step {
        let model = self.model;
        let text_of = |index: usize| {
            let total = &model.totals[index];
            let (var, _) = counted_letters(total).filter(|_| !counts_one_string(model, total))?;
            model.vars[var].hints.built_by.is_none().then_some(var)
        };
        let mut texts: Vec<_> = due.iter().filter_map(|&index| text_of(index)).collect();
        texts.sort_unstable();
        texts.dedup();
        for var in texts {
            let own = due.iter().filter(|&&index| text_of(index) == Some(var));
            let own: Vec<_> = own.copied().collect();
            self.meet_counts(var, own.clone())?;
            // The counts of the next string may refer to these.
            own.into_iter().try_for_each(|index| self.close(index))?;
        }
        Ok(())
    }

    fn is_open(&self, total: &Total) -> bool {
        let (var, row) = self.draft.cell(total.var);
        self.draft.data.columns[var].len() == row
    }

    fn close(&mut self, index: usize) -> Step {
        let total = &self.model.totals[index];
        let is_single = total.scope == self.model.vars[total.var].scope;
        let sum = if is_single || counted_letters(total).is_some() {
            self.draft.cursor().add_up(total)
        } else {
            self.running_totals[index].sum
        };
        let domain = self.draft.domain(total.var)?;
        if !domain.contains(Interval::point(sum).lo) {
            return Err(FormatPart::Constraint(total.constraint));
        }
        self.draft.check_allowed(total.var, sum)?;
        self.draft.data.columns[total.var].push(sum);
        Ok(())
    }

    /// Orders totals so that the limits of each refer only to those before it.
    pub(super) fn sort_by_rank(&self, totals: &mut [usize]) {
        totals.sort_by_key(|&index| {
            let var = self.model.totals[index].var;
            (self.model.vars[var].order, std::cmp::Reverse(var))
        });
    }

    /// Takes back the values that were given to open totals while planning them.
    pub(super) fn forget_planned(&mut self, totals: &[usize]) {
        for &index in totals {
            let (var, row) = self.draft.cell(self.model.totals[index].var);
            self.draft.data.columns[var].truncate(row);
        }
    }

    /// Counts the rows that have been added to a total so far.
    pub(super) fn rows_done(&self, total: &Total) -> Value {
        let (cursor, per) = (self.draft.cursor(), self.model.vars[total.var].scope);
        let rows = (cursor.data).rows_under(self.model, per, cursor.row(per), total.scope);
        (cursor.row(total.scope) - rows.start) as Value
    }

    /// Estimates how many rows are still to be added to a total, the current one included.
    pub(super) fn rows_left(&self, total: &Total) -> Value {
        let rest = self.remaining(self.model.vars[total.var].scope, total.scope);
        rest.likely.min(u32::MAX.into()) + 1
    }
}
