//! Text for a person at a terminal.

pub mod grade;
mod groups;
mod style;
pub mod verify;
