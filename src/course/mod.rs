//! Assignments, who handed in what for which problem, and the roster. Nothing here runs a program.

mod assignment;
mod canvas;
pub mod cells;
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
mod problem_set;
mod programs;
mod reading;
mod record;
mod role;
mod roster;
mod sorter;
mod task;
mod upload;
mod workspace;

pub use assignment::{Assignment, Exercise};
pub use class::{Class, ClassEntry};
pub use problem_set::{Member, ProblemSet};
pub use record::{Course, CourseProblem, Platform, Student, Unassigned, Work, name_with_id};
pub use roster::{Gradebook, GradedStudent, Grades, Roster, Sheet, StrayFile, Typed};
pub use task::Task;
