//! An input under construction, and the values that its next cell may take.

use std::ops::ControlFlow;

use super::data::{Cell, Data, Rows};
use super::error::Origin;
use super::eval::Place;
use super::expr::{Expr, Value};
use super::interval::Interval;
use super::model::{Limit, Model, ScopeId, VarId, View};
use super::solve::{Leaf, Leaves};

/// An expression that the next value must put within an interval, on top of the rules.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub expr: &'a Expr,
    pub want: Interval,
    pub origin: Origin,
}

pub struct Draft<'a> {
    pub model: &'a Model,
    pub data: Data,
    pub rows: Rows,
    pub demands: Vec<Demand<'a>>,
    /// Each variable's range under its steady limits, once known in the current run of its loop.
    steady: Vec<Option<Interval>>,
}

/// What is known when one cell is being chosen. Later values can be anything in their ranges.
struct Choosing<'a> {
    place: Place<'a>,
    unknown: Option<Cell>,
}

impl Leaves for Choosing<'_> {
    fn leaf(&self, expr: &Expr) -> Leaf {
        let Place { model, data, .. } = self.place;
        let (Expr::Var(id) | Expr::At(id, _)) = *expr else {
            return self
                .place
                .value(expr)
                .map_or(Leaf::Skipped, |value| Leaf::Within(Interval::point(value)));
        };
        let (cell, var) = (self.place.cell(expr), &model.vars[id]);
        if cell.is_some() && cell == self.unknown {
            return Leaf::Unknown;
        }
        if let Some(value) = cell.and_then(|cell| data.get(cell)) {
            return Leaf::Within(Interval::point(value));
        }
        let to_come = match cell {
            Some((_, row)) => {
                let chosen = |choice: VarId| data.columns[choice].len() > row;
                data.columns[id].len() <= row
                    && var.presence.is_none_or(|presence| chosen(presence.choice))
            }
            None => self.unknown.is_some_and(|(now, _)| {
                model.vars[now].scope != var.scope
                    && model.vars[now].order < var.order
                    && var.presence.is_none()
            }),
        };
        if to_come && !var.range.is_empty() {
            Leaf::Within(var.range)
        } else {
            Leaf::Skipped
        }
    }
}

impl<'a> Draft<'a> {
    pub fn new(model: &'a Model) -> Self {
        let steady = if model.scopes.len() > 1 {
            vec![None; model.vars.len()]
        } else {
            Vec::new()
        };
        Self {
            model,
            data: Data::new(model),
            rows: Rows::default(),
            demands: Vec::new(),
            steady,
        }
    }

    pub fn place(&self) -> Place<'_> {
        Place {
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
            self.steady[var] = None;
            self.data.columns[var].reserve(count);
        }
        self.data.extents[scope].open(count)
    }

    fn limited(
        &self,
        var: VarId,
        mut range: Interval,
        limits: &[Limit],
    ) -> Result<Interval, Origin> {
        for limit in limits {
            let reach = self
                .place()
                .value(&limit.expr)
                .map(Interval::point)
                .ok()
                .or_else(|| {
                    Choosing {
                        place: self.place(),
                        unknown: Some(self.cell(var)),
                    }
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
            Err(Origin::Layout)
        } else {
            Ok(range)
        }
    }

    /// The range of `var` in every row of the current run of its loop.
    #[inline]
    pub fn steady_range(&mut self, id: VarId) -> Result<Interval, Origin> {
        if let Some(&Some(range)) = self.steady.get(id) {
            return Ok(range);
        }
        let var = &self.model.vars[id];
        let range = self.limited(id, var.range, &var.guide.steady)?;
        if let Some(slot) = self.steady.get_mut(id) {
            *slot = Some(range);
        }
        Ok(range)
    }

    /// An interval around the values that the next cell of `var` may take. It may have holes.
    #[inline]
    pub fn domain(&mut self, var: VarId) -> Result<Interval, Origin> {
        let steady = self.steady_range(var)?;
        let varying = &self.model.vars[var].guide.varying;
        self.trim(
            var,
            if varying.is_empty() {
                steady
            } else {
                self.limited(var, steady, varying)?
            },
        )
    }

    /// Narrows `range` by the demands, and by the rules that are not plain limits.
    #[inline]
    pub fn trim(&self, var: VarId, range: Interval) -> Result<Interval, Origin> {
        if self.demands.is_empty() && self.model.vars[var].guide.views.is_empty() {
            return Ok(range);
        }
        let (mut range, unknown) = (range, Some(self.cell(var)));
        let mut apply = |place: Place, demand: Demand| {
            range = Choosing { place, unknown }.narrow(demand.expr, demand.want, range);
            if range.is_empty() {
                ControlFlow::Break(demand.origin)
            } else {
                ControlFlow::Continue(())
            }
        };
        let demanded = self
            .demands
            .iter()
            .try_for_each(|&demand| apply(self.place(), demand));
        let failure = demanded
            .break_value()
            .or_else(|| self.instances(var, &mut apply).break_value());
        failure.map_or(Ok(range), Err)
    }

    /// The allowed value in `domain` that is closest to `want`, as far as a short search can tell.
    #[inline]
    pub fn snap(&self, var: VarId, domain: Interval, want: Value) -> Result<Value, Origin> {
        const STEPS: usize = 24;
        let want = domain.nearest(want);
        let Err(origin) = self.admit(var, want) else {
            return Ok(want);
        };
        let search = |mut range: Interval, upwards: bool| {
            for _ in 0..STEPS {
                range = self
                    .trim(var, Some(range).filter(|range| !range.is_empty())?)
                    .ok()?;
                let end = if upwards { range.lo } else { range.hi };
                if self.admit(var, end).is_ok() {
                    return Some(end);
                }
                range = if upwards {
                    Interval::new(end + 1, range.hi)
                } else {
                    Interval::new(range.lo, end - 1)
                };
            }
            None
        };
        let found = [
            search(Interval::new(domain.lo, want - 1), false),
            search(Interval::new(want + 1, domain.hi), true),
        ];
        found
            .into_iter()
            .flatten()
            .min_by_key(|value| (value - want).abs())
            .ok_or(origin)
    }

    #[inline]
    pub fn admit(&self, var: VarId, value: Value) -> Result<(), Origin> {
        if self.model.vars[var]
            .language()
            .is_some_and(|language| !language.can_end(0, value as usize))
        {
            let spelling = self
                .model
                .spellings
                .iter()
                .rfind(|spelling| spelling.var == var);
            return Err(spelling.map_or(Origin::Layout, |spelling| {
                Origin::Constraint(spelling.constraint)
            }));
        }
        self.trim(var, Interval::point(value)).map(drop)
    }

    /// Visits each instance of a rule in which the current cell of `var` takes part.
    pub fn instances<B>(
        &self,
        var: VarId,
        visit: &mut impl FnMut(Place, Demand<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (model, scope) = (self.model, self.model.vars[var].scope);
        model.vars[var].guide.views.iter().try_for_each(|view| {
            let rule = &model.rules[view.rule];
            let demand = Demand {
                expr: &rule.expr,
                want: Interval::TRUE,
                origin: rule.origin,
            };
            if view.subscripts.is_empty() {
                return self
                    .place()
                    .each(model.between(scope, rule.scope), &mut |place| {
                        visit(place, demand)
                    });
            }
            match self.rows_for(var, view) {
                Some(rows) => visit(
                    Place {
                        rows: &rows,
                        ..self.place()
                    },
                    demand,
                ),
                None => ControlFlow::Continue(()),
            }
        })
    }

    /// The rows at which the subscripts of `view` select the current cell of `var`.
    fn rows_for(&self, var: VarId, view: &View) -> Option<Rows> {
        let (model, here) = (self.model, self.place());
        let levels = model.subscripted(var, view.subscripts.len());
        let (mut rows, mut moved) = (self.rows, false);
        for &scope in &model.scopes[model.rules[view.rule].scope].path {
            let offset = levels
                .iter()
                .zip(&view.subscripts)
                .find_map(|(&level, subscript)| {
                    let (_, step) = subscript
                        .as_offset_index()
                        .filter(|(index, _)| *index == scope)?;
                    Some(((here.row(level) - here.run(level).start) as Value).saturating_sub(step))
                });
            match offset {
                Some(offset) => {
                    let row = Place {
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
        let selected = Place {
            rows: &rows,
            ..here
        }
        .subscripted(var, &view.subscripts);
        (selected == Some(self.cell(var))).then_some(rows)
    }
}
