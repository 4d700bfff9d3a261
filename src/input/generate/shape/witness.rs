//! Builds a shape that touches one bound of one variable.

use super::definition::{Shape, slug};
use super::family::Family;
use crate::input::arithmetic::Value;
use crate::input::bounds::Extreme;
use crate::input::draw::{GraphStyle, MAX, MIN, Spread, Style, ValueStyle};
use crate::input::interval::{INFINITY, Interval};
use crate::input::model::Model;
use crate::input::ranges::{Estimate, cells, sizes};

const MANY_CELLS: Value = 5_000;

/// Returns the shape of the smallest input that touches a bound.
pub fn witness(model: &Model, Extreme { var, upper, value }: Extreme) -> Option<Shape> {
    let mut estimate = Estimate::around(model, var)?;
    estimate.fix_near(var, value);
    let terms = model
        .totals
        .iter()
        .find(|total| total.var == var)
        .map(|total| total.term.vars())
        .unwrap_or_default();
    sizes(model)
        .filter(|size| !terms.contains(size))
        .for_each(|size| estimate.fix_near(size, -INFINITY));
    // Where the bound forces a large input, values of mixed magnitudes keep the file shorter.
    let is_large = cells(model, &estimate) > MANY_CELLS;
    let others = if is_large {
        ValueStyle::Log
    } else {
        ValueStyle::Uniform
    };
    let mut style = Style {
        spread: Spread::Greedy,
        ..Style::plain(model, MIN, others)
    };
    terms
        .into_iter()
        .chain([var])
        .for_each(|var| style.value_styles[var] = if upper { MAX } else { MIN });
    let path = model.scopes[model.vars[var].scope]
        .path
        .iter()
        .filter_map(|&scope| model.scopes[scope].branch_mask);
    for branch_mask in path.chain(model.vars[var].branch_mask) {
        let mut branches = (0..64).filter(|&branch| branch_mask.includes(branch));
        branches.any(|branch| estimate.restrict(branch_mask.choice, Interval::point(branch)));
    }
    if let Some((_, end)) = model.edge_end(var) {
        style.graph = GraphStyle::Ordered {
            mirrored: upper,
            swapped: end == 1,
        };
    }
    Some(Shape::new(
        model,
        Family::Bounds,
        format!("{}-{}", slug(model, var), if upper { "max" } else { "min" }),
        &estimate,
        style,
    ))
}
