//! What a roster is filled with.

use crate::course::record::{Course, Student};

pub struct Grades<'a> {
    pub course: &'a Course,
    /// In the order of the course's students.
    pub students: Vec<GradedStudent<'a>>,
    pub strays: Vec<StrayFile<'a>>,
    /// `incomplete`, `shard 1/3` or both; nothing if the grades are final.
    pub extent: Option<&'a str>,
}

pub struct GradedStudent<'a> {
    pub student: &'a Student,
    /// For each submission, the path of the file that ran; empty if none did.
    pub files: Vec<&'a str>,
    pub note: &'a str,
}

/// An entry of a plain class that is no program, and so stands for no student.
pub struct StrayFile<'a> {
    pub name: &'a str,
    pub reason: &'a str,
}
