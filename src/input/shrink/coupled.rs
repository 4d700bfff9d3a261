//! Changes values together, so that a sum or a difference which the failure depends on stays.

use super::balance::free_vars;
use super::shrinker::{Outcome, Shrinker};
use super::values::{replace, set_all, values_of};
use crate::input::arithmetic::Value;
use crate::input::cut::Cut;
use crate::input::data::Cell;
use crate::input::ids::ScopeId;

/// Among this many numbers every pair is tried. Among more, only neighbours and the numbers outside
/// the arrays are paired.
const FEW: usize = 8;

impl Shrinker<'_> {
    /// Drops one element, and makes up for it in another number.
    pub(super) fn merge_elements(&mut self) {
        let model = self.model;
        for size in self.sized_vars() {
            for (id, scope) in model.scopes.iter().enumerate() {
                let outer = model.vars[size].scope;
                if !scope.count.mentions(size) || scope.parent != outer {
                    continue;
                }
                let mut row = 0;
                while row < self.data.columns[size].len() && self.is_active() {
                    for offset in (0..self.data.extents[id].under(row).len()).rev() {
                        if self.is_active() && self.spare((size, row)).is_some() {
                            self.merge((size, row), id, offset);
                        }
                    }
                    row += 1;
                }
            }
        }
    }

    fn merge(&mut self, (size, row): Cell, scope: ScopeId, offset: usize) {
        let cut = Cut {
            var: Some(size),
            row,
            offsets: offset..offset + 1,
            renumber: true,
            listed: None,
        };
        for changes in self.compensations(scope, row, offset) {
            let outcome = self.attempt(&cut, |data| set_all(data, changes));
            self.blocked |= outcome == Outcome::Invalid;
            if outcome == Outcome::Kept {
                return;
            }
        }
    }

    /// Lists the ways to make up for an element: a neighbour gains its value, or a number outside the
    /// loop loses its value or counts one less. With several cases, each has its own such numbers.
    fn compensations(
        &self,
        scope: ScopeId,
        parent_row: usize,
        offset: usize,
    ) -> Vec<Vec<(Cell, Value)>> {
        let model = self.model;
        let rows = self.data.extents[scope].under(parent_row);
        let dropped = rows.start + offset;
        let in_scope = |id| {
            let vars = free_vars(model).into_iter();
            vars.filter(move |&var| model.vars[var].scope == id)
        };
        let element: Vec<_> = in_scope(scope)
            .filter_map(|var| Some((var, self.data.get((var, dropped))?)))
            .filter(|&(_, value)| value != 0)
            .collect();
        let moved = |cell: Cell, by: Value| {
            let value = self.data.get(cell)? + by;
            (model.vars[cell.0].range.contains(value)).then_some((cell, value))
        };
        let mut ways = Vec::new();
        let others = rows.clone().filter(|&other| other != dropped);
        for other in others.filter(|other| rows.len() <= FEW || other.abs_diff(dropped) == 1) {
            let gains = (element.iter()).filter_map(|&(var, value)| moved((var, other), value));
            ways.extend(gains.clone().map(|gain| vec![gain]));
            ways.push(gains.collect());
        }
        for var in in_scope(model.scopes[scope].parent) {
            let losses = element.iter().map(|&(_, value)| value).chain([1]);
            ways.extend(losses.filter_map(|loss| Some(vec![moved((var, parent_row), -loss)?])));
        }
        ways.retain(|changes| !changes.is_empty());
        ways
    }

    /// Spreads the sum of each column evenly over its rows.
    pub(super) fn level_columns(&mut self) {
        for var in free_vars(self.model) {
            let column = &self.data.columns[var];
            let mut left = values_of(column).count() as Value;
            let mut sum: Value = values_of(column).sum();
            self.edit(|data| {
                replace(&mut data.columns[var], |_| {
                    let share = sum / left;
                    (sum, left) = (sum - share, left - 1);
                    share
                });
            });
        }
    }

    /// Moves two numbers at a time, keeping their difference or their sum.
    pub(super) fn move_pairs(&mut self) {
        let cells: Vec<_> = self.free_cells().collect();
        let is_lone = |&(var, _): &Cell| self.data.columns[var].len() == 1;
        let lone: Vec<_> = cells.iter().copied().filter(is_lone).collect();
        for (index, &a) in cells.iter().enumerate() {
            if !self.is_active() {
                return;
            }
            let later = &cells[index + 1..];
            let partners = if cells.len() <= FEW {
                later.to_vec()
            } else {
                let model = self.model;
                let beside = free_vars(model)
                    .into_iter()
                    .filter(|&var| var > a.0 && model.vars[var].scope == model.vars[a.0].scope)
                    .map(|var| (var, a.1));
                let next = later.iter().take(1).chain(&lone).copied();
                next.chain(beside).filter(|&b| b != a).collect()
            };
            for b in partners {
                self.move_pair(a, b);
            }
        }
    }

    fn move_pair(&mut self, a: Cell, b: Cell) {
        let values = |shrinker: &Self| shrinker.data.get(a).zip(shrinker.data.get(b));
        if values(self).is_some_and(|(x, y)| x != self.simplest(a.0) && y != self.simplest(b.0)) {
            self.shift(&[a, b], &[1]);
        }
        let Some((x, y)) = values(self) else { return };
        let middle = (x + y) / 2;
        if x.signum() * y.signum() < 0 && self.assign([(a, x - middle), (b, y - middle)]) {
            return;
        }
        if (x - y).abs() > 1 {
            self.assign([(a, middle), (b, x + y - middle)]);
        }
    }
}
