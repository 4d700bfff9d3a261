//! Text for a person at a terminal.

pub mod changes;
mod class;
mod course;
pub mod grade;
mod groups;
mod style;
mod submission;
pub mod verify;
