//! An input under construction, and the values that its next cell may take.

mod ahead;
mod context;
mod corridor;
mod divisors;

use std::ops::ControlFlow;

use super::arithmetic::Value;
use super::data::{Cell, Data, Rows};
use super::error::FormatPart;
use super::eval::Cursor;
use super::expr::Expr;
use super::ids::{ScopeId, VarId};
use super::interval::Interval;
use super::model::{Limit, Model, Rule, RuleUse};
use super::ranges::LeafValues;
use context::CellContext;
use corridor::Corridor;

/// `Requirement` is an expression that the next value must put within an interval, on top of the
/// rules.
#[derive(Clone, Copy)]
pub struct Requirement<'a> {
    pub expr: &'a Expr,
    pub want: Interval,
    pub origin: FormatPart,
}

impl<'a> Requirement<'a> {
    /// Requires that a rule holds.
    pub fn of(rule: &'a Rule) -> Self {
        Self {
            expr: &rule.expr,
            want: Interval::TRUE,
            origin: rule.origin,
        }
    }
}

/// A draft is an input under construction. It knows which values the rules leave for the next cell.
pub struct Draft<'a> {
    pub model: &'a Model,
    pub data: Data,
    pub rows: Rows,
    pub requirements: Vec<Requirement<'a>>,
    /// This caches each variable's range under its invariant limits, for the current run of its
    /// loop.
    invariant: Vec<Option<Interval>>,
    /// Each variable has a corridor, unless the format has no chains.
    corridors: Vec<Corridor>,
    /// This counts how often a rule has been applied, which measures work alike on every machine.
    work: std::cell::Cell<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(model: &'a Model) -> Self {
        let invariant = if model.scopes.len() > 1 {
            vec![None; model.vars.len()]
        } else {
            Vec::new()
        };
        Self {
            model,
            data: Data::new(model),
            rows: Rows::default(),
            requirements: Vec::new(),
            invariant,
            corridors: if model.chains.is_empty() {
                Vec::new()
            } else {
                vec![Corridor::default(); model.vars.len()]
            },
            work: std::cell::Cell::new(0),
        }
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    fn context<'c>(&'c self, cursor: Cursor<'c>, unknown: Cell) -> CellContext<'c> {
        CellContext {
            cursor,
            unknown: Some(unknown),
            corridors: &self.corridors,
        }
    }

    /// Returns what is left of `range` for `cell` if a requirement is to be met at `cursor`.
    pub fn narrow(
        &self,
        cursor: Cursor,
        cell: Cell,
        requirement: Requirement,
        range: Interval,
    ) -> Interval {
        self.work.set(self.work.get() + 1);
        self.context(cursor, cell)
            .narrow(requirement.expr, requirement.want, range)
    }

    /// Works like `narrow` for a single value. It sees less far ahead, in a fraction of the time.
    fn test(&self, cursor: Cursor, cell: Cell, rule: Requirement, value: Interval) -> Interval {
        self.work.set(self.work.get() + 1);
        match self.context(cursor, cell).reach(rule.expr, value) {
            Some(reach) if reach.intersect(rule.want).is_empty() => Interval::EMPTY,
            _ => value,
        }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            model: self.model,
            data: &self.data,
            rows: &self.rows,
        }
    }

    pub fn cell(&self, var: VarId) -> Cell {
        (var, self.rows[self.model.vars[var].scope] as usize)
    }

    /// Starts a run of a loop and returns its rows.
    pub fn open(&mut self, scope: ScopeId, count: usize) -> std::ops::Range<usize> {
        for &var in &self.model.scopes[scope].vars {
            self.invariant[var] = None;
            if let Some(corridor) = self.corridors.get_mut(var) {
                corridor.ranges.clear();
                corridor.idle.set(0);
            }
            self.data.columns[var].reserve(count);
        }
        self.data.extents[scope].open(count)
    }

    /// Narrows `range` by `limits`, or fails with the constraint that leaves no value.
    fn limited(
        &self,
        var: VarId,
        mut range: Interval,
        limits: &[Limit],
    ) -> Result<Interval, FormatPart> {
        for limit in limits {
            let reach = self
                .cursor()
                .value(&limit.expr)
                .map(Interval::point)
                .ok()
                .or_else(|| {
                    self.context(self.cursor(), self.cell(var))
                        .reach(&limit.expr, range)
                });
            match reach {
                Some(reach) if reach.is_empty() => return Err(limit.origin),
                Some(reach) if limit.upper => range.hi = range.hi.min(reach.hi),
                Some(reach) => range.lo = range.lo.max(reach.lo),
                None => {}
            }
            if range.is_empty() {
                return Err(limit.origin);
            }
        }
        if range.is_empty() {
            Err(FormatPart::Layout)
        } else {
            Ok(range)
        }
    }

    /// Returns the range of `var` in every row of the current run of its loop.
    #[inline]
    pub fn invariant_range(&mut self, id: VarId) -> Result<Interval, FormatPart> {
        if let Some(&Some(range)) = self.invariant.get(id) {
            return Ok(range);
        }
        let var = &self.model.vars[id];
        let range = self.limited(id, var.range, &var.hints.invariant)?;
        if let Some(slot) = self.invariant.get_mut(id) {
            *slot = Some(range);
        }
        Ok(range)
    }

    /// Returns an interval around the values that the next cell of `var` may take. It may have
    /// holes.
    #[inline]
    pub fn domain(&mut self, var: VarId) -> Result<Interval, FormatPart> {
        let range = self.within_limits(var)?;
        self.trim(var, range)
    }

    #[inline]
    fn within_limits(&mut self, var: VarId) -> Result<Interval, FormatPart> {
        let invariant = match self.corridor(self.cell(var)) {
            Some(range) => range,
            None => self.invariant_range(var)?,
        };
        match &self.model.vars[var].hints.varying[..] {
            [] => Ok(invariant),
            varying => self.limited(var, invariant, varying),
        }
    }

    /// Returns `value` if the next cell of `var` may take it, and else the nearest that it may.
    /// Most values of a copy may stay, which is much faster to tell than their domain.
    pub fn mended(&mut self, var: VarId, value: Value) -> Result<Value, FormatPart> {
        let range = self.within_limits(var)?;
        if range.contains(value) && self.check_allowed(var, value).is_ok() {
            return Ok(value);
        }
        self.nearest_allowed(var, self.trim(var, range)?, value)
    }

    /// Narrows `range` by the requirements, and by the rules that are not plain limits.
    #[inline]
    pub fn trim(&self, var: VarId, range: Interval) -> Result<Interval, FormatPart> {
        if self.requirements.is_empty() && self.model.vars[var].hints.rule_uses.is_empty() {
            return Ok(range);
        }
        let (mut range, unknown) = (range, self.cell(var));
        let (scope, (_, row)) = (self.model.vars[var].scope, unknown);
        let corridor = self.corridors.get(var).filter(|c| !c.ranges.is_empty());
        let mut apply = |cursor: Cursor, requirement: Requirement| {
            let ahead = corridor.filter(|_| cursor.row(scope) > row);
            if ahead.is_some_and(|corridor| !corridor.needs_later_rows(row)) {
                return ControlFlow::Continue(());
            }
            let before = range;
            range = match corridor {
                Some(_) if range.lo == range.hi && requirement.want == Interval::TRUE => {
                    self.test(cursor, unknown, requirement, range)
                }
                _ => self.narrow(cursor, unknown, requirement, range),
            };
            if let Some(Corridor { idle, .. }) = ahead {
                idle.set(if range == before { idle.get() + 1 } else { 0 });
            }
            if range.is_empty() {
                ControlFlow::Break(requirement.origin)
            } else {
                ControlFlow::Continue(())
            }
        };
        let required = self
            .requirements
            .iter()
            .try_for_each(|&requirement| apply(self.cursor(), requirement));
        let failure = required
            .break_value()
            .or_else(|| self.instances(var, &mut apply).break_value());
        failure.map_or(Ok(range), Err)
    }

    /// Returns the allowed value in `domain` that is closest to `want`, as far as a short search
    /// can tell.
    #[inline]
    pub fn nearest_allowed(
        &self,
        var: VarId,
        domain: Interval,
        want: Value,
    ) -> Result<Value, FormatPart> {
        let want = domain.nearest(want);
        let Err(origin) = self.check_allowed(var, want) else {
            return Ok(want);
        };
        let mut suggested = self.sharing_a_divisor(var, domain, want).into_iter();
        if let Some(value) = suggested.find(|&value| self.check_allowed(var, value).is_ok()) {
            return Ok(value);
        }
        let below = self.first_allowed(var, Interval::new(domain.lo, want - 1), false);
        let above = self.first_allowed(var, Interval::new(want + 1, domain.hi), true);
        let found = [below, above];
        found
            .into_iter()
            .flatten()
            .min_by_key(|value| (value - want).abs())
            .ok_or(origin)
    }

    /// Searches `range` from its lower end if `upwards`, and otherwise from its upper end, for a
    /// few steps.
    fn first_allowed(&self, var: VarId, mut range: Interval, upwards: bool) -> Option<Value> {
        const STEPS: usize = 24;
        for _ in 0..STEPS {
            if range.is_empty() {
                return None;
            }
            range = self.trim(var, range).ok()?;
            let end = if upwards { range.lo } else { range.hi };
            if self.check_allowed(var, end).is_ok() {
                return Some(end);
            }
            range = if upwards {
                Interval::new(end + 1, range.hi)
            } else {
                Interval::new(range.lo, end - 1)
            };
        }
        None
    }

    /// Fails with the constraint that forbids `value` in the next cell of `var`, if there is one.
    #[inline]
    pub fn check_allowed(&self, var: VarId, value: Value) -> Result<(), FormatPart> {
        if self.model.vars[var]
            .language()
            .is_some_and(|language| !language.can_end(0, value as usize))
        {
            let string_pattern = self
                .model
                .string_patterns
                .iter()
                .rfind(|string_pattern| string_pattern.var == var);
            return Err(string_pattern.map_or(FormatPart::Layout, |string_pattern| {
                FormatPart::Constraint(string_pattern.constraint)
            }));
        }
        self.trim(var, Interval::point(value)).map(drop)
    }

    /// Visits each instance of a rule in which the current cell of `var` takes part.
    pub fn instances<B>(
        &self,
        var: VarId,
        visit: &mut impl FnMut(Cursor, Requirement<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (model, scope) = (self.model, self.model.vars[var].scope);
        model.vars[var]
            .hints
            .rule_uses
            .iter()
            .try_for_each(|rule_use| {
                let rule = &model.rules[rule_use.rule];
                let requirement = Requirement::of(rule);
                if rule_use.subscripts.is_empty() {
                    return self
                        .cursor()
                        .each(model.between(scope, rule.scope), &mut |cursor| {
                            visit(cursor, requirement)
                        });
                }
                match self.rows_for(var, rule_use) {
                    Some(rows) => visit(
                        Cursor {
                            rows: &rows,
                            ..self.cursor()
                        },
                        requirement,
                    ),
                    None => ControlFlow::Continue(()),
                }
            })
    }

    /// Returns the rows at which the subscripts of `rule_use` select the current cell of `var`.
    fn rows_for(&self, var: VarId, rule_use: &RuleUse) -> Option<Rows> {
        let (model, here) = (self.model, self.cursor());
        let levels = model.subscripted(var, rule_use.subscripts.len());
        let (mut rows, mut moved) = (self.rows, false);
        for &scope in &model.scopes[model.rules[rule_use.rule].scope].path {
            let offset = levels
                .iter()
                .zip(&rule_use.subscripts)
                .find_map(|(&level, subscript)| {
                    let (_, step) = subscript
                        .as_offset_index()
                        .filter(|(index, _)| *index == scope)?;
                    Some(((here.row(level) - here.run(level).start) as Value).saturating_sub(step))
                });
            match offset {
                Some(offset) => {
                    let row = Cursor {
                        rows: &rows,
                        ..here
                    }
                    .run(scope)
                    .nth(usize::try_from(offset).ok()?)?;
                    moved |= row != here.row(scope);
                    rows[scope] = row as u32;
                }
                None if !moved && model.encloses(scope, model.vars[var].scope) => {}
                None => return None,
            }
        }
        let selected = Cursor {
            rows: &rows,
            ..here
        }
        .subscripted(var, &rule_use.subscripts);
        (selected == Some(self.cell(var))).then_some(rows)
    }
}
