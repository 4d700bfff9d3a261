//! The JSON record of `grade` and `verify`, and what reads it back: `merge` and `--since`.
//!
//! The serialised fields are a public format. A new field needs a default, so that the reports of earlier
//! releases still open.

mod changes;
mod grading;
mod merge;
mod record;
mod since;

pub use changes::{ChangeStatus, Changes, OldAndNew, StudentChange};
pub use grading::Grading;
pub use merge::merge;
pub use record::{Results, SCHEMA};
pub use since::Earlier;
