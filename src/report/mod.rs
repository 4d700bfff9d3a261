//! Results to text, one file per format.
//!
//! Every format but JSON sees only a copy that [`scrub`] has made printable and writes through
//! [`log::Defused`], so it has just its own syntax to escape. Of a grading, it sees only [`rows`].

pub mod audit;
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
mod phrase;
mod reveal;
mod rows;
mod scrub;
pub mod stress;
mod terminal;
#[cfg(test)]
mod tests;

pub use format::{Format, Options};
pub use gradebook::write_gradebook;
pub use html::{BASE_STYLE, feedback_pages, submission_html};
pub use human::changes::list_of_changes;
pub use json::{write_json, write_line};
pub use log::defused;
pub use phrase::lacks;
pub use reveal::Reveal;
pub use terminal::{labelled, painted, table};
