//! Looks up names and checks types, turning syntax into integer expressions.

mod call;
mod comparison;
mod resolver;
mod term;

pub use resolver::{Names, Resolver};
