//! Looks at the rows that are still to come, so that no value leads into a dead end.

use super::corridor::IDLE;
use super::{Draft, Requirement};
use crate::input::arithmetic::Value;
use crate::input::data::Cell;
use crate::input::error::FormatPart;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Chain, Total};
use crate::input::ranges::{Leaf, LeafValues};

impl Draft<'_> {
    /// Returns the values of a cell that let its chain be completed, once `look_ahead` has run.
    #[inline]
    pub fn corridor(&self, (var, row): Cell) -> Option<Interval> {
        self.corridors.get(var)?.at(row)
    }

    /// Works out the corridors of a chain for the current run of its loop, unless that is done.
    pub fn look_ahead(&mut self, chain: &Chain) -> Result<(), FormatPart> {
        if !self.corridors[chain.vars[0]].ranges.is_empty() {
            return Ok(());
        }
        let outcome = self
            .start_corridors(chain)
            .and_then(|named_rows| self.narrow_backwards(chain, &named_rows));
        if outcome.is_err() {
            for &var in &chain.vars {
                self.corridors[var].ranges.clear();
            }
        }
        outcome
    }

    /// Gives every cell its usual range, less what rules about single cells and columns take away.
    /// Returns the rows of those single cells.
    fn start_corridors(&mut self, chain: &Chain) -> Result<Vec<usize>, FormatPart> {
        let mut named_rows = Vec::new();
        let (model, run) = (self.model, self.cursor().run(chain.scope));
        let outer = model.scopes[chain.scope].parent;
        let lines_left = (self.cursor().run(outer).end - self.cursor().row(outer) - 1) as Value;
        for &var in &chain.vars {
            let mut range = self.invariant_range(var)?;
            if let Some(trend) = chain.trends.iter().find(|trend| trend.var == var) {
                let reserved = trend.column_gap.unwrap_or(0).saturating_mul(lines_left);
                let shift = Interval::point(reserved).times(Interval::point(trend.direction));
                range = range.prefer(range.minus(shift));
            }
            self.corridors[var].first_row = run.start;
            self.corridors[var].shares_room = chain.trends.iter().any(|t| t.leader != t.var);
            self.corridors[var].ranges.resize(run.len(), range);
        }
        for &var in &chain.vars {
            for rule_use in &model.vars[var].hints.rule_uses {
                let rule = &model.rules[rule_use.rule];
                if rule_use.subscripts.is_empty() || !model.encloses(rule.scope, outer) {
                    continue;
                }
                let cell = self.cursor().subscripted(var, &rule_use.subscripts);
                if let Some(cell) = cell.filter(|(_, row)| run.contains(row)) {
                    self.narrow_corridor(cell, run.start, &rule.expr, rule.origin)?;
                    named_rows.push(cell.1);
                }
            }
        }
        Ok(named_rows)
    }

    /// Narrows each cell, from the last to the first, to what the cells after it can follow.
    fn narrow_backwards(&mut self, chain: &Chain, named_rows: &[usize]) -> Result<(), FormatPart> {
        let (run, mut idle) = (self.cursor().run(chain.scope), vec![0; chain.links.len()]);
        for row in run.clone().rev() {
            if named_rows.contains(&row) {
                idle.fill(0);
            }
            for (link, idle) in chain.links.iter().zip(&mut idle) {
                let checked_at = usize::try_from(row as Value - link.offset).ok();
                let is_due = *idle < IDLE || row % IDLE == 0;
                if let Some(at) = checked_at.filter(|at| is_due && run.contains(at)) {
                    let (cell, before) = ((link.var, row), self.corridor((link.var, row)));
                    self.narrow_corridor(cell, at, &link.rule, link.origin)?;
                    *idle = if self.corridor(cell) == before {
                        *idle + 1
                    } else {
                        0
                    };
                }
            }
        }
        Ok(())
    }

    /// Narrows the corridor of `cell` by a rule, as that is checked in the row `checked_at`.
    fn narrow_corridor(
        &mut self,
        cell @ (var, row): Cell,
        checked_at: usize,
        expr: &Expr,
        origin: FormatPart,
    ) -> Result<(), FormatPart> {
        let mut rows = self.rows;
        rows[self.model.vars[var].scope] = checked_at as u32;
        let cursor = Cursor {
            rows: &rows,
            ..self.cursor()
        };
        let at = row - self.corridors[var].first_row;
        let requirement = Requirement {
            expr,
            want: Interval::TRUE,
            origin,
        };
        let range = self.narrow(cursor, cell, requirement, self.corridors[var].ranges[at]);
        self.corridors[var].ranges[at] = range;
        if range.is_empty() {
            Err(origin)
        } else {
            Ok(())
        }
    }

    /// Returns what each later row adds to `total` if a rule such as `a[n] == 0` names that row.
    /// `var` is the only value of the row that the total's term mentions.
    pub fn named_terms(&self, total: &Total, var: VarId) -> Vec<Interval> {
        let (model, cursor) = (self.model, self.cursor());
        let per = model.vars[total.var].scope;
        let loops = model.between(per, total.scope);
        let mut named: Vec<(&[Expr], Interval)> = Vec::new();
        let here = || {
            loops
                .iter()
                .map(|&id| Some(cursor.row(id) - cursor.run(id).start))
        };
        let place = |subscripts| offsets(cursor, subscripts);
        for rule_use in &model.vars[var].hints.rule_uses {
            let (rule, subscripts) = (&model.rules[rule_use.rule], &rule_use.subscripts[..]);
            let is_inside = |(offset, &id): (Option<usize>, &usize)| {
                offset.is_some_and(|offset| offset < cursor.run(id).len())
            };
            if subscripts.len() != loops.len()
                || !model.encloses(rule.scope, per)
                || !place(subscripts).zip(loops).all(is_inside)
                || place(subscripts).le(here())
            {
                continue;
            }
            let same = |(known, _): &(&[Expr], _)| offsets(cursor, known).eq(place(subscripts));
            let index = named.iter().position(same).unwrap_or_else(|| {
                named.push((subscripts, model.vars[var].range));
                named.len() - 1
            });
            let cell = NamedCell {
                cursor,
                var,
                subscripts,
            };
            named[index].1 = cell.narrow(&rule.expr, Interval::TRUE, named[index].1);
        }
        let own = NamedCell {
            cursor,
            var,
            subscripts: &[],
        };
        let terms = named
            .into_iter()
            .map(|(_, range)| own.reach(&total.term, range));
        terms.flatten().filter(|term| !term.is_empty()).collect()
    }
}

fn offsets<'a>(cursor: Cursor<'a>, subscripts: &'a [Expr]) -> impl Iterator<Item = Option<usize>> {
    subscripts
        .iter()
        .map(move |position| cursor.offset(position))
}

/// `NamedCell` takes one mention of a variable as the unknown, even if its row does not exist yet.
struct NamedCell<'a> {
    cursor: Cursor<'a>,
    var: VarId,
    subscripts: &'a [Expr],
}

impl LeafValues for NamedCell<'_> {
    fn leaf(&self, expr: &Expr) -> Leaf {
        match expr {
            Expr::Var(var) if *var == self.var && self.subscripts.is_empty() => Leaf::Unknown,
            Expr::At(var, own) if *var == self.var && own == self.subscripts => Leaf::Unknown,
            _ => (self.cursor.value(expr))
                .map_or(Leaf::Skipped, |value| Leaf::Within(Interval::point(value))),
        }
    }
}
