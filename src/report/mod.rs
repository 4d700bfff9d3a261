//! Results to text, one file per format, and the shards' JSON back to results.
//!
//! Every format but JSON sees only a copy that [`scrub`] has made printable and writes through
//! [`log::Defused`], so it has just its own syntax to escape.

pub mod audit;
mod cells;
mod format;
mod github;
mod gradebook;
mod gradescope;
mod html;
mod human;
mod json;
mod junit;
mod log;
mod markdown;
mod merge;
mod phrase;
mod results;
mod reveal;
mod roster;
mod scrub;
mod since;
pub mod stress;
mod terminal;
#[cfg(test)]
mod tests;

pub use format::{Format, Options};
pub use html::feedback_pages;
pub use human::changes::list_of_changes;
pub use json::write_json;
pub use log::defused;
pub use merge::merge;
pub use results::Results;
pub use reveal::Reveal;
pub use roster::{Gradebook, Roster};
pub use since::Earlier;
pub use terminal::{labelled, painted, table};
