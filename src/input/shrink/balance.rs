//! Restores the equations and inequalities that an edit broke, by moving their other numbers. When
//! an element of `w` goes under `c + d == sum(w)`, this takes its value from `d` and `c`.

use std::ops::Range;

use super::rebuild::rebuild_loosely;
use crate::input::arithmetic::{Op, Value};
use crate::input::cut::Cut;
use crate::input::data::{Data, Rows};
use crate::input::eval::{Cursor, add_totals, first_in_rows};
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Model, Rule};

/// Each repair reads the whole input a few times, so only this many are made.
const MAX_REPAIRS: usize = 8;

/// Returns the numbers that can change without changing the structure.
pub fn free_vars(model: &Model) -> Vec<VarId> {
    let counts = |id: VarId| model.scopes.iter().any(|scope| scope.count.mentions(id));
    (0..model.vars.len())
        .filter(|&id| model.vars[id].is_number() && !(model.vars[id].sizing && counts(id)))
        .collect()
}

/// Copies `edited` without the elements of `cut`, and balances it. The result may still be invalid.
pub fn balanced(model: &Model, edited: &Data, cut: &Cut) -> Option<Data> {
    let is_total = |var| model.totals.iter().any(|total| total.var == var);
    // A plain inequality such as `l <= r` is already mended by the copy.
    let couples = |rule: &&Rule| match rule.expr {
        Expr::Bin(Op::Eq, ..) => true,
        Expr::Bin(Op::Le, ..) => rule.vars().any(is_total),
        _ => false,
    };
    let rules = model.rules.iter().filter(|rule| !rule.derived);
    let rules: Vec<_> = rules.filter(couples).collect();
    if rules.is_empty() {
        return None;
    }
    let mut data = rebuild_loosely(model, edited, cut)?;
    for _ in 0..MAX_REPAIRS {
        let broken = rules.iter().find_map(|&rule| {
            first_in_rows(model, &data, rule.scope, |cursor| {
                let rows = *cursor.rows;
                (gap(rule, cursor)? != 0).then_some(BrokenRule { model, rule, rows })
            })
        });
        match broken {
            Some(broken) => broken.repair(&mut data)?,
            None => break,
        }
    }
    Some(data)
}

/// Returns by how much the left side of a rule is too large, which is 0 if the rule holds.
fn gap(rule: &Rule, cursor: Cursor) -> Option<Value> {
    let Expr::Bin(op, left, right) = &rule.expr else {
        return None;
    };
    let (left, right) = (cursor.value(left).ok()?, cursor.value(right).ok()?);
    let gap = left.checked_sub(right)?;
    Some(if *op == Op::Le { gap.max(0) } else { gap })
}

#[derive(Clone, Copy, PartialEq)]
enum Moves {
    TowardsZero,
    Any,
}

/// A broken rule is a rule with the rows in which it does not hold.
struct BrokenRule<'a> {
    model: &'a Model,
    rule: &'a Rule,
    rows: Rows,
}

impl BrokenRule<'_> {
    fn gap(&self, data: &mut Data) -> Option<Value> {
        add_totals(self.model, data);
        let (model, rows) = (self.model, &self.rows);
        gap(self.rule, Cursor { model, data, rows })
    }

    fn repair(&self, data: &mut Data) -> Option<()> {
        for moves in [Moves::TowardsZero, Moves::Any] {
            for var in free_vars(self.model).into_iter().rev() {
                self.absorb(data, var, moves);
                if self.gap(data)? == 0 {
                    return Some(());
                }
            }
        }
        None
    }

    /// Returns the rows of `var` that the rule reads, directly or through a total.
    fn rows_of(&self, data: &Data, var: VarId) -> Option<Range<usize>> {
        let model = self.model;
        let scope = model.vars[var].scope;
        let mut totals = model.totals.iter();
        let total = totals.find(|total| self.rule.involves(total.var) && total.term.mentions(var));
        let outer = total.map_or(self.rule.scope, |total| model.vars[total.var].scope);
        if total.is_none() && !self.rule.involves(var) {
            None
        } else if model.encloses(scope, outer) {
            let row = self.rows[scope] as usize;
            Some(row..row + 1)
        } else {
            let row = self.rows[outer] as usize;
            (model.encloses(outer, scope)).then(|| data.rows_under(model, outer, row, scope))
        }
    }

    /// Closes as much of the gap as `var` can, last rows first, supposing that the rule is linear in it.
    fn absorb(&self, data: &mut Data, var: VarId, moves: Moves) -> Option<()> {
        let rows = self.rows_of(data, var)?;
        let mut gap = self.gap(data)?;
        let mut present = rows.clone().rev();
        let (row, value) = present.find_map(|row| Some((row, data.get((var, row))?)))?;
        // The probe widens the gap of an inequality in one of the two directions only.
        let slope = [1, -1].into_iter().find_map(|step| {
            data.columns[var].set(row, value + step);
            let moved = self.gap(data);
            data.columns[var].set(row, value);
            let slope = moved?.checked_sub(gap)?.checked_mul(step)?;
            (slope != 0 && moved != Some(0)).then_some(slope)
        })?;
        let range = self.model.vars[var].range;
        let simplest = range.nearest(0);
        for row in rows.rev() {
            let Some(value) = data.get((var, row)) else {
                continue;
            };
            let mut moved = range.nearest(value.checked_sub(gap.checked_div(slope)?)?);
            if moves == Moves::TowardsZero {
                moved = moved.clamp(value.min(simplest), value.max(simplest));
            }
            data.columns[var].set(row, moved);
            gap = gap.checked_add((moved - value).checked_mul(slope)?)?;
        }
        Some(())
    }
}
