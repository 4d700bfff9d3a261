//! What the words about a sequence of values or tuples share.

mod declare;
mod tuples;

pub use declare::{arrangement, parse};
pub use tuples::Tuples;
