//! Shapes for layouts with arrays, strings, graphs, cases or queries, the most telling ones first.

use super::{Shape, slug, witness};
use crate::input::bounds::Extreme;
use crate::input::expr::Value;
use crate::input::generate::scale::{balanced, large};
use crate::input::generate::style::{
    GraphStyle, Landmark, MAX, MIN, Pick, Spread, Style, TextStyle,
};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Kind, Model, Node, ROOT, VarId};
use crate::input::solve::{Estimate, counts_cases, sizes};

/// Large enough for a pattern to show, small enough to read.
const SMALL: Value = 8;

pub fn shapes(model: &Model, extremes: &[Extreme]) -> Vec<Shape> {
    let mut list = List {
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
    list.add("max-random", &most, style(Pick::Uniform));
    list.add("max-all-min", &most, extreme(MIN, TextStyle::FirstLetter));
    list.add("max-all-max", &most, extreme(MAX, TextStyle::LastLetter));
    list.witnesses(extremes, &least, &most);
    list.add(
        "min-size-max-values",
        &least,
        extreme(MAX, TextStyle::LastLetter),
    );
    for size in 1..=3 {
        let estimate = sized(model, size);
        if estimate.ranges != least.ranges && estimate.ranges != most.ranges {
            list.add(format!("size-{size}"), &estimate, style(Pick::Uniform));
        }
    }
    list.cases();
    let variety = variety(model);
    for (name, style, goal) in &variety {
        let mut estimate = most.clone();
        if goal.is_none_or(|(var, value)| estimate.restrict(var, Interval::point(value))) {
            list.add(format!("max-{name}"), &estimate, style.clone());
        }
    }
    list.proportions(&most);
    if small.ranges != most.ranges {
        list.add(
            "small-all-min",
            &small,
            extreme(MIN, TextStyle::FirstLetter),
        );
        list.add("small-all-max", &small, extreme(MAX, TextStyle::LastLetter));
        for (name, style, goal) in variety {
            let mut estimate = small.clone();
            if goal.is_none_or(|(var, value)| estimate.restrict(var, Interval::point(value))) {
                list.add(format!("small-{name}"), &estimate, style);
            }
        }
    }
    list.parameters(&small, &most);
    list.shapes
}

/// Every size as near to `goal` as it can be, in at most three cases.
fn sized(model: &Model, goal: Value) -> Estimate<'_> {
    let mut estimate = Estimate::new(model);
    sizes(model).for_each(|var| {
        estimate.aim(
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

/// A name, a style, and perhaps a variable to fix.
type Variant = (String, Style, Option<(VarId, Value)>);

/// The looks that the contents of this layout can have.
fn variety(model: &Model) -> Vec<Variant> {
    let plain = |values| Style::plain(model, MAX, values);
    let mut variants = Vec::new();
    let mut add = |name: &str, style| variants.push((name.to_owned(), style, None));
    if !model.graphs.is_empty() {
        use GraphStyle::{Binary, Caterpillar, Deep, Disconnected, Multi, Ordered, Path, Star};
        let mut styles = vec![
            ("path", Path),
            ("star", Star),
            ("caterpillar", Caterpillar),
            ("binary", Binary),
        ];
        styles.extend([
            ("deep", Deep),
            (
                "ordered-path",
                Ordered {
                    mirrored: false,
                    swapped: false,
                },
            ),
        ]);
        if model
            .graphs
            .iter()
            .any(|graph| graph.tree.or(graph.connected).is_none())
        {
            styles.push(("disconnected", Disconnected));
        }
        if model
            .graphs
            .iter()
            .any(|graph| graph.tree.or(graph.simple).is_none())
        {
            styles.push(("multi-edges", Multi));
        }
        styles.into_iter().for_each(|(name, graph)| {
            add(
                name,
                Style {
                    graph,
                    ..plain(Pick::Uniform)
                },
            )
        });
    }
    if model.vars.iter().any(|var| var.is_text() && var.sizing) {
        use TextStyle::{Alternating, FirstLetter, Palindrome, Periodic, Sparse, TwoLetters};
        let styles = [
            ("one-letter", FirstLetter),
            ("two-letters", TwoLetters),
            ("alternating-letters", Alternating),
            ("periodic", Periodic),
            ("palindrome", Palindrome),
            ("mostly-one-letter", Sparse),
        ];
        styles.into_iter().for_each(|(name, text)| {
            add(
                name,
                Style {
                    text,
                    ..plain(Pick::Uniform)
                },
            )
        });
    }
    let is_element = |&var: &VarId| {
        let var = &model.vars[var];
        var.is_number() && !var.sizing && var.scope != ROOT && var.guide.edge.is_none()
    };
    let elements: Vec<_> = (0..model.vars.len()).filter(is_element).collect();
    // The ends of a range, as in `l <= r`. A pattern in them would only make every query trivial.
    let ends = elements.iter().flat_map(|&second| {
        let lower = model.vars[second]
            .guide
            .varying
            .iter()
            .filter(|limit| !limit.upper && !limit.expr.is_positional());
        lower
            .flat_map(|limit| limit.expr.vars())
            .filter(|first| elements.contains(first))
            .map(move |first| [first, second])
    });
    let ranges: Vec<_> = ends.filter(|[first, second]| first < second).collect();
    let has_values = elements
        .iter()
        .any(|var| !ranges.as_flattened().contains(var));
    let with_ends = |values, ends: [Pick; 2]| {
        let mut style = plain(values);
        ranges
            .iter()
            .for_each(|&[first, second]| [style.picks[first], style.picks[second]] = ends);
        style
    };
    if !ranges.is_empty() {
        add("wide", with_ends(Pick::Uniform, [MIN, MAX]));
        add("narrow", with_ends(Pick::Uniform, [Pick::Uniform, MIN]));
        if has_values {
            add("wide-all-max", with_ends(MAX, [MIN, MAX]));
        }
    }
    if !elements.is_empty() {
        let mut picks = vec![
            ("equal", Pick::Equal),
            ("sorted", Pick::Ascending),
            ("reversed", Pick::Descending),
        ];
        picks.extend([
            ("alternating", Pick::Alternating),
            ("few-distinct", Pick::Few),
            ("mixed-magnitudes", Pick::Log),
        ]);
        if elements
            .iter()
            .any(|&var| model.vars[var].range.lo < 0 && model.vars[var].range.hi >= 0)
        {
            picks.push(("all-zero", Pick::At(Landmark::Zero, 0)));
        }
        for (name, pick) in picks {
            add(
                name,
                with_ends(
                    pick,
                    [if has_values { Pick::Uniform } else { pick }, Pick::Uniform],
                ),
            );
        }
    }
    let mut kinds = Vec::new();
    branches(&model.body, &mut kinds);
    let at = variants.len().min(4);
    variants.splice(
        at..at,
        kinds
            .into_iter()
            .take(8)
            .map(|(name, goal)| (name, plain(Pick::Uniform), Some(goal))),
    );
    variants
}

/// Each branch of each `oneof`, named by its first literal or else its position.
fn branches(nodes: &[Node], found: &mut Vec<(String, (VarId, Value))>) {
    for node in nodes {
        match node {
            Node::Loop(_, body) => branches(body, found),
            Node::OneOf(choice, lines) => {
                found.extend(lines.iter().zip(0..).map(|(line, branch)| {
                    let name = match line {
                        Node::Line(items) => match &items[0] {
                            Node::Literal(word)
                                if word.len() <= 16
                                    && word.iter().all(u8::is_ascii_alphanumeric) =>
                            {
                                Some(format!("only-{}", word.escape_ascii()))
                            }
                            _ => None,
                        },
                        _ => None,
                    };
                    (
                        name.unwrap_or_else(|| format!("only-branch-{}", branch + 1)),
                        (*choice, branch),
                    )
                }))
            }
            _ => {}
        }
    }
}

struct List<'a> {
    model: &'a Model,
    shapes: Vec<Shape>,
}

impl List<'_> {
    fn add(&mut self, name: impl Into<String>, estimate: &Estimate, style: Style) {
        self.shapes
            .push(Shape::new(self.model, name, estimate, style));
    }

    /// A shape for each bound that the smallest and the largest input are not sure to touch.
    fn witnesses(&mut self, extremes: &[Extreme], least: &Estimate, most: &Estimate) {
        let model = self.model;
        let covered = |&&Extreme {
                           var: id,
                           upper,
                           value,
                       }: &&Extreme| {
            let var = &model.vars[id];
            let loops = &model.scopes[var.scope].path;
            let estimate = if var.sizing && !upper { least } else { most };
            let range = estimate.ranges[id];
            let chosen = var.sizing || var.is_number();
            let simple = var.guide.is_free()
                && (var.guide.steady.iter()).all(|limit| {
                    let span = estimate.span(&limit.expr);
                    if limit.upper {
                        span.lo >= value
                    } else {
                        span.hi <= value
                    }
                });
            chosen
                && simple
                && !matches!(var.kind, Kind::Total(_))
                && var.presence.is_none()
                && estimate.rows(loops).lo > 0
                && value == if upper { range.hi } else { range.lo }
        };
        let open = extremes.iter().filter(|extreme| !covered(extreme));
        self.shapes
            .extend(open.filter_map(|&extreme| witness(model, extreme)));
    }

    /// As many cases as possible, sharing any cap on their total in different ways.
    fn cases(&mut self) {
        let model = self.model;
        let Some(count) = sizes(model).find(|&var| counts_cases(model, var)) else {
            return;
        };
        let mut estimate = Estimate::new(model);
        estimate.aim(count, INFINITY);
        let mut tiny = estimate.clone();
        sizes(model).for_each(|var| {
            let least = tiny.ranges[var].lo;
            tiny.restrict(var, Interval::at_most(least + 2));
        });
        self.add(
            "many-tiny-cases",
            &tiny,
            Style::plain(model, Pick::Uniform, Pick::Uniform),
        );
        let style = |sizes, spread| Style {
            spread,
            ..Style::plain(model, sizes, Pick::Uniform)
        };
        self.add("many-even-cases", &estimate, style(MAX, Spread::Even));
        self.add(
            "many-mixed-cases",
            &estimate,
            style(Pick::Log, Spread::Random),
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
            self.add(
                "one-huge-case",
                &large(model, &[(count, 1)]),
                style(MAX, Spread::Greedy),
            );
        }
    }

    /// Sizes set against each other: sparse and dense graphs, flat and square grids.
    fn proportions(&mut self, most: &Estimate) {
        let model = self.model;
        let mut rivals: Vec<_> = sizes(model)
            .filter(|&var| model.vars[var].is_number())
            .collect();
        rivals.retain(|&var| {
            !counts_cases(model, var) || model.scopes[model.vars[var].scope].children.len() > 1
        });
        let mut plans = vec![("max-balanced".to_owned(), balanced(model))];
        for graph in model.graphs.iter().filter(|graph| graph.tree.is_none()) {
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
        if rivals.len() > 1 {
            plans.extend(rivals.iter().take(4).map(|&var| {
                (
                    format!("max_{}-min", slug(model, var)),
                    vec![(var, -INFINITY)],
                )
            }));
        }
        if let Some(&var) = rivals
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
        for (name, goals) in plans {
            let estimate = large(model, &goals);
            if !known.contains(&estimate.ranges) {
                self.add(name, &estimate, Style::plain(model, MAX, Pick::Uniform));
                known.push(estimate.ranges);
            }
        }
    }

    /// Single values that size nothing, such as a window's width, at their landmarks.
    fn parameters(&mut self, small: &Estimate, most: &Estimate) {
        let model = self.model;
        let is_parameter = |&id: &VarId| {
            let var = &model.vars[id];
            let beside_sizes =
                var.scope == ROOT || sizes(model).any(|size| model.vars[size].scope == var.scope);
            var.is_number() && !var.sizing && beside_sizes && var.range.width() > 1
        };
        for var in (0..model.vars.len()).filter(is_parameter).take(3) {
            for (name, pick) in [
                ("min", MIN),
                ("max", MAX),
                ("half", Pick::At(Landmark::Half, 0)),
            ] {
                let mut style = Style::plain(model, MAX, Pick::Uniform);
                style.picks[var] = pick;
                self.add(
                    format!("max_{}-{name}", slug(model, var)),
                    most,
                    style.clone(),
                );
                if small.ranges != most.ranges {
                    self.add(format!("small_{}-{name}", slug(model, var)), small, style);
                }
            }
        }
    }
}
