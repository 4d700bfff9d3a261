//! Self-contained pages without scripts: one of the whole class, and one for each student.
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

pub use class::write;
pub use feedback::feedback_pages;
