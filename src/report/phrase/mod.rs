//! The wording that the formats share, as plain text.

mod checks;
mod quantities;
mod submissions;

pub use checks::*;
pub use quantities::*;
pub use submissions::*;
