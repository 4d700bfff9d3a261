//! Generates sorted sequences, either value by value or by sorting finished rows.

use super::chain::along;
use super::generator::{Generator, Step};
use super::style::{SpecialValue, ValueStyle};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::data::{Column, sort_key};
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::Arrangement;

impl Generator<'_> {
    /// Steps on from the previous value, leaving room for the values still to come.
    pub(super) fn monotone(&mut self, var: VarId, index: usize, direction: Value) -> Step<Value> {
        let arrangement = &self.model.arrangements[index];
        let (first, (_, row)) = (self.samplers[index].first_row, self.draft.cell(var));
        let last = (first..row)
            .rev()
            .find_map(|row| self.draft.data.get((var, row)));
        let rest = self.remaining(arrangement.per, arrangement.scope);
        let (gap, likely) = (Value::from(arrangement.distinct), rest.likely);
        let reserved = if self.model.vars[var].branch_mask.is_some() {
            0
        } else {
            gap * rest.range.lo
        };
        let turned = move |range| along(range, direction);
        let whole = turned(self.draft.invariant_range(var)?);
        let from = last.map_or(whole.lo, |last| last * direction + gap);
        let ahead = Interval::new(from, whole.hi - reserved);
        let bounds = turned(ahead);
        let summed = self.ramp(var, ahead, direction, gap)?;
        let value = self.number_by(var, summed.unwrap_or(bounds), |this, var, range| {
            if let Some(trend) = this.trend_of(var) {
                return this.paced(trend, range);
            }
            match this.style.value_styles[var] {
                ValueStyle::At(SpecialValue::Min | SpecialValue::Max, _) | ValueStyle::Equal => {
                    this.wanted(var, range)
                }
                ValueStyle::Alternating if ((row - first) as Value) < likely => {
                    direction * turned(range).lo
                }
                ValueStyle::Alternating => direction * turned(range).hi,
                ValueStyle::Few if !this.rng.one_in(likely.min(1 << 32) as u64 / 3 + 1) => {
                    direction * turned(range).lo
                }
                ValueStyle::Few => this.rng.uniform(range),
                _ => {
                    // The least of k uniform draws lies about 1/(k+1) of the way along.
                    let (ahead, parts) = (turned(range), likely.min(1 << 32) + 2);
                    let doubled = this
                        .rng
                        .uniform(Interval::new(0, 2 * (ahead.hi - ahead.lo)));
                    direction
                        * (ahead.lo + (doubled + Value::from(this.rng.below(parts as u64))) / parts)
                }
            }
        })?;
        if bounds.contains(value) {
            Ok(value)
        } else {
            Err(arrangement.origin)
        }
    }

    /// If the sum of a sorted sequence is fixed or capped, returns the range of its next value. A
    /// step counts once for every row to come, since they all lie at least as far along. `ahead` is
    /// what the order allows, mirrored if it descends.
    fn ramp(
        &mut self,
        var: VarId,
        ahead: Interval,
        direction: Value,
        gap: Value,
    ) -> Step<Option<Interval>> {
        let Some(index) = self.sum_along_order(var) else {
            return Ok(None);
        };
        let total = &self.model.totals[index];
        let sum = Interval::point(self.running_totals[index].sum);
        let mut goal = self.goal(index)?.prefer(self.target_ranges[total.var]);
        let (rows, style) = (self.rows_left(total), self.style.value_styles[var]);
        // A cap that values drawn at random would break is spent in full.
        let whole = self.draft.invariant_range(var)?;
        let typical = Interval::point(rows + self.rows_done(total))
            .times(Interval::point(whole.lo + whole.width() / 2));
        if goal.hi < typical.hi && !matches!(style, ValueStyle::At(..)) {
            goal = Interval::point(goal.hi);
        }
        let left = along(goal.minus(sum), direction);
        let left = left.minus(Interval::point(gap * rows * (rows - 1) / 2));
        let later = Interval::point(ahead.hi).times(Interval::point(rows - 1));
        let fitting = Interval::new(left.minus(later).lo, left.hi.div_euclid(rows));
        let allowed = ahead.prefer(fitting);
        if left.width() > 1 {
            return Ok(Some(along(allowed, direction)));
        }
        let (spare, height) = (allowed.hi - ahead.lo, ahead.hi - allowed.hi);
        let value = match style {
            ValueStyle::At(SpecialValue::Max, _) | ValueStyle::Alternating => allowed.lo,
            ValueStyle::At(..) | ValueStyle::Equal => allowed.hi,
            // The values lie evenly on both sides of their mean, as far as the range lets them.
            _ => {
                let half = spare.min(height);
                let rounding = Value::from(self.rng.below(rows as u64 + 1));
                let step = self.rng.uniform(Interval::new(0, 4 * half.max(0)));
                allowed.nearest(allowed.hi - half + (step + rounding) / (rows + 1))
            }
        };
        Ok(Some(Interval::point(direction * value)))
    }

    /// Returns the total that adds up `var` over just the rows that are sorted, if there is one.
    /// Distinct values with a sum count as sorted too, since they are drawn in order and shuffled.
    pub(super) fn sum_along_order(&self, var: VarId) -> Option<usize> {
        let (model, own) = (self.model, &self.model.vars[var]);
        let order = &model.arrangements[own.hints.arrangement?];
        let scope = &model.scopes[own.scope];
        let can_shuffle = scope.vars.len() == 1
            && scope.children.is_empty()
            && scope.parent == order.per
            && own.hints.varying.is_empty()
            && own.hints.rule_uses.is_empty()
            && own.hints.built_by.is_none();
        let is_sorted = order.vars.len() == 1 && (order.direction.is_some() || can_shuffle);
        let is_plain = own.is_number() && own.branch_mask.is_none();
        own.hints.totals.iter().copied().find(|&index| {
            let total = &model.totals[index];
            let has_same_rows = model.vars[total.var].scope == order.per;
            is_sorted && is_plain && has_same_rows && total.term == Expr::Var(var)
        })
    }

    /// Shuffles distinct values that were drawn in order only for the sake of their sum.
    fn shuffle_summed(&mut self, var: VarId) {
        let (model, own) = (self.model, &self.model.vars[var]);
        let is_ordered = |index: usize| model.arrangements[index].direction.is_some();
        if self.sum_along_order(var).is_none() || own.hints.arrangement.is_some_and(is_ordered) {
            return;
        }
        let rows = self.draft.cursor().run(own.scope);
        let column = &mut self.draft.data.columns[var];
        let mut values: Vec<_> = rows.clone().filter_map(|row| column.get(row)).collect();
        match self.style.value_styles[var] {
            ValueStyle::Ascending => {}
            ValueStyle::Descending => values.reverse(),
            _ => self.rng.shuffle(&mut values),
        }
        rows.zip(values)
            .for_each(|(row, value)| column.set(row, value));
    }

    /// Sorts the rows of a finished loop, since strings and tuples are drawn in any order.
    pub fn sort_rows(&mut self, id: ScopeId) {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        if let [var] = scope.vars[..] {
            self.shuffle_summed(var);
        }
        let unsorted = |a: &&Arrangement| {
            let first = &model.vars[a.vars[0]];
            a.scope == id
                && a.direction.is_some()
                && (a.vars.len() > 1 || first.is_text() || first.hints.built_by.is_some())
        };
        let Some(arrangement) = model
            .arrangements
            .iter()
            .find(unsorted)
            .filter(|_| scope.children.is_empty())
        else {
            return;
        };
        let (rows, data) = (self.draft.cursor().run(id), &mut self.draft.data);
        let mut order: Vec<_> = rows.clone().collect();
        let key = |row| {
            arrangement
                .vars
                .iter()
                .map(move |&var| (var, row))
                .map(|cell| sort_key(data, cell))
        };
        order.sort_by(|&a, &b| key(a).cmp(key(b)));
        for &var in &scope.vars {
            let mut sorted = Column::default();
            order
                .iter()
                .for_each(|&row| sorted.push_from(&data.columns[var], row));
            data.columns[var].truncate(rows.start);
            (0..rows.len()).for_each(|row| data.columns[var].push_from(&sorted, row));
        }
    }
}
