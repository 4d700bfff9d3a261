//! The students of a course and their points, as the JSON report holds them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Exit;
use crate::problem::{Scoring, rounded, whole_if_possible, whole_or_null};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    /// The assignment's title; `None` where a single problem was graded.
    pub assignment: Option<String>,
    /// Where the work was downloaded from, if its names tell.
    pub platform: Option<Platform>,
    pub problems: Vec<CourseProblem>,
    pub students: Vec<Student>,
    pub unassigned: Vec<Unassigned>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Moodle,
    Canvas,
    GithubClassroom,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CourseProblem {
    /// It heads the problem's column in the gradebook.
    pub name: String,
    pub title: String,
    #[serde(serialize_with = "whole_if_possible")]
    pub points: f64,
    /// Only in a shard of an assignment, so that `merge` can work out the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// As the download spells it. Two students may share a name.
    pub name: String,
    /// Moodle's participant number, Canvas's user id or the GitHub login.
    pub id: Option<String>,
    /// Whether any graded work came late; `None` where nothing tells.
    pub late: Option<bool>,
    /// One for each problem, in their order.
    pub work: Vec<Work>,
    /// `None` if the points of any problem are unknown.
    #[serde(serialize_with = "whole_or_null")]
    pub total: Option<f64>,
}

/// What one student did for one problem.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// Its index in the report's `results`; `None` if nothing was handed in.
    pub result: Option<usize>,
    /// `None` if there is no score that may stand as a grade.
    #[serde(serialize_with = "whole_or_null")]
    pub points: Option<f64>,
    /// Earlier versions that were not graded, since a resubmission replaced them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<String>,
}

/// A file that could not be given to a student and a problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unassigned {
    pub file: String,
    /// Its owner's index in `students`, if that much is known.
    pub student: Option<usize>,
    pub reason: String,
    /// The indices of the problems that a file without an owner is named after. With none, it may be for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<usize>,
}

impl fmt::Display for Unassigned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "could not assign {}: {}", self.file, self.reason)
    }
}

/// The name, and the id that tells namesakes apart.
pub fn name_with_id(name: &str, id: Option<&str>) -> String {
    match id.filter(|id| *id != name) {
        Some(id) => format!("{name} ({id})"),
        None => name.into(),
    }
}

impl Student {
    pub fn label(&self) -> String {
        name_with_id(&self.name, self.id.as_deref())
    }
}

impl Course {
    pub fn full_points(&self) -> f64 {
        self.problems.iter().map(|problem| problem.points).sum()
    }

    /// The student whose file it is, if that much is known.
    pub fn owner(&self, file: &Unassigned) -> Option<&Student> {
        self.students.get(file.student?)
    }

    /// The least exit code, whatever the verdicts are. Work that is missing is not accepted.
    pub fn exit(&self) -> Exit {
        let mut all_work = self.students.iter().flat_map(|student| &student.work);
        if !self.unassigned.is_empty() {
            Exit::Usage
        } else if all_work.any(|work| work.result.is_none()) {
            Exit::Rejected
        } else {
            Exit::Success
        }
    }

    /// Works out everybody's points. `share` gives the part of its full score that a result has earned.
    pub fn add_up(&mut self, share: impl Fn(usize) -> Option<f64>) {
        let mut has_unassigned = vec![false; self.students.len()];
        for owner in self.unassigned.iter().filter_map(|file| file.student) {
            if let Some(flag) = has_unassigned.get_mut(owner) {
                *flag = true;
            }
        }
        let may_be_ownerless = |problem: usize| {
            let mut files = self.unassigned.iter().filter(|file| file.student.is_none());
            files.any(|file| file.problems.is_empty() || file.problems.contains(&problem))
        };
        let may_be_ownerless = Vec::from_iter((0..self.problems.len()).map(may_be_ownerless));
        for (student, has_unassigned) in self.students.iter_mut().zip(has_unassigned) {
            let problems = self.problems.iter().zip(&may_be_ownerless);
            for (work, (problem, may_be_ownerless)) in student.work.iter_mut().zip(problems) {
                work.points = match work.result {
                    Some(result) => share(result).map(|share| rounded(share * problem.points)),
                    // The file that could not be assigned may be this very work.
                    None => (!has_unassigned && !may_be_ownerless).then_some(0.0),
                };
            }
            let points = student.work.iter().map(|work| work.points);
            student.total = points.sum::<Option<f64>>().map(rounded);
        }
    }
}
