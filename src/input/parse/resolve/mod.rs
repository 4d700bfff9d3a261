//! Looks up names and checks types, turning syntax into integer expressions.

mod call;
mod comparison;
mod indices;
mod positions;
mod relation;
mod resolver;
mod term;

pub use indices::bind_indices;
pub use resolver::{Names, Resolver};
