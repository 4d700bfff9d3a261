//! Finds inputs that are telling because of their answers. Nothing here runs a program: the caller
//! has the reference answer what is proposed, and hands the answers back.
//!
//! The `explorer` keeps a pool of small candidates. It draws some, lists the smallest
//! (`enumerate`), and makes the rest by `moves` from those with rare or extreme answers. Each has
//! `traits`, and `select` picks the few that cover the most traits with each kind of `answer`.

mod answer;
mod bisection;
mod cases;
mod dictionary;
mod edit;
mod enumerate;
mod explorer;
mod large;
mod lines;
mod moves;
mod nearby;
mod numbers;
mod pool;
mod select;
mod texts;
mod traits;
mod variety;

pub use answer::{largest_number, without_heading};
pub use cases::Cases;
pub use dictionary::Dictionary;
pub use explorer::{Explorer, LONGEST_CANDIDATE};
pub use large::LargeInput;
pub use nearby::nearby;
pub use variety::unreached_sizes;
