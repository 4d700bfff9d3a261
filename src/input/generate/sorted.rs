//! Generates sorted sequences, either value by value or by sorting finished rows.

use super::generator::{Generator, Step};
use super::style::{SpecialValue, ValueStyle};
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::data::{Column, sort_key};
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
        let turned = move |range: Interval| {
            if direction < 0 {
                range.negated()
            } else {
                range
            }
        };
        let whole = turned(self.draft.invariant_range(var)?);
        let from = last.map_or(whole.lo, |last| last * direction + gap);
        let bounds = turned(Interval::new(from, whole.hi - reserved));
        let value = self.number_by(var, bounds, |this, var, range| {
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

    /// Sorts the rows of a finished loop, since strings and tuples are drawn in any order.
    pub(super) fn sort_rows(&mut self, id: ScopeId) {
        let (model, scope) = (self.model, &self.model.scopes[id]);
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
