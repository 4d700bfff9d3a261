//! Draws one value at a time, from the range that the rules leave it and in a `Style`. `generate`
//! and the builders of words decide which value comes next.

mod branch;
mod cells;
mod chain;
mod counts;
mod distinct;
mod generator;
mod letters;
mod notes;
mod number;
mod recount;
mod running_total;
mod sampler;
mod share;
mod sorted;
mod style;
mod text;
mod total;
mod tree_shape;

pub use generator::{Generator, Step, WASTE};
pub use number::STYLED_RETRIES;
pub use style::{GraphStyle, MAX, MIN, SpecialValue, Spread, Style, TextStyle, ValueStyle};
pub use tree_shape::{Amount, ChildOrder, TreeShape};
