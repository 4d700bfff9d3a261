//! Shapes for layouts with arrays, strings, graphs, cases or queries, the most telling ones first.

use super::definition::{Need, Shape, slug};
use super::variants::{Variant, content_variants};
use super::witness::witness;
use crate::input::arithmetic::Value;
use crate::input::bounds::Extreme;
use crate::input::draw::{MAX, MIN, SpecialValue, Spread, Style, TextStyle, ValueStyle};
use crate::input::generate::scale::{balanced, large};
use crate::input::ids::{ROOT, VarId};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Model, VarKind};
use crate::input::ranges::{Estimate, counts_cases, sizes};

/// This size is large enough for a pattern to show, and small enough to read.
const SMALL: Value = 8;

pub fn shapes(model: &Model, extremes: &[Extreme]) -> Vec<Shape> {
    let mut list = ShapeList {
        model,
        shapes: Vec::new(),
    };
    let (least, small, most) = (
        sized(model, -INFINITY),
        sized(model, SMALL),
        large(model, &[]),
    );
    let style = |values| Style::plain(model, MAX, values);
    let extreme = |values, text| Style {
        text,
        ..style(values)
    };
    list.add(
        "min",
        &least,
        Style {
            text: TextStyle::FirstLetter,
            ..Style::plain(model, MIN, MIN)
        },
    );
    list.add("max-random", &most, style(ValueStyle::Uniform));
    // A graph without weights has no values to put at their bounds.
    let need = Need::unless(!(0..model.vars.len()).any(|id| {
        let var = &model.vars[id];
        var.is_text() || (var.is_number() && !var.sizing && model.edge_end(id).is_none())
    }));
    list.add("max-all-min", &most, extreme(MIN, TextStyle::FirstLetter))
        .need = need;
    list.add("max-all-max", &most, extreme(MAX, TextStyle::LastLetter))
        .need = need;
    list.witnesses(extremes, &least, &most);
    list.add(
        "min-size-max-values",
        &least,
        extreme(MAX, TextStyle::LastLetter),
    );
    for size in 1..=3 {
        let estimate = sized(model, size);
        if estimate.ranges != least.ranges && estimate.ranges != most.ranges {
            list.add(
                format!("size-{size}"),
                &estimate,
                style(ValueStyle::Uniform),
            );
        }
    }
    list.cases();
    let variants = content_variants(model);
    list.add_variants("max", &most, &variants);
    list.proportions(&most);
    if small.ranges != most.ranges {
        list.add(
            "small-all-min",
            &small,
            extreme(MIN, TextStyle::FirstLetter),
        );
        list.add("small-all-max", &small, extreme(MAX, TextStyle::LastLetter));
        list.add_variants("small", &small, &variants);
    }
    list.parameters(&small, &most);
    list.shapes
}

/// Fixes every size as near to `goal` as it can be, with at most three test cases.
fn sized(model: &Model, goal: Value) -> Estimate<'_> {
    let mut estimate = Estimate::new(model);
    sizes(model).for_each(|var| {
        estimate.fix_near(
            var,
            if counts_cases(model, var) {
                goal.min(3)
            } else {
                goal
            },
        )
    });
    estimate
}

struct ShapeList<'a> {
    model: &'a Model,
    shapes: Vec<Shape>,
}

impl ShapeList<'_> {
    fn add(&mut self, name: impl Into<String>, estimate: &Estimate, style: Style) -> &mut Shape {
        let index = self.shapes.len();
        self.shapes
            .push(Shape::new(self.model, name, estimate, style));
        &mut self.shapes[index]
    }

    /// Adds each variant that is possible within the ranges of `size`.
    fn add_variants(&mut self, prefix: &str, size: &Estimate, variants: &[Variant]) {
        for Variant {
            name,
            style,
            branch,
            is_redundant,
        } in variants
        {
            let mut estimate = size.clone();
            let is_possible = branch
                .is_none_or(|(choice, branch)| estimate.restrict(choice, Interval::point(branch)));
            if is_possible {
                self.add(format!("{prefix}-{name}"), &estimate, style.clone())
                    .need = Need::unless(*is_redundant);
            }
        }
    }

    /// Adds a shape for each bound that the smallest and the largest input are not sure to touch.
    fn witnesses(&mut self, extremes: &[Extreme], least: &Estimate, most: &Estimate) {
        let model = self.model;
        let open = extremes
            .iter()
            .filter(|&&extreme| !is_covered(model, extreme, least, most));
        self.shapes
            .extend(open.filter_map(|&extreme| witness(model, extreme)));
    }

    /// Adds shapes with as many test cases as possible, which share any cap on their total in
    /// different ways.
    fn cases(&mut self) {
        let model = self.model;
        let Some(count) = sizes(model).find(|&var| counts_cases(model, var)) else {
            return;
        };
        let mut estimate = Estimate::new(model);
        estimate.fix_near(count, INFINITY);
        let mut tiny = estimate.clone();
        sizes(model).for_each(|var| {
            let least = tiny.ranges[var].lo;
            tiny.restrict(var, Interval::at_most(least + 2));
        });
        self.add(
            "many-tiny-cases",
            &tiny,
            Style::plain(model, ValueStyle::Uniform, ValueStyle::Uniform),
        );
        let style = |sizes, spread| Style {
            spread,
            ..Style::plain(model, sizes, ValueStyle::Uniform)
        };
        self.add("many-even-cases", &estimate, style(MAX, Spread::Even));
        self.add(
            "many-mixed-cases",
            &estimate,
            style(ValueStyle::Log, Spread::Random),
        );
        if model
            .totals
            .iter()
            .any(|total| model.vars[total.var].sizing)
        {
            self.add(
                "one-huge-case-then-tiny",
                &estimate,
                style(MAX, Spread::Greedy),
            );
            let one = large(model, &[(count, 1)]);
            let is_usual = one.ranges == large(model, &[]).ranges;
            self.add("one-huge-case", &one, style(MAX, Spread::Greedy))
                .need = Need::unless(is_usual);
        }
    }

    /// Adds shapes that set sizes against each other: sparse and dense graphs, and flat and square
    /// grids.
    fn proportions(&mut self, most: &Estimate) {
        let model = self.model;
        let mut competing: Vec<_> = sizes(model)
            .filter(|&var| model.vars[var].is_number())
            .collect();
        competing.retain(|&var| {
            !counts_cases(model, var) || model.scopes[model.vars[var].scope].children.len() > 1
        });
        let mut plans = vec![("max-balanced".to_owned(), balanced(model))];
        for graph in model.graphs.iter().filter(|graph| !graph.traits.is_tree()) {
            if let (&[n], &[m]) = (
                &graph.vertices.vars()[..],
                &model.scopes[graph.scope].count.vars()[..],
            ) {
                plans.push((
                    "max-sparse".to_owned(),
                    vec![(n, INFINITY), (m, most.ranges[n].hi - 1)],
                ));
                let complete = (2 * model.vars[m].range.hi.max(0)).isqrt();
                plans.push(("max-dense".to_owned(), vec![(n, complete), (m, INFINITY)]));
                plans.push(("small-dense".to_owned(), vec![(n, 6), (m, 15)]));
            }
        }
        if competing.len() > 1 {
            plans.extend(competing.iter().take(4).map(|&var| {
                (
                    format!("max_{}-min", slug(model, var)),
                    vec![(var, -INFINITY)],
                )
            }));
        }
        let exact_sizes = plans.len();
        if let Some(&var) = competing
            .first()
            .filter(|&&var| most.ranges[var].hi > 2 * SMALL)
        {
            let (name, hi) = (slug(model, var), most.ranges[var].hi);
            plans.push((format!("{name}-max-minus-1"), vec![(var, hi - 1)]));
            plans.push((
                format!("{name}-pow2-plus-1"),
                vec![(var, (1 << (hi - 2).ilog2()) + 1)],
            ));
        }
        let mut known = vec![most.ranges.clone()];
        for (index, (name, goals)) in plans.into_iter().enumerate() {
            let estimate = large(model, &goals);
            if !known.contains(&estimate.ranges) {
                self.add(
                    name,
                    &estimate,
                    Style::plain(model, MAX, ValueStyle::Uniform),
                )
                .need = if index >= exact_sizes {
                    Need::OneSize(goals[0].0)
                } else {
                    Need::AllSizes
                };
                known.push(estimate.ranges);
            }
        }
    }

    /// Adds shapes that put a single value that sizes nothing, such as a window's width, at its
    /// ends and its middle.
    fn parameters(&mut self, small: &Estimate, most: &Estimate) {
        let model = self.model;
        let is_parameter = |&id: &VarId| {
            let var = &model.vars[id];
            let beside_sizes =
                var.scope == ROOT || sizes(model).any(|size| model.vars[size].scope == var.scope);
            var.is_number() && !var.sizing && beside_sizes && var.range.width() > 1
        };
        for var in (0..model.vars.len()).filter(is_parameter).take(3) {
            // A value that no size limits is unlikely to make work unless it is large.
            let is_free =
                model.vars[var].hints.is_free() && model.vars[var].hints.invariant.is_empty();
            for (name, value_style) in [
                ("min", MIN),
                ("max", MAX),
                ("half", ValueStyle::At(SpecialValue::Half, 0)),
            ] {
                let mut style = Style::plain(model, MAX, ValueStyle::Uniform);
                style.value_styles[var] = value_style;
                self.add(
                    format!("max_{}-{name}", slug(model, var)),
                    most,
                    style.clone(),
                )
                .need = Need::unless(is_free && value_style != MAX);
                if small.ranges != most.ranges {
                    self.add(format!("small_{}-{name}", slug(model, var)), small, style);
                }
            }
        }
    }
}

/// Tells whether the shapes at the `least` and the `most` size are sure to touch a bound.
fn is_covered(model: &Model, extreme: Extreme, least: &Estimate, most: &Estimate) -> bool {
    let Extreme {
        var: id,
        upper,
        value,
    } = extreme;
    let var = &model.vars[id];
    let estimate = if var.sizing && !upper { least } else { most };
    let range = estimate.ranges[id];
    let is_drawn = (var.sizing || var.is_number()) && !matches!(var.kind, VarKind::Total(_));
    let limits_allow_it = var.hints.invariant.iter().all(|limit| {
        let span = estimate.span(&limit.expr);
        if limit.upper {
            span.lo >= value
        } else {
            span.hi <= value
        }
    });
    let always_occurs =
        var.branch_mask.is_none() && estimate.rows(&model.scopes[var.scope].path).lo > 0;
    let is_end_of_range = value == if upper { range.hi } else { range.lo };
    is_drawn && var.hints.is_free() && limits_allow_it && always_occurs && is_end_of_range
}
