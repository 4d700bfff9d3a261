//! The wording that the formats share, as plain text.

mod checks;
mod course;
mod quantities;
mod students;
mod submissions;
mod time_range;

pub use checks::*;
pub use course::*;
pub use quantities::*;
pub use students::*;
pub use submissions::*;
pub use time_range::*;
