//! Ranges of all variables at once, tightened against each other before any input exists.

use super::narrow::{Leaf, LeafValues};
use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatPart;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Model, Rule};

/// Tightening stops after visiting this many expression nodes. Stopping early only leaves ranges
/// wider.
const WORK_LIMIT: usize = 200_000;
const TRIAL_WORK_LIMIT: usize = 4_000;

/// A conflict names a constraint that cannot hold, and the variable that it leaves without values.
#[derive(Debug, Clone, Copy)]
pub struct Conflict {
    pub origin: FormatPart,
    pub var: Option<VarId>,
}

/// An estimate holds a range for every variable. A range may be too wide, but never too narrow.
#[derive(Clone)]
pub struct Estimate<'a> {
    model: &'a Model,
    pub ranges: Vec<Interval>,
    /// `focus` holds a variable that is taken to occur, so that the rules about it bind what is
    /// around it too.
    focus: Option<VarId>,
}

struct RangeContext<'a> {
    estimate: &'a Estimate<'a>,
    unknown: Option<VarId>,
}

impl LeafValues for RangeContext<'_> {
    fn leaf(&self, expr: &Expr) -> Leaf {
        let Estimate { model, ranges, .. } = self.estimate;
        let range = match expr {
            Expr::Var(var) if Some(*var) == self.unknown => return Leaf::Unknown,
            Expr::Var(var) => ranges[*var],
            Expr::Index(scope) => Interval::new(1, model.scopes[*scope].longest),
            Expr::Letters(text, _) => Interval::new(0, self.estimate.span(text).hi),
            _ => Interval::EMPTY,
        };
        if range.is_empty() {
            Leaf::Skipped
        } else {
            Leaf::Within(range)
        }
    }
}

impl<'a> Estimate<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            ranges: model.ranges(),
            focus: None,
        }
    }

    /// Returns the ranges of those inputs in which `var` occurs, or `None` if there are none.
    pub fn around(model: &'a Model, var: VarId) -> Option<Self> {
        let mut this = Self {
            focus: Some(var),
            ..Self::new(model)
        };
        let path = model.scopes[model.vars[var].scope]
            .path
            .iter()
            .map(|&scope| &model.scopes[scope]);
        for branch_mask in path
            .clone()
            .filter_map(|scope| scope.branch_mask)
            .chain(model.vars[var].branch_mask)
        {
            let branch = Interval::point(branch_mask.branches.trailing_zeros().into());
            if branch_mask.branches.is_power_of_two() && !this.restrict(branch_mask.choice, branch)
            {
                return None;
            }
        }
        let occurs = path
            .clone()
            .all(|scope| this.require(&scope.count, Interval::at_least(1)));
        (occurs
            && !this.ranges[var].is_empty()
            && this.tighten(u128::MAX, WORK_LIMIT, &mut Vec::new()).is_ok())
        .then_some(this)
    }

    /// Returns an interval that holds every value that `expr` can have.
    pub fn span(&self, expr: &Expr) -> Interval {
        RangeContext {
            estimate: self,
            unknown: None,
        }
        .reach(expr, Interval::ALL)
        .unwrap_or(Interval::ALL)
    }

    /// Works like `span` for a count or a length, which is 0 if its branch has been ruled out.
    pub fn size(&self, expr: &Expr) -> Interval {
        if expr.any(|e| matches!(*e, Expr::Var(var) if self.ranges[var].is_empty())) {
            return Interval::FALSE;
        }
        self.span(expr)
    }

    /// Returns what is left of `range` for `var` if `expr` is to lie in `want`.
    pub fn solve(&self, var: VarId, range: Interval, expr: &Expr, want: Interval) -> Interval {
        RangeContext {
            estimate: self,
            unknown: Some(var),
        }
        .narrow(expr, want, range)
    }

    /// Applies every rule. Returns the variables left without values that an input could do
    /// without.
    pub fn propagate(&mut self) -> Result<Vec<Conflict>, Conflict> {
        let constant =
            |rule: &&Rule| rule.mentions == 0 && self.span(&rule.expr) == Interval::FALSE;
        if let Some(rule) = self.model.rules.iter().find(constant) {
            return Err(Conflict {
                origin: rule.origin,
                var: None,
            });
        }
        let mut emptied = Vec::new();
        self.tighten(u128::MAX, WORK_LIMIT, &mut emptied)
            .map(|()| emptied)
    }

    fn occurs(&self, id: VarId) -> bool {
        let var = &self.model.vars[id];
        (var.scope == ROOT && var.branch_mask.is_none())
            || self.focus.is_some_and(|f| self.model.accompanies(id, f))
    }

    /// Tells whether `rule` applies to every value of `var`, and not only to those whose row has
    /// the rule's other variables.
    fn binds(&self, rule: &Rule, var: VarId) -> bool {
        let (model, own) = (self.model, self.model.vars[var].scope);
        let always_runs = model.encloses(own, rule.scope)
            && self.rows(model.between(own, rule.scope)).lo > 0
            && rule
                .vars()
                .all(|other| model.vars[other].branch_mask.is_none());
        always_runs
            || [Some(var), self.focus.filter(|_| self.occurs(var))]
                .into_iter()
                .flatten()
                .any(|witness| {
                    model.encloses(rule.scope, model.vars[witness].scope)
                        && rule.vars().all(|other| model.accompanies(other, witness))
                })
    }

    /// Applies the rules about the `changed` variables, one bit each, until no range changes or the
    /// work runs out.
    fn tighten(
        &mut self,
        mut changed: u128,
        mut work_left: usize,
        emptied: &mut Vec<Conflict>,
    ) -> Result<(), Conflict> {
        const ROUNDS: usize = 64;
        for _ in 0..ROUNDS {
            let stale = std::mem::take(&mut changed);
            for rule in self
                .model
                .rules
                .iter()
                .filter(|rule| rule.mentions & stale != 0)
            {
                for var in rule.vars() {
                    let Some(left) = work_left.checked_sub(rule.size) else {
                        return Ok(());
                    };
                    work_left = left;
                    let before = self.ranges[var];
                    if before.is_empty() || !self.binds(rule, var) {
                        continue;
                    }
                    self.ranges[var] = self.solve(var, before, &rule.expr, Interval::TRUE);
                    changed |= u128::from(self.ranges[var] != before) << var;
                    if self.ranges[var].is_empty() {
                        let conflict = Conflict {
                            origin: rule.origin,
                            var: Some(var),
                        };
                        if self.occurs(var) {
                            return Err(conflict);
                        }
                        emptied.push(conflict);
                    }
                }
            }
            if changed == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Confines `var` to `range` unless that is seen to be impossible.
    pub fn restrict(&mut self, var: VarId, range: Interval) -> bool {
        let before = self.ranges.clone();
        self.ranges[var] = before[var].intersect(range);
        let mut emptied = Vec::new();
        let possible = self.ranges[var] == before[var]
            || (!self.ranges[var].is_empty()
                && self
                    .tighten(1 << var, TRIAL_WORK_LIMIT, &mut emptied)
                    .is_ok()
                && !emptied
                    .iter()
                    .filter_map(|conflict| conflict.var)
                    .any(|other| self.model.accompanies(other, var)));
        if !possible {
            self.ranges = before;
        }
        possible
    }

    /// Confines the variables of `expr` so that it can lie in `want`.
    pub fn require(&mut self, expr: &Expr, want: Interval) -> bool {
        !self.span(expr).intersect(want).is_empty()
            && expr
                .vars()
                .into_iter()
                .all(|var| self.restrict(var, self.solve(var, self.ranges[var], expr, want)))
    }

    /// Fixes `var` at `goal`, or else as near to it as seems possible.
    pub fn fix_near(&mut self, var: VarId, goal: Value) {
        const STEPS: usize = 40;
        let range = self.ranges[var];
        let goal = range.nearest(goal);
        if range.is_empty() || self.restrict(var, Interval::point(goal)) {
            return;
        }
        for end in [range.hi, range.lo] {
            let reaching = |to: Value| Interval::new(goal.min(to), goal.max(to));
            if !self.clone().restrict(var, reaching(end)) {
                continue;
            }
            let (mut near, mut far) = (goal, end);
            for _ in 0..STEPS {
                let middle = near + (far - near) / 2;
                if middle == near {
                    break;
                }
                (near, far) = if self.clone().restrict(var, reaching(middle)) {
                    (near, middle)
                } else {
                    (middle, far)
                };
            }
            self.restrict(var, reaching(far));
            self.restrict(var, Interval::point(self.ranges[var].nearest(far)));
            return;
        }
    }

    /// Returns the product of the counts of `loops`.
    pub fn rows(&self, loops: &[usize]) -> Interval {
        loops
            .iter()
            .map(|&scope| &self.model.scopes[scope])
            .fold(Interval::TRUE, |rows, scope| {
                let count = Interval::apply(Op::Max, self.size(&scope.count), Interval::FALSE);
                rows.times(if scope.branch_mask.is_some() {
                    count.hull(Interval::FALSE)
                } else {
                    count
                })
            })
    }
}
