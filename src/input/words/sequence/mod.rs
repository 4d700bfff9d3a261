//! What the words about a sequence of values or tuples share.

mod cpp;
mod declare;
mod tuples;

pub use cpp::cpp;
pub use declare::{arrangement, parse};
pub use tuples::Tuples;
