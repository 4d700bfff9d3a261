//! One start of a program: what it is, how it is carried out, and whose doing its ending is.

pub(super) mod ending;
mod io;
pub(super) mod launch;
pub(super) mod probe;
mod value;
mod warmth;

pub use io::Io;
pub use value::{Interactor, Job, Outcome, Place, Timing};
pub use warmth::Warmth;
