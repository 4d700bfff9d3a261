//! Text for a person at a terminal.

pub mod grade;
mod style;
pub mod verify;
