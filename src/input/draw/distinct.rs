//! Generates distinct values and tuples directly, since drawing until they differ fails when few
//! are left.

use super::generator::{Generator, Step};
use super::sampler::{DistinctSampler, axes_over};
use super::style::ValueStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::data::sort_key;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Arrangement, Model};

impl Generator<'_> {
    /// Returns the next value of `var` as if no word built it.
    pub fn ordinary_number(&mut self, var: VarId) -> Step<Value> {
        match self.model.vars[var].hints.arrangement {
            Some(arrangement) => self.arranged(var, arrangement),
            None => self.number(var),
        }
    }

    /// Prepares the arrangements whose first row is the current row of `scope`.
    pub fn start_arrangements(&mut self, scope: ScopeId) -> Step {
        for (index, arrangement) in self
            .model
            .arrangements
            .iter()
            .enumerate()
            .filter(|(_, a)| a.scope == scope)
        {
            let cursor = self.draft.cursor();
            let first_row = cursor
                .data
                .rows_under(
                    self.model,
                    arrangement.per,
                    cursor.row(arrangement.per),
                    scope,
                )
                .start;
            if first_row != cursor.row(scope) {
                continue;
            }
            self.samplers[index] = DistinctSampler {
                first_row,
                ..DistinctSampler::default()
            };
            let mut members = arrangement.vars.iter().map(|&var| &self.model.vars[var]);
            let numbers = members.all(|var| var.is_number() && var.hints.built_by.is_none());
            let ordered = arrangement.direction.is_some() && arrangement.vars.len() == 1;
            if let Some(later) = self.remaining(arrangement.per, scope).range.single()
                && arrangement.distinct
                && numbers
                && !ordered
            {
                self.sample_tuples(index, later as usize + 1)?;
            }
        }
        Ok(())
    }

    /// Chooses the distinct tuples of all `rows` in advance. It leaves the sampler empty if there
    /// are too few tuples, or if other rules may reject some and there are too many to list them
    /// all.
    fn sample_tuples(&mut self, index: usize, rows: usize) -> Step {
        let arrangement = &self.model.arrangements[index];
        let vars = &arrangement.vars;
        let ranges = vars
            .iter()
            .map(|&var| self.draft.invariant_range(var))
            .collect::<Step<Vec<_>>>()?;
        let safe = vars
            .iter()
            .all(|&var| self.has_fixed_range(var, arrangement.per));
        let (mut axes, mut space) = axes_over(&ranges);
        let is_one_loop = self.model.scopes[arrangement.scope].parent == arrangement.per;
        let can_list_all = is_one_loop && space <= 4 * rows as u64 + 16;
        if space < rows as u64 || !(safe || can_list_all) {
            return Ok(());
        }
        let tuples = if safe {
            let windows: Vec<_> = vars
                .iter()
                .zip(ranges)
                .map(|(&var, range)| self.window(var, range, rows))
                .collect();
            let (window_axes, window_space) = axes_over(&windows);
            if window_space >= rows as u64 {
                (axes, space) = (window_axes, window_space);
            }
            self.tuples_in_style(self.style.value_styles[vars[0]], rows, space)
        } else {
            let mut all: Vec<_> = (0..space).collect();
            self.rng.shuffle(&mut all);
            all
        };
        self.samplers[index] = DistinctSampler {
            rows,
            tuples,
            axes,
            safe,
            ..std::mem::take(&mut self.samplers[index])
        };
        Ok(())
    }

    /// Tells whether one range is all that restricts `var` throughout a row of `per`.
    fn has_fixed_range(&self, var: VarId, per: ScopeId) -> bool {
        let hints = &self.model.vars[var].hints;
        let is_fixed = |expr| {
            self.model
                .scope_of(expr)
                .is_some_and(|needed| self.model.encloses(needed, per))
        };
        hints.is_invariant() && hints.invariant.iter().all(|limit| is_fixed(&limit.expr))
    }

    /// Draws `rows` different tuple numbers below `space`, in the order that `style` asks for.
    fn tuples_in_style(&mut self, style: ValueStyle, rows: usize, space: u64) -> Vec<u64> {
        let mut tuples: Vec<_> = if space == rows as u64 {
            (0..space).collect()
        } else {
            self.rng.sample(rows, space)
        };
        let wants_extremes = matches!(style, ValueStyle::At(..) | ValueStyle::Alternating);
        if wants_extremes && rows > 1 {
            (tuples[0], tuples[rows - 1]) = (0, space - 1);
        }
        match style {
            ValueStyle::Ascending => {}
            ValueStyle::Descending => tuples.reverse(),
            ValueStyle::Alternating => {
                let from_either_end = |i| if i % 2 == 0 { i / 2 } else { rows - 1 - i / 2 };
                tuples = (0..rows).map(|i| tuples[from_either_end(i)]).collect();
            }
            _ => self.rng.shuffle(&mut tuples),
        }
        tuples
    }

    /// Returns the part of `whole` that the style draws `rows` distinct values from.
    fn window(&mut self, var: VarId, whole: Interval, rows: usize) -> Interval {
        let (target, rows) = (whole.prefer(self.target_ranges[var]), rows as Value);
        let (start, width) = match self.style.value_styles[var] {
            ValueStyle::At(special, _) => (special.locate(target, 0), rows),
            ValueStyle::Equal | ValueStyle::Few | ValueStyle::Close(_) => {
                (self.rng.uniform(target), rows)
            }
            ValueStyle::Log => (target.nearest(0), 2 * rows),
            _ => (target.lo, target.width().max(rows)),
        };
        let start = start.min(whole.hi - width + 1).max(whole.lo);
        Interval::new(start, start + width - 1).intersect(whole)
    }

    /// Returns the next value of a member of an arrangement.
    fn arranged(&mut self, var: VarId, index: usize) -> Step<Value> {
        if self.sum_along_order(var).is_some() {
            let direction = self.model.arrangements[index].direction;
            return self.monotone(var, index, direction.unwrap_or(1));
        }
        let (arrangement, sampler) = (&self.model.arrangements[index], &self.samplers[index]);
        let (_, row) = self.draft.cell(var);
        if let Some(&tuple) = sampler.tuples.get(row - sampler.first_row) {
            let value = match sampler.axes[..] {
                [only] => only.first + Value::from(tuple) * only.step,
                _ => {
                    let axis =
                        sampler.axes[arrangement.vars.iter().position(|&v| v == var).unwrap_or(0)];
                    axis.first + Value::from(tuple / axis.stride % axis.len) * axis.step
                }
            };
            if sampler.safe {
                return Ok(value);
            }
            let found = self.number_by(var, Interval::point(value), |_, _, _| value);
            return found.and_then(|found| {
                if found == value {
                    Ok(value)
                } else {
                    Err(arrangement.origin)
                }
            });
        }
        match arrangement.direction {
            Some(direction) if arrangement.vars.len() == 1 => self.monotone(var, index, direction),
            _ if arrangement.distinct => self.unused(var, index),
            _ => self.number(var),
        }
    }

    /// Returns a value that makes the row's tuple differ from all earlier ones.
    fn unused(&mut self, var: VarId, index: usize) -> Step<Value> {
        const REDRAWS: usize = 4;
        let opening = self.samplers[index].seen.is_empty();
        let mut value = self.number_by(var, Interval::ALL, |this, var, range| {
            match this.style.value_styles[var] {
                _ if opening => this.wanted(var, range),
                _ => this.rng.uniform(range),
            }
        })?;
        let domain = self.draft.domain(var)?;
        let scan = domain
            .width()
            .min(self.samplers[index].seen.len() as Value + 64) as usize;
        for attempt in 0..REDRAWS + scan {
            if attempt == 0 || self.draft.check_allowed(var, value).is_ok() {
                self.draft.data.columns[var].push(value);
                let fresh = self.record_tuple(index);
                let (_, row) = self.draft.cell(var);
                self.draft.data.columns[var].truncate(row);
                if fresh {
                    return Ok(value);
                }
            }
            let scan_position = &mut self.samplers[index].scan_position;
            *scan_position = if domain.contains(*scan_position + 1) {
                *scan_position + 1
            } else {
                domain.lo
            };
            value = if attempt < REDRAWS {
                self.rng.uniform(domain)
            } else {
                *scan_position
            };
            self.waste(1);
        }
        Err(self.model.arrangements[index].origin)
    }

    /// Records the current tuple. It is `false` if the tuple is complete and was seen before.
    pub fn record_tuple(&mut self, index: usize) -> bool {
        let mut fingerprint = 0xcbf2_9ce4_8422_2325u64;
        let mut mix = |word: u64| {
            fingerprint = (fingerprint ^ word)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29)
        };
        let mut row = 0;
        for &var in &self.model.arrangements[index].vars {
            (_, row) = self.draft.cell(var);
            let Some((text, value)) = sort_key(&self.draft.data, (var, row)) else {
                return true;
            };
            [value as u64, (value >> 64) as u64]
                .into_iter()
                .for_each(&mut mix);
            text.unwrap_or_default().iter().for_each(|&c| mix(c.into()));
        }
        let sampler = &mut self.samplers[index];
        let fresh = sampler.seen.insert(fingerprint);
        sampler.recorded = if fresh {
            Some((row, fingerprint))
        } else {
            sampler.recorded
        };
        fresh
    }

    /// Gives a row that has failed another tuple. Returns whether a tuple was discarded for good.
    pub fn reject_tuples(&mut self, scope: ScopeId) -> bool {
        let (row, mut discarded) = (self.draft.rows[scope] as usize, false);
        for (arrangement, sampler) in self.model.arrangements.iter().zip(&mut self.samplers) {
            if arrangement.scope != scope {
                continue;
            }
            if let Some((_, fingerprint)) =
                sampler.recorded.take().filter(|&(owner, _)| owner == row)
            {
                sampler.seen.remove(&fingerprint);
            }
            let at = row - sampler.first_row;
            if at >= sampler.tuples.len() {
                continue;
            }
            let has_spare_tuples = sampler.tuples.len() > sampler.rows;
            if has_spare_tuples && fails_in_any_row(self.model, arrangement) {
                sampler.tuples.swap_remove(at);
                discarded = true;
            } else {
                let other = at + self.rng.index(sampler.tuples.len() - at);
                sampler.tuples.swap(at, other);
            }
        }
        discarded
    }
}

/// Tells whether a tuple that fails in one row would fail in all, because its rules mention neither
/// its position nor the other values of the row.
fn fails_in_any_row(model: &Model, arrangement: &Arrangement) -> bool {
    let is_other_in_row = |var: &VarId| {
        !arrangement.vars.contains(var) && model.vars[*var].scope == arrangement.scope
    };
    let ignores_row =
        |expr: &Expr| !expr.is_positional() && !expr.vars().iter().any(is_other_in_row);
    arrangement.vars.iter().all(|&var| {
        let hints = &model.vars[var].hints;
        let mut rules = hints
            .rule_uses
            .iter()
            .map(|rule_use| &model.rules[rule_use.rule]);
        hints.totals.is_empty()
            && hints.varying.iter().all(|limit| ignores_row(&limit.expr))
            && rules.all(|rule| ignores_row(&rule.expr))
    })
}
