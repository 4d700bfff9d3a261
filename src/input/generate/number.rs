//! Draws one number in the wanted style, or a whole array of unrelated ones.

use std::ops::Range;

use super::style::{Pick, mixed};
use super::{Generator, Step};
use crate::input::dice::Dice;
use crate::input::expr::Value;
use crate::input::interval::Interval;
use crate::input::model::VarId;

/// After this many failures the style is given up for plain random draws.
pub const FREE_SLACK: u32 = 8;

impl Generator<'_> {
    /// An allowed value, or length, for the next cell of `var`.
    pub(super) fn number(&mut self, var: VarId) -> Step<Value> {
        self.number_by(var, Interval::ALL, Self::wanted)
    }

    /// The same, within `bounds` and as near as possible to what `want` asks for.
    pub(super) fn number_by(
        &mut self,
        var: VarId,
        bounds: Interval,
        want: impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Step<Value> {
        if self.model.vars[var].guide.totals.is_empty() {
            return self.attempt(var, bounds, &want);
        }
        let mut outcome = Ok(0);
        for fair in [true, false] {
            outcome = self
                .demand_shares(var, fair)
                .and_then(|()| self.attempt(var, bounds, &want));
            self.draft.demands.clear();
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn attempt(
        &mut self,
        var: VarId,
        bounds: Interval,
        want: &impl Fn(&mut Self, VarId, Interval) -> Value,
    ) -> Step<Value> {
        const REDRAWS: usize = 4;
        /// A search that finds nothing takes as long as drawing many values does.
        const SEARCH_COST: usize = 8;
        let domain = self.draft.domain(var)?.prefer(bounds);
        let keep_wish =
            self.slack < 2 * FREE_SLACK || (self.model.vars[var].sizing && !self.rng.one_in(4));
        let wished = if keep_wish {
            domain.prefer(self.wishes[var])
        } else {
            domain
        };
        let value = match self.slack {
            0 => want(self, var, wished),
            1..FREE_SLACK => {
                let (value, reach) = (
                    wished.nearest(want(self, var, wished)),
                    1 << (self.slack - 1),
                );
                self.rng
                    .uniform(Interval::new(value - reach, value + reach).meet(domain))
            }
            _ if self.model.vars[var].sizing => {
                self.rng.log_uniform(Interval::new(domain.lo, wished.hi))
            }
            _ => mixed(wished, self.previous, self.rng),
        };
        let mut outcome = self.draft.snap(var, domain, value);
        for _ in 0..REDRAWS {
            if outcome.is_err() {
                self.waste(SEARCH_COST);
                outcome = self
                    .draft
                    .snap(var, domain, mixed(wished, self.previous, self.rng));
            }
        }
        outcome
    }

    /// What the style asks for in the current row. It may lie outside `range`.
    pub(super) fn wanted(&mut self, var: VarId, range: Interval) -> Value {
        let position = |this: &Self| {
            let (place, scope) = (this.draft.place(), this.model.vars[var].scope);
            let run = place.run(scope);
            (
                (place.row(scope) - run.start) as Value,
                run.len().max(1) as Value,
            )
        };
        match self.style.picks[var] {
            Pick::At(landmark, step) => landmark.locate(range, self.previous) + Value::from(step),
            Pick::Uniform => self.rng.uniform(range),
            Pick::Log => self.rng.log_uniform(range),
            Pick::Mixed => mixed(range, self.previous, self.rng),
            pick @ (Pick::Equal | Pick::Few) => {
                self.salts.resize(self.model.vars.len(), 0);
                if position(self).0 == 0 {
                    self.salts[var] = self.rng.word();
                }
                let turn = if pick == Pick::Few {
                    21 * self.rng.below(3) as u32
                } else {
                    0
                };
                let fraction = Value::from(self.salts[var].rotate_left(turn) >> 32);
                range.lo + scaled(range.width(), fraction, 1 << 32)
            }
            Pick::Alternating if position(self).0 % 2 == 0 => range.lo,
            Pick::Alternating => range.hi,
            pick @ (Pick::Ascending | Pick::Descending) => {
                let (row, rows) = position(self);
                let slot = if pick == Pick::Ascending {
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

    /// Whether the column of `id` can be filled for the whole run of its loop without any checks.
    pub(super) fn is_bulk(&mut self, id: VarId) -> bool {
        let var = &self.model.vars[id];
        let counted = self
            .model
            .totals
            .iter()
            .any(|total| total.scope == var.scope);
        let unhindered = var.guide.is_steady() && var.guide.arrangement.is_none() && !counted;
        unhindered
            && var
                .guide
                .edge
                .is_none_or(|(graph, _)| self.admits_all_labels(id, graph))
    }

    pub(super) fn bulk(&mut self, var: VarId, rows: Range<usize>) -> Step {
        let domain = self.draft.steady_range(var)?;
        let range = domain.prefer(self.wishes[var]);
        self.drawn += rows.len();
        if let Some((graph, end)) = self.model.vars[var].guide.edge {
            self.copy_edge_ends(graph, end);
        } else if self.style.picks[var] == Pick::Uniform {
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

/// `width * part / whole`, rounded down, for a `whole` of at most 2^32.
fn scaled(width: Value, part: Value, whole: Value) -> Value {
    match u64::try_from(width.saturating_mul(part)) {
        Ok(product) => (product / whole as u64).into(),
        Err(_) => width / whole * part + width % whole * part / whole,
    }
}
