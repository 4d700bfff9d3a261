//! Random inputs at a chosen scale, and the ranges of the sizes at each scale.

use std::sync::OnceLock;

use super::attempts::{Effort, generate, unmet_constraint};
use crate::input::arithmetic::Value;
use crate::input::bounds::is_stated;
use crate::input::choices::{Choices, Rng};
use crate::input::draw::{Generator, MAX, SpecialValue, Style, ValueStyle};
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{MAX_CELLS, Model, Total, VarKind};
use crate::input::ranges::{Estimate, cells, counts_cases, holds_cases, sizes};

/// Above this many cells, an input with every size at its maximum is too costly to be the usual
/// large one.
const MAX_USUAL_CELLS: Value = 2_000_000;

/// A scale says how large a probe is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    /// The input has about four elements, with tiny values.
    Tiny,
    /// The input has about a dozen elements.
    Small,
    /// The input has about a thousand elements.
    Medium,
    /// The sizes are near their maxima.
    Full,
}

/// Each scale has one or more sets of target ranges, which are worked out on first use.
#[derive(Debug, Clone, Default)]
pub struct Scales([OnceLock<Vec<Vec<Interval>>>; 4]);

impl Scales {
    fn target_ranges(&self, model: &Model, scale: Scale, rng: &mut Rng) -> &[Interval] {
        let variants = self.0[scale as usize].get_or_init(|| match scale {
            Scale::Full => full(model),
            _ => vec![capped(model, scale, true), capped(model, scale, false)],
        });
        &variants[rng.index(variants.len())]
    }

    pub fn probe(
        &self,
        model: &Model,
        scale: Scale,
        rng: &mut Rng,
    ) -> Result<Vec<u8>, FormatError> {
        let sizes: &[ValueStyle] = match scale {
            Scale::Tiny | Scale::Small => &[
                ValueStyle::Uniform,
                ValueStyle::Uniform,
                ValueStyle::Uniform,
                MAX,
            ],
            Scale::Medium => &[ValueStyle::Uniform, ValueStyle::Log, ValueStyle::Mixed],
            Scale::Full => &[
                MAX,
                MAX,
                ValueStyle::At(SpecialValue::Max, -1),
                ValueStyle::Uniform,
            ],
        };
        let mut style = Style::random(model, sizes, rng);
        if scale == Scale::Tiny {
            style
                .value_styles
                .iter_mut()
                .filter(|value_style| **value_style == ValueStyle::Mixed)
                .for_each(|value_style| *value_style = ValueStyle::Uniform);
        }
        generate(
            model,
            self.target_ranges(model, scale, rng),
            &style,
            Effort::AnyValidInput,
            rng,
        )
        .map(|(input, _)| input)
        .map_err(|origin| unmet_constraint(model, origin))
    }

    /// Makes the random test with this index. The sizes cycle through small, medium, anything,
    /// medium and large.
    pub fn random(&self, model: &Model, index: u32, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        use ValueStyle::{Log, Mixed, Uniform};
        // Each size draws its own style from the list, and may then lie below its scale's range.
        let (scale, sizes, is_unpinned): (_, &[ValueStyle], _) = match index % 5 {
            _ if index == 4 => (Scale::Full, &[MAX], false),
            _ if is_large_random(index) => (Scale::Full, &[MAX, Uniform, Uniform, Uniform], true),
            0 => (Scale::Small, &[Uniform], false),
            1 => (Scale::Medium, &[Log], true),
            2 => (Scale::Full, &[Log], true),
            _ => (Scale::Medium, &[Uniform], false),
        };
        let mut target_ranges = self.target_ranges(model, scale, rng).to_vec();
        if is_unpinned {
            target_ranges
                .iter_mut()
                .for_each(|target| target.lo = -INFINITY);
        }
        // The first round of the scales is plainly uniform; the later ones vary the style as well.
        let mut style = if index < 5 {
            Style::plain(model, sizes[0], Uniform)
        } else {
            Style::random(model, sizes, rng)
        };
        for (var, value_style) in model.vars.iter().zip(&mut style.value_styles) {
            if var.scope == ROOT && var.is_number() && !var.sizing {
                *value_style = rng.one_of(&[Uniform, Uniform, Log, Log, Mixed]);
            }
        }
        generate(model, &target_ranges, &style, Effort::AnyValidInput, rng)
            .map(|(input, _)| input)
            .map_err(|origin| unmet_constraint(model, origin))
    }
}

/// Tells whether the random test with this index is drawn from the largest sizes.
pub fn is_large_random(index: u32) -> bool {
    index % 5 == 4
}

/// Estimates how many nodes of rules are visited for each value of an ordinary input.
pub fn work_per_value(model: &Model, rng: &mut Rng) -> Value {
    let (ranges, style) = (
        capped(model, Scale::Medium, true),
        Style::plain(model, MAX, ValueStyle::Uniform),
    );
    let mut generator = Generator::new(model, &ranges, &style, rng, 0);
    let _ = generator.walk();
    let kept = generator.drawn.saturating_sub(generator.wasted);
    let longest = model
        .rules
        .iter()
        .filter(|rule| !rule.derived)
        .map(|rule| rule.size)
        .max();
    (generator.draft.work() * longest.unwrap_or(0) / kept.max(1)) as Value
}

/// Returns ranges in which the loops multiply up to about the scale's number of elements.
fn capped(model: &Model, scale: Scale, few_cases: bool) -> Vec<Interval> {
    let (cases, by_depth) = match scale {
        Scale::Tiny => (2, [4, 3, 2]),
        Scale::Small => (3, [12, 5, 3]),
        _ => (4, [1000, 32, 10]),
    };
    let is_cases = |scope| few_cases && model.depth(scope) == 1 && holds_cases(model, scope);
    let depth = |scope: usize| {
        model.scopes[scope]
            .path
            .iter()
            .filter(|&&scope| !is_cases(scope))
            .count()
    };
    let depths = model
        .vars
        .iter()
        .map(|var| depth(var.scope) + usize::from(var.is_text() && var.sizing));
    let most = by_depth[depths.max().unwrap_or(1).clamp(1, 3) - 1];
    let mut estimate = Estimate::new(model);
    let mut cap = |expr: &Expr, most: Value| {
        let least = estimate.span(expr).lo;
        // A minimum above the cap still leaves a little to vary.
        [most.max(least + 2), most.max(least + 2) * 4]
            .into_iter()
            .any(|most| estimate.require(expr, Interval::at_most(most)))
    };
    for (id, scope) in model.scopes.iter().enumerate().skip(1) {
        cap(&scope.count, if is_cases(id) { cases } else { most });
    }
    for var in sizes(model) {
        cap(
            &Expr::Var(var),
            most + Value::from(model.vars[var].is_number()),
        );
    }
    if scale == Scale::Tiny {
        for (id, var) in model
            .vars
            .iter()
            .enumerate()
            .filter(|(_, var)| var.is_number() && !var.sizing)
        {
            let (origin, unit) = (estimate.ranges[id].nearest(0), 10i128.pow(var.places()));
            let reach = if var.scope == ROOT { 9 } else { 5 } * unit;
            estimate.restrict(id, Interval::new(origin - reach, origin + reach));
        }
    }
    estimate.ranges
}

/// Returns the ranges of the usual large input. The goals in `first` take precedence over all other
/// sizes.
pub fn large<'a>(model: &'a Model, first: &[(VarId, Value)]) -> Estimate<'a> {
    let mut estimate = Estimate::new(model);
    first
        .iter()
        .for_each(|&(var, goal)| estimate.fix_near(var, goal));
    let (cases, others): (Vec<_>, Vec<_>) = sizes(model).partition(|&var| counts_cases(model, var));
    others
        .into_iter()
        .for_each(|var| estimate.fix_near(var, INFINITY));
    let mut everything = estimate.clone();
    cases
        .iter()
        .for_each(|&var| everything.fix_near(var, INFINITY));
    let is_cap = |total: &&Total| model.vars[total.var].sizing && is_stated(model, total.var, true);
    let caps: Vec<_> = model.totals.iter().filter(is_cap).collect();
    if caps.is_empty() && cells(model, &everything) <= MAX_USUAL_CELLS {
        return everything;
    }
    // Spending a cap in full would override a size that was asked to stay below its maximum.
    let held_back = |total: &Total| {
        first
            .iter()
            .any(|&(var, goal)| goal < model.vars[var].range.hi && total.term.mentions(var))
    };
    caps.into_iter()
        .filter(|total| !held_back(total))
        .for_each(|total| estimate.fix_near(total.var, INFINITY));
    cases.into_iter().for_each(|var| estimate.fix_near(var, 1));
    estimate
}

/// Fixes every size as near to `goal` as it can be, with at most three test cases.
pub fn sized(model: &Model, goal: Value) -> Estimate<'_> {
    let mut estimate = Estimate::new(model);
    for var in sizes(model) {
        let is_cases = counts_cases(model, var);
        estimate.fix_near(var, if is_cases { goal.min(3) } else { goal });
    }
    estimate
}

/// Returns goals that give the loop `scope` about this many rounds.
pub fn rounds(model: &Model, scope: ScopeId, goal: Value) -> Vec<(VarId, Value)> {
    let counts = model.scopes[scope].count.vars().into_iter();
    counts.map(|var| (var, goal)).collect()
}

/// Returns goals that make the sizes as large as they can be together, which matters under
/// `n*m <= 10^6`.
pub fn balanced(model: &Model) -> Vec<(VarId, Value)> {
    let competing: Vec<_> = sizes(model)
        .filter(|&var| !counts_cases(model, var))
        .collect();
    let fits = |least: Value| {
        let mut estimate = Estimate::new(model);
        competing.iter().all(|&var| {
            estimate.restrict(var, Interval::at_least(least.min(model.vars[var].range.hi)))
        })
    };
    let (mut lo, mut hi) = (0, MAX_CELLS as Value);
    while lo < hi {
        let middle = (lo + hi + 1) / 2;
        (lo, hi) = if fits(middle) {
            (middle, hi)
        } else {
            (lo, middle - 1)
        };
    }
    competing.into_iter().map(|var| (var, lo)).collect()
}

fn full(model: &Model) -> Vec<Vec<Interval>> {
    let mut goals = vec![Vec::new(), balanced(model)];
    for var in sizes(model).take(6) {
        let many = counts_cases(model, var)
            && model
                .totals
                .iter()
                .any(|total| model.vars[total.var].sizing);
        if many || !counts_cases(model, var) {
            goals.push(vec![(
                var,
                if many {
                    model.vars[var].range.hi.isqrt()
                } else {
                    INFINITY
                },
            )]);
        }
    }
    let loosened = |goals: Vec<_>| {
        let pinned = large(model, &goals).ranges;
        let target_ranges = model
            .vars
            .iter()
            .zip(pinned)
            .map(|(var, pinned)| match var.kind {
                VarKind::Total(_) => var.range,
                _ if var.sizing => Interval::new(pinned.lo - pinned.lo / 10, pinned.hi),
                _ => pinned,
            });
        target_ranges.collect()
    };
    goals.into_iter().map(loosened).collect()
}
