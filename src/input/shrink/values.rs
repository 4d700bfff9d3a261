//! Moves numbers towards zero, or towards the bound that is nearest to zero.

use std::collections::BTreeMap;

use super::shrinker::Shrinker;
use crate::input::arithmetic::Value;
use crate::input::data::Cell;
use crate::input::ids::VarId;

impl Shrinker<'_> {
    /// Returns the numbers that can change without changing the structure.
    fn free_vars(&self) -> Vec<VarId> {
        let model = self.model;
        let counts = |id: VarId| model.scopes.iter().any(|scope| scope.count.mentions(id));
        (0..model.vars.len())
            .filter(|&id| model.vars[id].is_number() && !(model.vars[id].sizing && counts(id)))
            .collect()
    }

    fn cells_of(&self, var: VarId) -> Vec<(Cell, Value)> {
        let column = &self.data.columns[var];
        (0..column.len())
            .filter_map(|row| Some(((var, row), column.get(row)?)))
            .collect()
    }

    fn free_cells(&self) -> Vec<(Cell, Value)> {
        self.free_vars()
            .into_iter()
            .flat_map(|var| self.cells_of(var))
            .collect()
    }

    fn simplest(&self, var: VarId) -> Value {
        self.model.vars[var].range.nearest(0)
    }

    fn assign(&mut self, values: impl IntoIterator<Item = (Cell, Value)>) -> bool {
        self.edit(|data| {
            // An accepted edit may have resized the input since these cells were listed.
            for ((var, row), value) in values {
                if data.get((var, row)).is_some() {
                    data.columns[var].set(row, value);
                }
            }
        })
    }

    /// Simplifies whole columns. It tries the simplest value throughout, then ranks, then sorted
    /// order, then ever shorter stretches.
    pub(super) fn simplify_columns(&mut self) {
        for var in self.free_vars() {
            let (cells, simplest) = (self.cells_of(var), self.simplest(var));
            if cells.len() < 2 || self.assign(cells.iter().map(|&(cell, _)| (cell, simplest))) {
                continue;
            }
            let mut sorted: Vec<_> = cells.iter().map(|&(_, value)| value).collect();
            sorted.sort_unstable();
            let mut distinct = sorted.clone();
            distinct.dedup();
            let rank = |value| simplest + distinct.partition_point(|&other| other < value) as Value;
            if self.assign(cells.iter().map(|&(cell, value)| (cell, rank(value)))) {
                sorted.iter_mut().for_each(|value| *value = rank(*value));
            }
            self.assign(cells.iter().map(|&(cell, _)| cell).zip(sorted));
            let mut length = cells.len() / 2;
            while length > 1 && self.is_active() {
                for stretch in self.cells_of(var).chunks(length) {
                    if stretch.iter().any(|&(_, value)| value != simplest) {
                        self.assign(stretch.iter().map(|&(cell, _)| (cell, simplest)));
                    }
                }
                length /= 2;
            }
        }
    }

    /// Tries every combination of tiny values once only a few numbers are left, since failures are
    /// often scattered.
    pub(super) fn try_tiny_values(&mut self) {
        let cells = self.free_cells();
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
            if self.assign(tiny.collect::<Vec<_>>()) {
                return;
            }
        }
    }

    /// Divides or shifts several numbers at once, which keeps their ratio or their difference.
    pub(super) fn lower_together(&mut self) {
        const FEW: usize = 4;
        let all: Vec<_> = self
            .free_cells()
            .into_iter()
            .map(|(cell, _)| cell)
            .collect();
        if all.len() < 2 {
            return;
        }
        self.divide(&all);
        self.shift(&all.iter().map(|&cell| (cell, 1)).collect::<Vec<_>>());
        for (index, &a) in all.iter().enumerate().filter(|_| all.len() <= FEW) {
            for &b in &all[index + 1..] {
                for (x, y) in [(1, 1), (1, 2), (2, 1)] {
                    self.shift(&[(a, x), (b, y)]);
                }
            }
        }
    }

    fn divide(&mut self, cells: &[Cell]) {
        // Bit k of a rounding says whether the numbers at even (k = 0) or odd positions round up.
        let ways = [(10, 0), (3, 0), (2, 0), (2, 1), (2, 2), (2, 3)];
        while ways.into_iter().any(|(divisor, rounding): (Value, usize)| {
            let divided = cells.iter().enumerate().filter_map(|(index, &cell)| {
                let value = self.data.get(cell)?;
                Some((
                    cell,
                    (value + value.signum() * Value::from(rounding >> (index % 2) & 1 == 1))
                        / divisor,
                ))
            });
            self.assign(divided.collect::<Vec<_>>())
        }) {}
    }

    /// Moves each cell towards its simplest value, by its weight times the largest step that still
    /// fails.
    fn shift(&mut self, cells: &[(Cell, Value)]) {
        let mut moving = Vec::new();
        for &(cell, weight) in cells {
            let Some(value) = self.data.get(cell) else {
                return;
            };
            moving.push((cell, value, (self.simplest(cell.0) - value, weight)));
        }
        moving.retain(|(_, _, (way, _))| *way != 0);
        let most = moving
            .iter()
            .map(|(_, _, (way, weight))| way.abs() / weight)
            .min()
            .unwrap_or(0);
        let mut fails =
            |step: Value| {
                self.assign(moving.iter().map(|&(cell, value, (way, weight))| {
                    (cell, value + way.signum() * weight * step)
                }))
            };
        if most == 0 || fails(most) {
            return;
        }
        // Bisection is wasted on a value that is already at a threshold, so a few steps go first.
        let first = [most - 1, most / 2, 1, 2]
            .into_iter()
            .find(|&step| 0 < step && step < most && fails(step));
        let Some(mut done) = first else { return };
        let mut too_far = most;
        while too_far - done > 1 {
            let step = done + (too_far - done) / 2;
            (done, too_far) = if fails(step) {
                (step, too_far)
            } else {
                (done, step)
            };
        }
    }

    pub(super) fn lower_equal_values(&mut self) {
        let mut equal = BTreeMap::<_, Vec<_>>::new();
        self.free_cells()
            .into_iter()
            .for_each(|(cell, value)| equal.entry(value).or_default().push((cell, 1)));
        equal
            .values()
            .filter(|cells| cells.len() > 1)
            .for_each(|cells| self.shift(cells));
    }

    pub(super) fn lower_each_value(&mut self) {
        for (cell, value) in self.free_cells() {
            if value < 0 && self.model.vars[cell.0].range.contains(-value) {
                self.assign([(cell, -value)]);
            }
            self.shift(&[(cell, 1)]);
        }
    }
}
