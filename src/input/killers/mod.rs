//! The classic killers: inputs that are known to defeat common slow or wrong solutions.
//!
//! Each family looks at the `roles` of the variables, never at their names, and proposes recipes. A
//! recipe is a value with parameters. It overwrites some columns of an ordinary random input, so
//! that everything it does not care about is already valid.

mod arrays;
mod figures;
mod graph_layouts;
mod graphs;
mod grids;
mod histories;
mod keys;
mod killer;
mod numbers;
mod phases;
mod points;
mod queries;
mod runs;
mod strings;
mod variation;
mod visits;

use super::generate::{Family, Shape};
use super::model::Model;
use super::roles::Roles;
pub use variation::varied;
pub use visits::aim_queries;

/// Lists the killers that the constraints seem to allow. Within each family the strongest come first.
pub fn killers(model: &Model, roles: &Roles) -> Vec<Shape> {
    let families = [
        (Family::Routes, graphs::killers(model, roles)),
        (Family::Grids, grids::killers(model, roles)),
        (Family::Strings, strings::killers(model, roles)),
        (Family::Ranges, queries::range_killers(model, roles)),
        (Family::Queries, queries::key_killers(model, roles)),
        (Family::Histories, histories::killers(model, roles)),
        (Family::Arrays, arrays::killers(model, roles)),
        (Family::Points, points::killers(model, roles)),
        (Family::Numbers, numbers::killers(model, roles)),
    ];
    let mut shapes = Vec::new();
    for (family, killers) in families {
        let possible = killers.iter().filter(|killer| killer.is_possible(model));
        shapes.extend(possible.map(|killer| killer.shape(model, family)));
    }
    shapes
}
