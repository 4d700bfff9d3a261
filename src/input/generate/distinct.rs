//! Distinct and sorted sequences, built directly rather than found by trial.

use super::generator::{Generator, Step};
use super::sampler::{DistinctSampler, axes_over};
use super::style::ValueStyle;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::data::sort_key;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::Arrangement;

impl Generator<'_> {
    /// Prepares the arrangements whose first row is the current row of `scope`.
    pub(super) fn start_arrangements(&mut self, scope: ScopeId) -> Step {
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
            let numbers = members.all(|var| var.is_number() && var.hints.edge.is_none());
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

    fn sample_tuples(&mut self, index: usize, rows: usize) -> Step {
        let Arrangement {
            vars, per, scope, ..
        } = &self.model.arrangements[index];
        let whole = vars
            .iter()
            .map(|&var| self.draft.invariant_range(var))
            .collect::<Step<Vec<_>>>()?;
        let safe = vars
            .iter()
            .map(|&var| &self.model.vars[var].hints)
            .all(|hints| {
                let fixed = |expr| {
                    self.model
                        .scope_of(expr)
                        .is_some_and(|needed| self.model.encloses(needed, *per))
                };
                hints.is_invariant() && hints.invariant.iter().all(|limit| fixed(&limit.expr))
            });
        let (mut axes, mut space) = axes_over(&whole);
        if space < rows as u64
            || (!safe && (space > 4 * rows as u64 + 16 || self.model.scopes[*scope].parent != *per))
        {
            return Ok(());
        }
        let value_style = self.style.value_styles[vars[0]];
        let mut tuples: Vec<_> = if safe {
            let windows: Vec<_> = vars
                .iter()
                .zip(whole)
                .map(|(&var, all)| self.window(var, all, rows))
                .collect();
            (axes, space) = Some(axes_over(&windows))
                .filter(|(_, space)| *space >= rows as u64)
                .unwrap_or((axes, space));
            let mut tuples = if space == rows as u64 {
                (0..space).collect()
            } else {
                self.rng.sample(rows, space)
            };
            if matches!(value_style, ValueStyle::At(..) | ValueStyle::Alternating) && rows > 1 {
                (tuples[0], tuples[rows - 1]) = (0, space - 1);
            }
            tuples
        } else {
            (0..space).collect()
        };
        match value_style {
            ValueStyle::Ascending if safe => {}
            ValueStyle::Descending if safe => tuples.reverse(),
            ValueStyle::Alternating if safe => {
                tuples = (0..rows)
                    .map(|i| tuples[if i % 2 == 0 { i / 2 } else { rows - 1 - i / 2 }])
                    .collect();
            }
            _ => self.rng.shuffle(&mut tuples),
        }
        self.samplers[index] = DistinctSampler {
            rows,
            tuples,
            axes,
            safe,
            ..std::mem::take(&mut self.samplers[index])
        };
        Ok(())
    }

    /// The part of `whole` that the style draws `rows` distinct values from.
    fn window(&mut self, var: VarId, whole: Interval, rows: usize) -> Interval {
        let (target, rows) = (whole.prefer(self.target_ranges[var]), rows as Value);
        let (start, width) = match self.style.value_styles[var] {
            ValueStyle::At(special, _) => (special.locate(target, 0), rows),
            ValueStyle::Equal | ValueStyle::Few => (self.rng.uniform(target), rows),
            ValueStyle::Log => (target.nearest(0), 2 * rows),
            _ => (target.lo, target.width().max(rows)),
        };
        let start = start.min(whole.hi - width + 1).max(whole.lo);
        Interval::new(start, start + width - 1).intersect(whole)
    }

    /// The next value of a member of an arrangement.
    pub(super) fn arranged(&mut self, var: VarId, index: usize) -> Step<Value> {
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

    /// A value that makes the row's tuple differ from all earlier ones.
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
    pub(super) fn record_tuple(&mut self, index: usize) -> bool {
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

    /// After a failed row, offers it another card. Returns whether one was thrown away for good.
    pub(super) fn reject_tuples(&mut self, scope: ScopeId) -> bool {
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
            // A tuple that fails rules about nothing but itself would fail in any other row too.
            let own = |expr: &Expr| {
                let mut others = expr
                    .vars()
                    .into_iter()
                    .filter(|var| !arrangement.vars.contains(var));
                !expr.is_positional() && others.all(|var| self.model.vars[var].scope != scope)
            };
            let fails_in_any_row = arrangement
                .vars
                .iter()
                .map(|&var| &self.model.vars[var].hints)
                .all(|hints| {
                    hints.totals.is_empty()
                        && hints.varying.iter().all(|limit| own(&limit.expr))
                        && hints
                            .rule_uses
                            .iter()
                            .all(|rule_use| own(&self.model.rules[rule_use.rule].expr))
                });
            if fails_in_any_row && sampler.tuples.len() > sampler.rows {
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
