//! Edge cases, derived from the constraints: each shape is a name, wished ranges and a style.

mod scalars;
mod structures;

use super::style::{GraphStyle, MAX, MIN, Pick, Spread, Style};
use super::{Effort, generate};
use crate::input::Rng;
use crate::input::bounds::Extreme;
use crate::input::expr::Value;
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::{Model, VarId};
use crate::input::solve::{Estimate, cells, sizes};

const MAX_SHAPES: usize = 60;
const MAX_LARGE: usize = 25;

/// One kind of edge case.
#[derive(Debug, Clone)]
pub struct Shape {
    name: String,
    wishes: Vec<Interval>,
    style: Style,
    cells: Value,
}

impl Shape {
    /// Says which shape it is, in letters, digits, `_` and `-`. It is unique even if case is ignored.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn new(model: &Model, name: impl Into<String>, estimate: &Estimate, style: Style) -> Self {
        Self {
            name: name.into(),
            wishes: estimate.ranges.clone(),
            style,
            cells: cells(model, estimate),
        }
    }

    pub(in crate::input) fn make(&self, model: &Model, rng: &mut Rng) -> Option<Vec<u8>> {
        // A shape of some other format has nothing to say about this one.
        let own = self.wishes.len() == model.vars.len();
        own.then(|| generate(model, &self.wishes, &self.style, Effort::Faithful, rng).ok())
            .flatten()
    }
}

pub fn shapes(model: &Model, extremes: &[Extreme]) -> Vec<Shape> {
    let is_flat = model.scopes.len() == 1
        && model
            .vars
            .iter()
            .all(|var| var.presence.is_none() && !var.is_text());
    let mut wanted = if is_flat {
        scalars::shapes(model, extremes)
    } else {
        structures::shapes(model, extremes)
    };
    let largest = wanted.iter().map(|shape| shape.cells).max().unwrap_or(0);
    let usual = wanted
        .iter()
        .find(|shape| shape.name == "max-random")
        .map_or(largest, |shape| shape.cells);
    let is_large = |shape: &Shape| shape.cells > 100 && shape.cells >= usual / 4;
    let mut large = 0;
    wanted.retain(|shape| {
        large += usize::from(is_large(shape));
        large <= MAX_LARGE || !is_large(shape)
    });
    wanted.truncate(MAX_SHAPES);
    let mut taken = std::collections::BTreeSet::new();
    for shape in &mut wanted {
        let mut names = (1..).map(|n| {
            if n == 1 {
                shape.name.clone()
            } else {
                format!("{}-{n}", shape.name)
            }
        });
        shape.name = names
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default();
    }
    wanted.sort_by_key(|shape| shape.cells);
    wanted
}

/// A variable's name as part of a shape's name: `sum(len(s))` becomes `sum-len-s`.
fn slug(model: &Model, var: VarId) -> String {
    let label = model.vars[var].label();
    let words = label
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let slug: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(32)
        .collect();
    if slug.is_empty() {
        "rounds".to_owned()
    } else {
        slug
    }
}

/// The smallest input that touches a bound.
fn witness(model: &Model, Extreme { var, upper, value }: Extreme) -> Option<Shape> {
    let mut estimate = Estimate::around(model, var)?;
    estimate.aim(var, value);
    let terms = model
        .totals
        .iter()
        .find(|total| total.var == var)
        .map(|total| total.term.vars())
        .unwrap_or_default();
    sizes(model)
        .filter(|size| !terms.contains(size))
        .for_each(|size| estimate.aim(size, -INFINITY));
    let mut style = Style {
        spread: Spread::Greedy,
        ..Style::plain(model, MIN, Pick::Uniform)
    };
    terms
        .into_iter()
        .chain([var])
        .for_each(|var| style.picks[var] = if upper { MAX } else { MIN });
    let path = model.scopes[model.vars[var].scope]
        .path
        .iter()
        .filter_map(|&scope| model.scopes[scope].presence);
    for presence in path.chain(model.vars[var].presence) {
        let mut branches = (0..64).filter(|&branch| presence.includes(branch));
        branches.any(|branch| estimate.restrict(presence.choice, Interval::point(branch)));
    }
    if let Some((_, end)) = model.vars[var].guide.edge {
        style.graph = GraphStyle::Ordered {
            mirrored: upper,
            swapped: end == 1,
        };
    }
    Some(Shape::new(
        model,
        format!("{}-{}", slug(model, var), if upper { "max" } else { "min" }),
        &estimate,
        style,
    ))
}
