//! The wording that the formats share, as plain text.

mod checks;
mod quantities;
mod submissions;
mod time_range;

pub use checks::*;
pub use quantities::*;
pub use submissions::*;
pub use time_range::*;
