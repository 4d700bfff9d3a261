//! Derives edge cases from the constraints. Each shape is a name, target ranges and a style.

mod cost;
mod definition;
mod scalars;
mod structures;
mod variants;
mod witness;

use crate::input::bounds::Extreme;
use crate::input::model::Model;
pub use cost::{SHAPES_WORK, fit_work};
pub use definition::{Rewrite, Shape};

const MAX_SHAPES: usize = 60;
const MAX_LARGE: usize = 25;

/// Lists the edge cases of a format from small to large, with unique names and a bounded number of
/// large ones.
pub fn shapes(model: &Model, extremes: &[Extreme]) -> Vec<Shape> {
    let is_flat = model.scopes.len() == 1
        && model
            .vars
            .iter()
            .all(|var| var.branch_mask.is_none() && !var.is_text());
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
    wanted.iter_mut().for_each(|shape| shape.reduce(model));
    fit_work(model, &mut wanted, SHAPES_WORK);
    wanted.sort_by_key(|shape| shape.cells);
    wanted
}
