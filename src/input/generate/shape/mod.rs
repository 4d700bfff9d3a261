//! Derives edge cases from the constraints. Each shape is a name, target ranges and a style.

mod definition;
mod family;
mod scalars;
mod structures;
mod variants;
mod witness;

use crate::input::bounds::Extreme;
use crate::input::model::Model;
use crate::input::roles::Roles;
pub use definition::{Rewrite, Shape};
pub use family::Family;

/// Lists the edge cases of a format. Within each family the strongest come first.
pub fn shapes(model: &Model, roles: &Roles, extremes: &[Extreme]) -> Vec<Shape> {
    let is_flat = model.scopes.len() == 1
        && model
            .vars
            .iter()
            .all(|var| var.branch_mask.is_none() && !var.is_text());
    if is_flat {
        scalars::shapes(model, extremes)
    } else {
        structures::shapes(model, roles, extremes)
    }
}
