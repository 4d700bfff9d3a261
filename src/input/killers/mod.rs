//! The classic killers: inputs that are known to defeat common slow or wrong solutions.
//!
//! Each family looks at the `roles` of the variables, never at their names, and proposes recipes. A
//! recipe is a value with parameters. It overwrites some columns of an ordinary random input, so
//! that everything it does not care about is already valid.

mod arrays;
mod graph_layouts;
mod graphs;
mod grids;
mod keys;
mod killer;
mod numbers;
mod phases;
mod points;
mod queries;
mod runs;
mod strings;
mod variation;

use super::generate::{SHAPES_WORK, Shape, fit_work};
use super::model::Model;
pub use variation::varied;

const MAX_KILLERS: usize = 30;
const MAX_LARGE: usize = 16;

/// Lists the killers that the constraints seem to allow, best first.
pub fn killers(model: &Model) -> Vec<Shape> {
    let families = [
        graphs::killers,
        grids::killers,
        strings::killers,
        queries::killers,
        arrays::killers,
        points::killers,
        numbers::killers,
    ];
    // The families take turns, so that a limit cuts off the weakest killers of each.
    let mut ranked: Vec<_> = families
        .into_iter()
        .flat_map(|family| {
            let possible = family(model).into_iter();
            possible
                .filter(|killer| killer.is_possible(model))
                .enumerate()
        })
        .collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut large = 0;
    ranked.retain(|(_, killer)| {
        large += usize::from(killer.is_large());
        large <= MAX_LARGE || !killer.is_large()
    });
    ranked.truncate(MAX_KILLERS);
    let mut shapes: Vec<_> = ranked
        .iter()
        .map(|(_, killer)| killer.shape(model))
        .collect();
    fit_work(model, &mut shapes, SHAPES_WORK / 4);
    shapes
}
