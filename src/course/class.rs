//! Who handed in what for which problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::record::{Course, CourseProblem, Platform, Student, Unassigned, Work};
use crate::judge::{Submission, SubmissionOrigin};
use crate::temporary::TemporaryFolder;

#[derive(Default)]
pub struct Class {
    pub platform: Option<Platform>,
    pub members: Vec<Member>,
    pub unassigned: Vec<Unassigned>,
    /// The real paths of everybody's work, so that no program can include another's files.
    pub real_paths: HashSet<PathBuf>,
    /// It holds the programs that were unpacked or put together, until the class is dropped.
    pub(super) _folder: Option<TemporaryFolder>,
}

pub struct Member {
    pub name: String,
    pub id: Option<String>,
    pub late: Option<bool>,
    /// One for each problem.
    pub entries: Vec<Option<ClassEntry>>,
    /// A file such as `roster.csv` is listed among the results, but is no student.
    pub is_student: bool,
}

/// One program to grade.
pub struct ClassEntry {
    /// What the reports call it. It is the same on every machine.
    pub name: String,
    pub path: PathBuf,
    /// What messages say in place of `path`, where that is temporary.
    pub shown_path: Option<String>,
    /// The same for each program in a folder that was put together from files in several places.
    pub shown_files: Vec<(PathBuf, String)>,
    pub obstacle: Option<Obstacle>,
    /// Earlier versions of it.
    pub replaced: Vec<String>,
}

/// Why an entry is not run.
pub enum Obstacle {
    /// It is no program, so the exit code stays as it is.
    Stray(String),
    /// It is somebody's work, which a person has to look at.
    Unusable(String),
}

impl ClassEntry {
    pub(super) fn new(name: String, path: &Path) -> Self {
        Self {
            name,
            path: path.into(),
            shown_path: None,
            shown_files: Vec::new(),
            obstacle: None,
            replaced: Vec::new(),
        }
    }

    pub fn submission(&self, language: Option<&str>) -> Submission {
        let origin = match &self.obstacle {
            Some(Obstacle::Stray(why)) => SubmissionOrigin::Stray(why.clone()),
            Some(Obstacle::Unusable(why)) => SubmissionOrigin::Unusable(why.clone()),
            None => return Submission::handed_in(self.name.clone(), &self.path, language),
        };
        Submission::new(self.name.clone(), origin)
    }

    pub(super) fn not_run(name: String, obstacle: Obstacle) -> Self {
        Self {
            obstacle: Some(obstacle),
            ..Self::new(name, Path::new(""))
        }
    }
}

impl Class {
    /// The programs for one problem, in the order of the students.
    pub fn entries(&self, problem: usize) -> impl Iterator<Item = &ClassEntry> {
        let members = self.members.iter();
        members.filter_map(move |member| member.entries[problem].as_ref())
    }

    /// Whether it says nothing that the names of the results do not.
    pub fn is_plain(&self) -> bool {
        self.platform.is_none() && self.unassigned.is_empty()
    }

    /// The record of a course without its points, for results that come problem by problem.
    pub fn course(&self, assignment: Option<String>, problems: Vec<CourseProblem>) -> Course {
        let student = |member: &Member| Student {
            name: member.name.clone(),
            id: member.id.clone(),
            late: member.late,
            work: Vec::new(),
            total: None,
        };
        let mut students: Vec<Student> = self.members.iter().map(student).collect();
        let mut results = 0..;
        for problem in 0..problems.len() {
            for (student, member) in students.iter_mut().zip(&self.members) {
                let work = member.entries[problem].as_ref().map(|entry| Work {
                    result: results.next(),
                    points: None,
                    replaced: entry.replaced.clone(),
                });
                student.work.push(work.unwrap_or_default());
            }
        }
        let mut members = self.members.iter();
        students.retain(|_| members.next().is_some_and(|member| member.is_student));
        Course {
            assignment,
            platform: self.platform,
            problems,
            students,
            unassigned: self.unassigned.clone(),
        }
    }
}
