//! Moves numbers towards zero, or towards the bound that is nearest to zero.

use super::balance::free_vars;
use super::shrinker::{Outcome, Shrinker};
use crate::input::arithmetic::Value;
use crate::input::cut::Cut;
use crate::input::data::{Cell, Column, Data};
use crate::input::ids::VarId;

/// Sets those of the cells that exist, since a kept edit may have resized the input after they were
/// listed.
pub fn set_all(data: &mut Data, values: impl IntoIterator<Item = (Cell, Value)>) {
    for ((var, row), value) in values {
        if data.get((var, row)).is_some() {
            data.columns[var].set(row, value);
        }
    }
}

pub fn values_of(column: &Column) -> impl Iterator<Item = Value> {
    (0..column.len()).filter_map(|row| column.get(row))
}

/// Replaces each value of a column in turn.
pub fn replace(column: &mut Column, mut change: impl FnMut(Value) -> Value) {
    for row in 0..column.len() {
        if let Some(value) = column.get(row) {
            column.set(row, change(value));
        }
    }
}

impl Shrinker<'_> {
    pub(super) fn free_cells(&self) -> impl Iterator<Item = Cell> {
        free_vars(self.model)
            .into_iter()
            .flat_map(|var| (0..self.data.columns[var].len()).map(move |row| (var, row)))
            .filter(|&cell| self.data.get(cell).is_some())
    }

    pub(super) fn simplest(&self, var: VarId) -> Value {
        self.model.vars[var].range.nearest(0)
    }

    pub(super) fn assign(&mut self, values: impl IntoIterator<Item = (Cell, Value)>) -> bool {
        self.edit(|data| set_all(data, values))
    }

    /// Raises each lone number from its simplest value by factors of four, until that fails. Like
    /// `grow_sizes`, it needs few failing runs.
    pub(super) fn grow_scalars(&mut self) {
        for var in free_vars(self.model) {
            let column = &self.data.columns[var];
            let Some(value) = column.get(0).filter(|_| column.len() == 1) else {
                continue;
            };
            let simplest = self.simplest(var);
            let (way, mut distance) = (value - simplest, 0);
            while distance < way.abs() / 2
                && !self.assign([((var, 0), simplest + way.signum() * distance)])
            {
                distance = (4 * distance).max(1);
            }
        }
    }

    /// Simplifies whole columns. It tries the simplest value throughout, then ranks, then sorted
    /// order, then ever shorter stretches.
    pub(super) fn simplify_columns(&mut self) {
        for var in free_vars(self.model) {
            let (len, simplest) = (self.data.columns[var].len(), self.simplest(var));
            if values_of(&self.data.columns[var]).nth(1).is_none()
                || self.edit(|data| replace(&mut data.columns[var], |_| simplest))
            {
                continue;
            }
            self.edit(|data| {
                let mut distinct = sorted(&data.columns[var]);
                distinct.dedup();
                replace(&mut data.columns[var], |value| {
                    simplest + distinct.partition_point(|&other| other < value) as Value
                });
            });
            self.edit(|data| {
                let mut sorted = sorted(&data.columns[var]).into_iter();
                replace(&mut data.columns[var], |old| sorted.next().unwrap_or(old));
            });
            let mut length = len / 2;
            while length > 1 && self.is_active() {
                for start in (0..len).step_by(length) {
                    let stretch = (start..start + length).map(|row| (var, row));
                    let mut values = stretch.clone().filter_map(|cell| self.data.get(cell));
                    if values.any(|value| value != simplest) {
                        self.assign(stretch.map(|cell| (cell, simplest)));
                    }
                }
                length /= 2;
            }
        }
    }

    /// Tries every combination of tiny values once only a few numbers are left, since failures are
    /// often scattered.
    pub(super) fn try_tiny_values(&mut self) {
        let cells: Vec<_> = self
            .free_cells()
            .take(5)
            .filter_map(|cell| Some((cell, self.data.get(cell)?)))
            .collect();
        let reach: u32 = match cells.len() {
            1 => 32,
            2 => 13,
            3 => 5,
            4 => 3,
            _ => return,
        };
        let digits = |code: u32| {
            (0..cells.len() as u32)
                .map(|at| code / reach.pow(at) % reach)
                .collect::<Vec<_>>()
        };
        let mut steps: Vec<_> = (0..reach.pow(cells.len() as u32)).map(digits).collect();
        steps.sort_by_key(|steps| (steps.iter().copied().max(), steps.iter().sum::<u32>()));
        for steps in steps {
            let tiny = cells.iter().zip(steps).map(|(&(cell, value), step)| {
                let simplest = self.simplest(cell.0);
                (
                    cell,
                    simplest + Value::from(step) * if value < simplest { -1 } else { 1 },
                )
            });
            // All the neighbours of an invalid combination are tried anyway.
            let tiny: Vec<_> = tiny.collect();
            if self.attempt(&Cut::default(), |data| set_all(data, tiny)) == Outcome::Kept {
                return;
            }
        }
    }

    /// Divides or shifts several numbers at once, which keeps their ratio or their difference.
    pub(super) fn lower_together(&mut self) {
        const FEW: usize = 4;
        let all: Vec<_> = self.free_cells().collect();
        if all.len() < 2 {
            return;
        }
        self.divide(&all);
        self.shift(&all, &[1]);
        for (index, &a) in all.iter().enumerate().filter(|_| all.len() <= FEW) {
            for &b in &all[index + 1..] {
                for weights in [[1, 1], [1, 2], [2, 1]] {
                    self.shift(&[a, b], &weights);
                }
            }
        }
    }

    fn divide(&mut self, cells: &[Cell]) {
        // Bit k of a rounding says whether the numbers at even (k = 0) or odd positions round up.
        let ways = [(10, 0), (3, 0), (2, 0), (2, 1), (2, 2), (2, 3)];
        while ways.into_iter().any(|(divisor, rounding): (Value, usize)| {
            self.edit(|data| {
                for (index, &(var, row)) in cells.iter().enumerate() {
                    if let Some(value) = data.get((var, row)) {
                        let up = Value::from(rounding >> (index % 2) & 1 == 1);
                        data.columns[var].set(row, (value + value.signum() * up) / divisor);
                    }
                }
            })
        }) {}
    }

    pub(super) fn lower_equal_values(&mut self) {
        let mut cells: Vec<_> = self.free_cells().collect();
        let before = self.data.clone();
        cells.sort_unstable_by_key(|&cell| (before.get(cell), cell));
        for equal in cells.chunk_by(|&a, &b| before.get(a) == before.get(b)) {
            if equal.len() > 1 && self.is_active() {
                self.shift(equal, &[1]);
            }
        }
    }

    pub(super) fn lower_each_value(&mut self) {
        for var in free_vars(self.model) {
            for row in 0..self.data.columns[var].len() {
                if !self.is_active() {
                    return;
                }
                let (cell, range) = ((var, row), self.model.vars[var].range);
                let value = self.data.get(cell).unwrap_or(0);
                if value < 0 && range.contains(-value) {
                    self.assign([(cell, -value)]);
                }
                self.shift(&[cell], &[1]);
            }
        }
    }
}

fn sorted(column: &Column) -> Vec<Value> {
    let mut values: Vec<_> = values_of(column).collect();
    values.sort_unstable();
    values
}
