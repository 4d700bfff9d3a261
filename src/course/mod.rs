//! Assignments, and who handed in what for which problem. Nothing here runs a program.

mod assignment;
mod changes;
mod class;
mod record;

pub use assignment::{Assignment, Exercise};
pub use changes::{ChangeStatus, Changes, OldAndNew, ProblemChange, StudentChange};
pub use class::{Class, Entry};
pub use record::{Course, CourseProblem, Platform, Student, Unassigned, Work};
