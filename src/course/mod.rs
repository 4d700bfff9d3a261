//! Assignments, and who handed in what for which problem. Nothing here runs a program.

mod assignment;
mod class;
mod record;

pub use assignment::{Assignment, Exercise};
pub use class::{Class, Entry};
pub use record::{Course, CourseProblem, Student, Unassigned, Work};
