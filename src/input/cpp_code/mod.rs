//! Spells the parts of a model in C++, for `cpp` and for the checks of words.

mod code;
mod literal;

pub use code::{Code, WordCode, block};
pub use literal::{character, string};
