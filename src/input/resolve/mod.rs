//! Looks up names and checks types, turning syntax into integer expressions. A word reads its
//! `Arguments` through this.

mod arguments;
mod call;
mod comparison;
mod indices;
mod positions;
mod relation;
mod resolver;
mod rules;
mod term;
mod vocabulary;
mod word_call;

pub use arguments::Arguments;
pub use indices::bind_indices;
pub use resolver::{Names, Resolver};
pub use rules::add_rules;
pub use word_call::{Declaration, Type, WordCall};
