//! Self-contained pages without scripts: one of the whole class, and one for each student. The server
//! shows a single result with the same parts.
//!
//! The templates escape every value. The pages' content security policy is a second defence.

mod alike;
mod class;
mod feedback;
mod file_names;
mod grid;
mod parts;
mod plot;
mod rates;
mod submission;

pub use class::write;
pub use feedback::feedback_pages;
pub use submission::submission_html;

/// The colours, the type and the verdicts' badges, which the server's pages share.
pub const BASE_STYLE: &str = include_str!("base.css");
