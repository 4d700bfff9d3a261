//! Moves that change the numbers of a small input. They may leave it invalid.

use super::edit::{cells, fill, values};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::cut::Cut;
use crate::input::data::{Cell, Data};
use crate::input::ids::VarId;
use crate::input::model::Model;
use crate::input::shrink::rebuild;

pub struct NumberEditor<'a> {
    pub model: &'a Model,
    pub constants: &'a [Value],
    pub data: &'a mut Data,
    pub rng: &'a mut Rng,
}

impl NumberEditor<'_> {
    /// Picks a variable first, so that a long array does not crowd out a single number. The ends of
    /// an array are favoured.
    fn any_cell(&mut self) -> Option<Cell> {
        let vars = (0..self.model.vars.len()).filter(|&var| self.model.vars[var].is_number());
        let var = self.any_of(&vars.collect::<Vec<_>>())?;
        let present: Vec<Cell> = cells(self.data, var).collect();
        match self.rng.below(4) {
            0 => present.first().copied(),
            1 => present.last().copied(),
            _ => self.any_of(&present),
        }
    }

    fn any_array(&mut self) -> Option<VarId> {
        let is_array = |&var: &VarId| {
            let declared = &self.model.vars[var];
            declared.is_number() && !declared.sizing && cells(self.data, var).nth(1).is_some()
        };
        self.any_of(
            &(0..self.model.vars.len())
                .filter(is_array)
                .collect::<Vec<_>>(),
        )
    }

    fn any_of<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.rng.one_of(options))
    }

    fn any_value(&mut self) -> Option<Value> {
        let cell = self.any_cell()?;
        self.data.get(cell)
    }

    fn any_constant(&mut self) -> Option<Value> {
        self.any_of(self.constants)
    }

    /// Is usually zero, and otherwise misses by one.
    fn miss(&mut self) -> Value {
        self.rng.one_of(&[0, 0, -1, 1])
    }

    fn sign(&mut self) -> Value {
        self.rng.one_of(&[-1, 1])
    }

    /// Sets one cell to what `value` makes of it and its old value.
    fn change(
        &mut self,
        value: impl FnOnce(&mut Self, Cell, Value) -> Option<Value>,
    ) -> Option<Cell> {
        let cell @ (var, row) = self.any_cell()?;
        let new = value(self, cell, self.data.get(cell)?)?;
        self.model.vars[var].range.contains(new).then(|| {
            self.data.columns[var].set(row, new);
            cell
        })
    }

    pub fn nudge(&mut self) -> Option<Cell> {
        self.change(|editor, _, old| Some(old + editor.sign()))
    }

    pub fn jump(&mut self) -> Option<Cell> {
        self.change(|editor, (var, _), old| {
            let width = editor.model.vars[var].range.width();
            let reach = editor.rng.one_of(&[width, old.abs() + 8, 16]);
            Some(old + editor.sign() * (2 + editor.rng.magnitude(reach)))
        })
    }

    pub fn move_to_landmark(&mut self) -> Option<Cell> {
        self.change(|editor, (var, _), _| {
            let range = editor.model.vars[var].range;
            let landmarks = [range.lo, range.hi, range.hi, range.nearest(0), range.hi / 2];
            Some(editor.rng.one_of(&landmarks) + editor.rng.nudge())
        })
    }

    /// Makes a value a constant, or that far from another value or from its upper bound.
    pub fn use_constant(&mut self) -> Option<Cell> {
        self.change(|editor, (var, row), _| {
            let constant = editor.any_constant()? + editor.miss();
            Some(match editor.rng.below(5) {
                0 => editor.any_value()? + editor.sign() * constant,
                1 => editor.data.get((var, row.checked_sub(1)?))? + constant,
                2 => editor.model.vars[var].range.hi - constant,
                _ => constant,
            })
        })
    }

    pub fn copy_another(&mut self) -> Option<Cell> {
        self.change(|editor, _, _| Some(editor.any_value()? + editor.miss()))
    }

    /// Makes a value a simple expression of others, as a threshold in a solution may be.
    pub fn combine_others(&mut self) -> Option<Cell> {
        self.change(|editor, _, _| {
            let base = match editor.any_array().filter(|_| editor.rng.one_in(2)) {
                Some(array) => values(editor.data, array).into_iter().sum(),
                None => editor.any_value()?,
            };
            let other = editor.any_value()?;
            let combined = match editor.rng.below(7) {
                0 => base + other,
                1 => base - other,
                2 => base.checked_mul(other)?,
                3 => base * editor.rng.one_of(&[2, 2, 3, -1]),
                4 => base,
                _ => base.checked_add(editor.any_constant()?.checked_mul(other)?)?,
            };
            combined.checked_add(editor.miss())
        })
    }

    pub fn reorder(&mut self) -> Option<()> {
        let var = self.any_array()?;
        let mut list = values(self.data, var);
        let (a, b) = (self.rng.index(list.len()), self.rng.index(list.len()));
        match self.rng.below(4) {
            0 => list.sort_unstable(),
            1 => list.reverse(),
            _ => list.swap(a, b),
        }
        fill(self.data, var, |index| list[index]);
        Some(())
    }

    /// Draws an array anew from two or three neighbouring values, so that many are equal.
    pub fn use_few_values(&mut self) -> Option<()> {
        let var = self.any_array()?;
        let range = self.model.vars[var].range;
        let kinds = self.rng.one_of(&[2, 3, 3, 4]);
        let least = range.nearest(self.rng.one_of(&[0, 0, -1, -2]));
        let rng = &mut *self.rng;
        fill(self.data, var, |_| least + Value::from(rng.below(kinds)));
        Some(())
    }

    /// Makes the steps of an array a constant, or nearly so.
    pub fn use_constant_gaps(&mut self) -> Option<()> {
        let (var, gap) = (self.any_array()?, self.any_constant()?);
        let (range, count) = (self.model.vars[var].range, self.data.columns[var].len());
        let mut last = range.nearest(0) - 1 + Value::from(range.lo <= 0);
        let is_regular = self.rng.one_in(2);
        let mut list = Vec::new();
        while list.len() < count && range.contains(last + gap) {
            last += match self.rng.below(if is_regular { 24 } else { 6 }) {
                0 => gap + 1,
                1 => gap - 1,
                2 => 1 + self.rng.magnitude(gap - 1),
                _ => gap,
            };
            list.push(last);
        }
        list.truncate(list.len().checked_sub(self.rng.index(2))?);
        // Rows are dropped from the front, so the new values go to the back.
        let spare = count - list.len();
        let first = *list.first()?;
        fill(self.data, var, |index| {
            index.checked_sub(spare).map_or(first, |index| list[index])
        });
        let scope = &self.model.scopes[self.model.vars[var].scope];
        let size = *scope.count.vars().first()?;
        let stated = self.data.get((size, 0))?;
        self.data.columns[size].set(0, stated - spare as Value);
        Some(())
    }

    /// Multiplies or shifts every value that is no size as far as the ranges allow. That often keeps
    /// the kind of the answer, and overflows narrow integers.
    pub fn enlarge_values(&mut self) -> Option<()> {
        let is_wide = |&var: &VarId| {
            let declared = &self.model.vars[var];
            declared.is_number() && !declared.sizing && declared.range.hi >= 1000
        };
        let vars: Vec<VarId> = (0..self.model.vars.len()).filter(is_wide).collect();
        let peaks = vars.iter().filter_map(|&var| {
            let peak = values(self.data, var).into_iter().map(Value::abs).max()?;
            Some((self.model.vars[var].range.hi, peak.max(1)))
        });
        let (factor, shift) = match self.rng.one_in(3) {
            true => (1, peaks.map(|(most, peak)| most - peak).min()?),
            false => (peaks.map(|(most, peak)| most / peak).min()?, 0),
        };
        for var in vars {
            let old = values(self.data, var);
            fill(self.data, var, |index| old[index] * factor + shift);
        }
        Some(())
    }

    /// Drops one element of a loop, or adds one with new values.
    pub fn resize(&mut self) -> Option<()> {
        let is_size =
            |&var: &VarId| self.model.vars[var].sizing && self.model.vars[var].is_number();
        let var = self.any_of(
            &(0..self.model.vars.len())
                .filter(is_size)
                .collect::<Vec<_>>(),
        )?;
        let row = self.rng.index(self.data.columns[var].len());
        let size = self.data.get((var, row))?;
        if self.rng.one_in(2) {
            let at = self.rng.index(usize::try_from(size).ok()?);
            let cut = Cut {
                var: Some(var),
                row,
                offsets: at..at + 1,
                renumber: true,
                ..Cut::default()
            };
            *self.data = rebuild(self.model, self.data, &cut)?;
            return Some(());
        }
        self.data.columns[var].set(row, size + 1);
        let grown = rebuild(self.model, self.data, &Cut::default())?;
        let old = std::mem::replace(self.data, grown);
        for (other, declared) in self.model.vars.iter().enumerate() {
            let last = old.columns[other].len();
            if let Some(value) = self
                .data
                .get((other, last))
                .filter(|_| declared.is_number())
            {
                let new = declared.range.nearest(value + self.rng.nudge());
                self.data.columns[other].set(last, new);
            }
        }
        Some(())
    }
}
