//! Shapes for layouts with arrays, strings, graphs, cases or queries, the most telling ones first.

use rand::SeedableRng;

use super::definition::{Shape, slug};
use super::family::Family::{self, Bounds, Cases, Extremes, Graphs, Parameters, Sizes};
use super::variants::{Variant, content_variants};
use super::witness::witness;
use crate::input::arithmetic::Value;
use crate::input::bounds::Extreme;
use crate::input::choices::Rng;
use crate::input::draw::ValueStyle::{self, Log, Uniform};
use crate::input::draw::{GraphStyle, MAX, MIN, SpecialValue, Spread, Style, TextStyle, TreeShape};
use crate::input::expr::Expr;
use crate::input::generate::scale::{balanced, large, sized};
use crate::input::ids::VarId;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Graph, Model, VarKind};
use crate::input::ranges::{Estimate, counts_cases, sizes};
use crate::input::roles::Roles;

/// This size is large enough for a pattern to show, and small enough to read.
const SMALL: Value = 8;
/// Among this many rows, every branch of a `oneof` is as good as sure to be taken.
const MANY_ROWS: Value = 2000;
/// This many shapes have sizes that are drawn.
const DRAWN_SIZES: u64 = 10;

pub fn shapes(model: &Model, roles: &Roles, extremes: &[Extreme]) -> Vec<Shape> {
    let mut list = ShapeList {
        model,
        roles,
        least: sized(model, -INFINITY),
        small: sized(model, SMALL),
        most: large(model, &[]),
        shapes: Vec::new(),
    };
    list.bounds(extremes);
    list.extremes();
    list.cases();
    list.densities();
    list.ring();
    list.variants();
    list.sizes();
    list.parameters();
    list.shapes
}

struct ShapeList<'a> {
    model: &'a Model,
    roles: &'a Roles,
    least: Estimate<'a>,
    small: Estimate<'a>,
    most: Estimate<'a>,
    shapes: Vec<Shape>,
}

impl<'a> ShapeList<'a> {
    fn add(&mut self, family: Family, name: impl Into<String>, size: &Estimate, style: Style) {
        let shape = Shape::new(self.model, family, name, size, style);
        self.shapes.push(shape);
    }

    /// Adds an input with random contents that is as large as `goals` leave it.
    fn add_large(&mut self, family: Family, name: impl Into<String>, goals: &[(VarId, Value)]) {
        self.add(family, name, &large(self.model, goals), self.style(Uniform));
    }

    fn style(&self, values: ValueStyle) -> Style {
        Style::plain(self.model, MAX, values)
    }

    /// Returns the largest size and a small one, each with the start of its shapes' names.
    fn both_sizes(&self) -> [(&'static str, Estimate<'a>); 2] {
        [("max", self.most.clone()), ("small", self.small.clone())]
    }

    /// Adds the smallest and the largest input, and one for each bound that those may miss.
    fn bounds(&mut self, extremes: &[Extreme]) {
        let (model, least, most) = (self.model, self.least.clone(), self.most.clone());
        let style = Style {
            text: TextStyle::FirstLetter,
            ..Style::plain(model, MIN, MIN)
        };
        self.add(Bounds, "min", &least, style);
        self.add(Bounds, "max-random", &most, self.style(Uniform));
        let open = (extremes.iter()).filter(|&&it| !is_covered(model, it, &least, &most));
        self.shapes
            .extend(open.filter_map(|&extreme| witness(model, extreme)));
    }

    fn extremes(&mut self) {
        let model = self.model;
        let [highest, lowest] =
            [(MAX, TextStyle::LastLetter), (MIN, TextStyle::FirstLetter)].map(|(values, text)| {
                Style {
                    text,
                    ..self.style(values)
                }
            });
        // A graph without weights has no values to put at their bounds.
        let has_values = model.vars.iter().enumerate().any(|(id, var)| {
            var.is_text() || (var.is_number() && !var.sizing && model.edge_end(id).is_none())
        });
        for (prefix, size) in self.both_sizes().into_iter().filter(|_| has_values) {
            self.add(
                Extremes,
                format!("{prefix}-all-max"),
                &size,
                highest.clone(),
            );
            self.add(Extremes, format!("{prefix}-all-min"), &size, lowest.clone());
        }
        self.add(
            Extremes,
            "min-size-max-values",
            &self.least.clone(),
            highest,
        );
    }

    /// Adds each variant of the contents at each size that allows it.
    fn variants(&mut self) {
        let variants = content_variants(self.model, self.roles);
        for (prefix, size) in self.both_sizes() {
            let is_large = size.ranges != self.small.ranges;
            for variant in variants.iter().filter(|it| !(is_large && it.is_redundant)) {
                let Variant { name, branch, .. } = variant;
                let mut size = size.clone();
                if branch.is_none_or(|(choice, at)| size.restrict(choice, Interval::point(at))) {
                    let name = format!("{prefix}-{name}");
                    self.add(variant.family, name, &size, variant.style.clone());
                }
            }
        }
    }

    /// Adds shapes with as many test cases as possible, which share any cap on their total in
    /// different ways.
    fn cases(&mut self) {
        let model = self.model;
        let Some(count) = sizes(model).find(|&var| counts_cases(model, var)) else {
            return;
        };
        let mut many = Estimate::new(model);
        many.fix_near(count, INFINITY);
        let mut tiny = many.clone();
        sizes(model).for_each(|var| {
            let least = tiny.ranges[var].lo;
            tiny.restrict(var, Interval::at_most(least + 2));
        });
        let style = |sizes, spread| Style {
            spread,
            ..Style::plain(model, sizes, Uniform)
        };
        self.add(
            Cases,
            "many-tiny-cases",
            &tiny,
            style(Uniform, Spread::Even),
        );
        self.add(Cases, "many-even-cases", &many, style(MAX, Spread::Even));
        self.add(Cases, "many-mixed-cases", &many, style(Log, Spread::Random));
        if (model.totals.iter()).any(|total| model.vars[total.var].sizing) {
            let (greedy, one) = (style(MAX, Spread::Greedy), large(model, &[(count, 1)]));
            self.add(Cases, "one-huge-case-then-tiny", &many, greedy.clone());
            if one.ranges != self.most.ranges {
                self.add(Cases, "one-huge-case", &one, greedy);
            }
        }
    }

    /// Adds dense and sparse graphs, whether or not a word declares them.
    fn densities(&mut self) {
        let model = self.model;
        let declared = model.graphs.iter().filter(|graph| !graph.traits.is_tree());
        let declared = declared.map(|graph| (graph.vertices.vars(), graph.scope));
        let seen = self.roles.edges.iter().filter(|_| model.graphs.is_empty());
        let seen = seen.map(|list| (vec![list.vertex_count], model.vars[list.ends[0]].scope));
        for (vertices, scope) in Vec::from_iter(declared.chain(seen)) {
            if let (&[n], &[m]) = (&vertices[..], &model.scopes[scope].count.vars()[..])
                && n != m
            {
                let complete = (2 * model.vars[m].range.hi.max(0)).isqrt();
                let spanning = self.most.ranges[n].hi - 1;
                self.add_large(Graphs, "max-dense", &[(n, complete), (m, INFINITY)]);
                self.add_large(Graphs, "max-sparse", &[(n, INFINITY), (m, spanning)]);
                self.add_large(Graphs, "small-dense", &[(n, 6), (m, 15)]);
            }
        }
    }

    /// Adds one cycle through all vertices, an odd one if the bounds allow it. Drawn edges hardly ever
    /// give every vertex the same degree.
    fn ring(&mut self) {
        let model = self.model;
        let ring_size = |graph: &Graph| {
            let mut size = Estimate::new(model);
            let length = match graph.vertices {
                Expr::Const(vertices) => vertices,
                Expr::Var(n) => {
                    size.fix_near(n, SMALL - 1);
                    size.ranges[n].lo
                }
                _ => return None,
            };
            let Expr::Var(m) = model.scopes[graph.scope].count else {
                return None;
            };
            size.restrict(m, Interval::point(length)).then_some(size)
        };
        if let Some(mut size) = model.graphs.iter().find_map(ring_size) {
            sizes(model).for_each(|var| size.fix_near(var, SMALL));
            let style = Style {
                graph: GraphStyle::Tree(TreeShape::PATH),
                ..self.style(Uniform)
            };
            self.add(Graphs, "small-ring", &size, style);
        }
    }

    /// Adds the tiniest sizes, sizes that are set against each other, and sizes that are drawn.
    fn sizes(&mut self) {
        let model = self.model;
        for size in 1..=3 {
            let estimate = sized(model, size);
            if estimate.ranges != self.least.ranges {
                self.add(
                    Sizes,
                    format!("size-{size}"),
                    &estimate,
                    self.style(Uniform),
                );
            }
        }
        let mut competing: Vec<_> = sizes(model)
            .filter(|&var| model.vars[var].is_number())
            .collect();
        competing.retain(|&var| {
            !counts_cases(model, var) || model.scopes[model.vars[var].scope].children.len() > 1
        });
        let mut plans = Vec::new();
        if competing.len() > 1 {
            let name = |var| format!("max_{}-min", slug(model, var));
            plans.extend((competing.iter().take(4)).map(|&var| (name(var), (var, -INFINITY))));
        }
        if let Some(&var) = (competing.first()).filter(|&&it| self.most.ranges[it].hi > 2 * SMALL) {
            let (name, hi) = (slug(model, var), self.most.ranges[var].hi);
            let past_power = (1 << (hi - 2).ilog2()) + 1;
            plans.push((format!("{name}-pow2-plus-1"), (var, past_power)));
            plans.push((format!("{name}-max-minus-1"), (var, hi - 1)));
        }
        self.add_large(Sizes, "max-balanced", &balanced(model));
        let mut plans = plans.into_iter();
        for number in 1..=DRAWN_SIZES {
            if self.small.ranges != self.most.ranges {
                let name = format!("sizes-{number}");
                let mut shape = Shape::new(model, Sizes, name, &self.most, self.style(Uniform));
                shape.draw_sizes(model, self.roles, &mut Rng::seed_from_u64(number));
                self.shapes.push(shape);
            }
            if let Some((name, goal)) = plans.next() {
                self.add_large(Sizes, name, &[goal]);
            }
        }
    }

    /// Adds shapes that put a lone number at its ends and its middle.
    fn parameters(&mut self) {
        let half = ValueStyle::At(SpecialValue::Half, 0);
        for (name, value_style) in [("max", MAX), ("min", MIN), ("half", half)] {
            for &var in self.roles.lone.iter().take(3) {
                let mut style = self.style(Uniform);
                style.value_styles[var] = value_style;
                for (prefix, size) in self.both_sizes() {
                    let name = format!("{prefix}_{}-{name}", slug(self.model, var));
                    self.add(Parameters, name, &size, style.clone());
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
    let rows = estimate.rows(&model.scopes[var.scope].path).lo;
    let always_occurs = rows >= var.branch_mask.map_or(1, |_| MANY_ROWS);
    let is_end_of_range = value == if upper { range.hi } else { range.lo };
    is_drawn && var.hints.is_free() && limits_allow_it && always_occurs && is_end_of_range
}
