//! Draws the numbers of a chain, such as `r[i-1] < l[i]`, so that they spread over their range.

use super::generator::Generator;
use super::style::ValueStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Chain, Trend};

impl<'a> Generator<'a> {
    pub(super) fn chain_of(&self, var: VarId) -> Option<&'a Chain> {
        (self.model.chains.iter()).find(|chain| chain.vars.contains(&var))
    }

    pub(super) fn trend_of(&self, var: VarId) -> Option<&'a Trend> {
        (self.chain_of(var)?.trends.iter()).find(|trend| trend.var == var)
    }

    /// Returns a value that takes about its fair part of the room that the trend has left.
    pub(super) fn paced(&mut self, trend: &Trend, range: Interval) -> Value {
        let (var, style) = (trend.var, self.style.value_styles[trend.var]);
        let (cursor, scope) = (self.draft.cursor(), self.model.vars[var].scope);
        let (row, run) = (cursor.row(scope), cursor.run(scope));
        if matches!(style, ValueStyle::At(..)) {
            return self.wanted(var, range);
        }
        let direction = if trend.leader == var {
            trend.direction
        } else {
            1
        };
        let ahead = along(range, direction);
        let (mean, must_arrive) = self.fair_step(trend, ahead);
        let longest = ahead.hi - ahead.lo;
        let steps = match 2 * mean - longest {
            least @ 1.. if must_arrive => Interval::new(least.min(longest), longest),
            _ => Interval::new(0, longest.min(2 * mean)),
        };
        let step = match style {
            ValueStyle::Equal => mean,
            ValueStyle::Alternating if row % 2 == 0 => steps.lo,
            ValueStyle::Alternating => steps.hi,
            ValueStyle::Few if !self.rng.one_in(run.len() as u64 / 3 + 1) => steps.lo,
            ValueStyle::Few => self.rng.uniform(Interval::new(steps.lo, longest)),
            ValueStyle::Log => self.rng.log_uniform(steps),
            _ => self.rng.uniform(steps),
        };
        direction * (ahead.lo + step)
    }

    /// Returns the mean of the steps that would just use up the room, rounded at random, and
    /// whether the last row has to get there. `ahead` is the range of the next value.
    fn fair_step(&mut self, trend: &Trend, ahead: Interval) -> (Value, bool) {
        let (model, cursor, leader) = (self.model, self.draft.cursor(), trend.leader);
        let scope = model.vars[leader].scope;
        let (row, run, outer) = (
            cursor.row(scope),
            cursor.run(scope),
            model.scopes[scope].parent,
        );
        let corridor = |row| {
            let range = self.draft.corridor((leader, row));
            let range = range.unwrap_or(model.vars[leader].range);
            along(range, trend.direction)
        };
        let latest = (run.start..=row).rev().take(2);
        let position = match latest
            .filter_map(|row| cursor.data.get((leader, row)))
            .next()
        {
            _ if leader == trend.var => ahead.lo,
            Some(value) => value * trend.direction,
            None => corridor(row).lo,
        };
        let target = along(self.target_ranges[leader], trend.direction);
        let end = if trend.meets_another {
            ahead.hi
        } else {
            corridor(row).prefer(target).hi
        };
        let room = end - position;
        let lines_left = match trend.column_gap {
            Some(_) => cursor.run(outer).end - cursor.row(outer),
            None => 0,
        };
        let must_arrive = corridor(run.end - 1).width() == 1;
        let parts = trend.steps * (run.end - row) as Value + lines_left as Value;
        let parts = (parts + Value::from(!must_arrive)).max(1);
        let rounding = Value::from(self.rng.below(parts as u64));
        ((room.max(0) + rounding) / parts, must_arrive)
    }

    /// Under rules such as `abs(x[i] - x[i-1]) == d`, only the ends of the domain and the value
    /// above can be right. Returns one of those if rows keep failing, as they do under such rules.
    pub(super) fn corner(&mut self, chain: &Chain, var: VarId, domain: Interval) -> Option<Value> {
        const FEW: usize = 16;
        let ((_, row), notes) = (self.draft.cell(var), &mut self.notes[var]);
        let is_retry = self.retries > 0 && self.wasted > 0;
        notes.redrawn += usize::from(is_retry);
        notes.is_tight |= notes.redrawn > FEW.max(row / 3);
        let above = domain.nearest(self.draft.data.get((var, row.checked_sub(1)?))?);
        if !notes.is_tight && (!is_retry || self.rng.one_in(2)) {
            return (chain.has_repeats && self.rng.one_in(2)).then_some(above);
        }
        let free = self.rng.uniform(domain);
        let last = if self.retries > 1 { free } else { above };
        Some(self.rng.one_of(&[domain.lo, domain.hi, above, last]))
    }
}

/// Mirrors `range` if the direction is downwards, so that what lies ahead is always greater.
pub fn along(range: Interval, direction: Value) -> Interval {
    if direction < 0 {
        range.negated()
    } else {
        range
    }
}
