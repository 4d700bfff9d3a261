//! A grading as rows: submissions, students with their work, problems, and files that were not assigned.
//!
//! [`Rows::of`] joins the results with their students and decides what is said about each. A format
//! picks its layout by [`Scope`], and adds only its own syntax.

mod problem;
mod student;
mod submission;
mod table;
mod work;

pub use student::StudentRow;
pub use submission::SubmissionRow;
pub use table::{Rows, Scope};
pub use work::WorkRow;
