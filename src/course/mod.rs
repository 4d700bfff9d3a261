//! Assignments, and who handed in what for which problem. Nothing here runs a program.

mod assignment;
mod changes;
mod choice;
mod class;
mod copies;
mod files;
mod git;
mod item;
mod layout;
mod leftovers;
mod matching;
mod names;
mod operands;
mod programs;
mod reading;
mod record;
mod role;
mod sorter;
mod task;
mod upload;
mod workspace;

pub use assignment::{Assignment, Exercise};
pub use changes::{ChangeStatus, Changes, OldAndNew, ProblemChange, StudentChange};
pub use class::{Class, ClassEntry, Obstacle};
pub use record::{Course, CourseProblem, Platform, Student, Unassigned, Work};
pub use task::Task;
