//! Draws one number in the wanted style, or a whole array of unrelated ones.

use std::ops::Range;

use super::cells::is_coordinate;
use super::generator::{Generator, Step, WASTE};
use super::style::{ValueStyle, mixed};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::VarKind;

/// After this many failures the style is given up for plain random draws.
pub const STYLED_RETRIES: u32 = 8;
/// However large an attempt is, it ends once it has thrown away this many values.
const MOST_WASTE: usize = 30 * WASTE;

impl Generator<'_> {
    /// Returns an allowed value, or length, for the next cell of `var`.
    pub(super) fn number(&mut self, var: VarId) -> Step<Value> {
        if let Some(trend) = self.trend_of(var) {
            return self.number_by(var, Interval::ALL, |this, _, range| {
                this.paced(trend, range)
            });
        }
        let bounds = match self.model.vars[var].kind {
            VarKind::Choice if !self.model.totals.is_empty() => self.branch_bounds(var)?,
            _ => Interval::ALL,
        };
        self.number_by(var, bounds, Self::wanted)
    }

    /// Draws an allowed value for the next cell of `var`, within `bounds` and as near as possible
    /// to what `want` asks for.
    pub fn number_by(
        &mut self,
        var: VarId,
        bounds: Interval,
        want: impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Step<Value> {
        if self.model.vars[var].hints.totals.is_empty() {
            return self.attempt(var, bounds, &want);
        }
        let mut outcome = Ok(0);
        for fair in [true, false] {
            outcome = self
                .require_shares(var, fair)
                .and_then(|()| self.attempt(var, bounds, &want));
            self.draft.requirements.clear();
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// Draws a value if the attempt can still afford it, and charges it for a search that fails.
    fn attempt(
        &mut self,
        var: VarId,
        bounds: Interval,
        want: &impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Step<Value> {
        if self.wasted > MOST_WASTE {
            // This outweighs all that was kept, which stops the retries of every open row.
            self.waste(MOST_WASTE);
            return Err(self.last_failure);
        }
        let (work, outcome) = (self.draft.work(), self.draw(var, bounds, want));
        if let Err(origin) = outcome {
            self.last_failure = origin;
            self.waste(self.draft.work() - work);
        }
        outcome
    }

    /// Draws a value in the style, and moves it to the nearest allowed one.
    fn draw(
        &mut self,
        var: VarId,
        bounds: Interval,
        want: &impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Step<Value> {
        const REDRAWS: usize = 4;
        let chain = self.chain_of(var);
        if let Some(chain) = chain {
            self.draft.look_ahead(chain)?;
        }
        let domain = self.draft.domain(var)?.prefer(bounds);
        let keep_target = self.retries < 2 * STYLED_RETRIES
            || (self.model.vars[var].sizing && !self.rng.one_in(4));
        let target = if keep_target {
            domain.prefer(self.target_ranges[var])
        } else {
            domain
        };
        let mut value = self.strayed(var, domain, target, want);
        let mut allowed = None;
        if let Some(chain) = chain.filter(|_| self.trend_of(var).is_none()) {
            // Always moving to the nearest allowed value would make a walk drift one way.
            for _ in 0..REDRAWS {
                value = domain.nearest(self.corner(chain, var, domain).unwrap_or(value));
                if self.draft.check_allowed(var, value).is_ok() {
                    allowed = Some(value);
                    break;
                }
                value = self.strayed(var, domain, target, want);
            }
        }
        let mut outcome = match allowed {
            Some(value) => Ok(value),
            None => self.draft.nearest_allowed(var, domain, value),
        };
        for _ in 0..REDRAWS {
            if outcome.is_err() {
                let value = mixed(target, self.previous, self.rng);
                outcome = self.draft.nearest_allowed(var, domain, value);
            }
        }
        match outcome {
            Ok(value) if is_coordinate(self.model, var) => self.coordinate(var, domain, value),
            _ => outcome,
        }
    }

    /// Returns what `want` asks for. Each retry strays further from that.
    fn strayed(
        &mut self,
        var: VarId,
        domain: Interval,
        target: Interval,
        want: &impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Value {
        // One wild value of a trend would use up the room of all the later rows.
        let retries = match self.trend_of(var) {
            Some(_) if self.retries < 4 * STYLED_RETRIES => self.retries.min(STYLED_RETRIES - 1),
            _ => self.retries,
        };
        match retries {
            0 => want(self, var, target),
            1..STYLED_RETRIES => {
                let (value, reach) = (target.nearest(want(self, var, target)), 1 << (retries - 1));
                self.rng
                    .uniform(Interval::new(value - reach, value + reach).intersect(domain))
            }
            _ if self.model.vars[var].sizing => {
                self.rng.log_uniform(Interval::new(domain.lo, target.hi))
            }
            _ => mixed(target, self.previous, self.rng),
        }
    }

    /// Returns what the style asks for in the current row. It may lie outside `range`.
    pub fn wanted(&mut self, var: VarId, range: Interval) -> Value {
        let position = |this: &Self| {
            let (cursor, scope) = (this.draft.cursor(), this.model.vars[var].scope);
            let run = cursor.run(scope);
            (
                (cursor.row(scope) - run.start) as Value,
                run.len().max(1) as Value,
            )
        };
        match self.style.value_styles[var] {
            ValueStyle::At(special, step) => {
                special.locate(range, self.previous) + Value::from(step)
            }
            ValueStyle::Uniform => self.rng.uniform(range),
            ValueStyle::Log => self.rng.log_uniform(range),
            ValueStyle::Mixed => mixed(range, self.previous, self.rng),
            value_style @ (ValueStyle::Equal | ValueStyle::Few) => {
                let seed = self.seed_of_run(var, position(self).0);
                let turn = if value_style == ValueStyle::Few {
                    21 * self.rng.below(3) as u32
                } else {
                    0
                };
                let fraction = Value::from(seed.rotate_left(turn) >> 32);
                range.lo + scaled(range.width(), fraction, 1 << 32)
            }
            ValueStyle::Close(width) => {
                let seed = self.seed_of_run(var, position(self).0);
                let width = range.width().min(width.into());
                let starts = Interval::new(range.lo, range.hi - width + 1);
                let start = match seed % 6 {
                    0 => starts.lo,
                    1 => starts.hi,
                    2 => starts.nearest(-width / 2),
                    _ => starts.lo + scaled(starts.width(), (seed >> 32).into(), 1 << 32),
                };
                self.rng.uniform(Interval::new(start, start + width - 1))
            }
            ValueStyle::Scaled(reach) => {
                let step = (range.hi.max(-range.lo) / Value::from(reach)).max(1);
                let (first, last) = (-(-range.lo).div_euclid(step), range.hi.div_euclid(step));
                step * self.rng.uniform(Interval::new(first.min(last), last))
            }
            ValueStyle::Alternating if position(self).0 % 2 == 0 => range.lo,
            ValueStyle::Alternating => range.hi,
            value_style @ (ValueStyle::Ascending | ValueStyle::Descending) => {
                let (row, rows) = position(self);
                let slot = if value_style == ValueStyle::Ascending {
                    row
                } else {
                    rows - 1 - row
                };
                let [from, to] =
                    [slot, slot + 1].map(|edge| range.lo + scaled(range.width(), edge, rows));
                self.rng.uniform(Interval::new(from, from.max(to - 1)))
            }
        }
    }

    /// Returns a seed that `var` keeps throughout a run of its loop, of which this is `row`.
    fn seed_of_run(&mut self, var: VarId, row: Value) -> u64 {
        self.repeat_seeds.resize(self.model.vars.len(), 0);
        // The first row may have taken a branch without `var`.
        if row == 0 || self.repeat_seeds[var] == 0 {
            self.repeat_seeds[var] = self.rng.word();
        }
        self.repeat_seeds[var]
    }

    /// Tells whether the column of `id` can be filled for the whole run of its loop without any
    /// checks.
    pub fn is_bulk(&self, id: VarId) -> bool {
        let var = &self.model.vars[id];
        let counted = self
            .model
            .totals
            .iter()
            .any(|total| total.scope == var.scope);
        var.hints.is_invariant() && var.hints.arrangement.is_none() && !counted
    }

    /// Fills the column of `var` for a whole run of its loop. `is_bulk` must have allowed it.
    pub fn bulk(&mut self, var: VarId, rows: Range<usize>) -> Step {
        let domain = self.draft.invariant_range(var)?;
        let range = domain.prefer(self.target_ranges[var]);
        self.drawn += rows.len();
        if self.style.value_styles[var] == ValueStyle::Uniform {
            let column = &mut self.draft.data.columns[var];
            rows.for_each(|_| column.push(self.rng.uniform(range)));
        } else {
            for row in rows {
                self.draft.rows[self.model.vars[var].scope] = row as u32;
                self.previous = domain.nearest(self.wanted(var, range));
                self.draft.data.columns[var].push(self.previous);
            }
        }
        Ok(())
    }
}

/// Computes `width * part / whole`, rounded down, for a `whole` of at most 2^32.
fn scaled(width: Value, part: Value, whole: Value) -> Value {
    match u64::try_from(width.saturating_mul(part)) {
        Ok(product) => (product / whole as u64).into(),
        Err(_) => width / whole * part + width % whole * part / whole,
    }
}
