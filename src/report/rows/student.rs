//! The rows of a gradebook: the students, and the files that could not be assigned.

use super::work::WorkRow;
use crate::course::{Course, Student, Unassigned, cells};
use crate::judge::SubmissionResult;

pub struct StudentRow<'a> {
    pub student: &'a Student,
    /// The name, with the id that tells namesakes apart.
    pub label: String,
    /// One for each problem.
    pub work: Vec<WorkRow<'a>>,
    /// What a teacher must know to trust the points.
    pub note: String,
}

pub struct UnassignedRow<'a> {
    pub file: &'a Unassigned,
    pub owner: Option<&'a Student>,
    /// The file's name, and its owner's if that adds anything.
    pub label: String,
}

impl<'a> StudentRow<'a> {
    pub(super) fn all(
        course: &'a Course,
        results: &'a [SubmissionResult],
        extent: Option<&str>,
    ) -> Vec<Self> {
        let mut unassigned = vec![Vec::new(); course.students.len()];
        for file in &course.unassigned {
            if let Some(own) = file.student.and_then(|owner| unassigned.get_mut(owner)) {
                own.push(file.to_string());
            }
        }
        let row = |(student, unassigned): (&'a Student, Vec<String>)| {
            let work = student.work.iter().zip(&course.problems);
            let work = Vec::from_iter(work.map(|(it, problem)| WorkRow::of(it, problem, results)));
            let remark =
                |it: &WorkRow| Some(format!("{}: {}", it.problem.name, it.remark.as_ref()?));
            let remarks = work.iter().filter_map(remark).chain(unassigned);
            Self {
                student,
                label: student.label(),
                note: cells::note(remarks.collect(), extent),
                work,
            }
        };
        course.students.iter().zip(unassigned).map(row).collect()
    }

    pub fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.work.iter().filter_map(|work| work.result)
    }

    /// `yes`, `no` or blank.
    pub fn late(&self) -> &'static str {
        cells::late(self.student.late)
    }
}

impl<'a> UnassignedRow<'a> {
    pub(super) fn of(file: &'a Unassigned, course: &'a Course) -> Self {
        let owner = course.owner(file);
        let label = match owner.filter(|owner| !file.file.contains(&owner.name)) {
            Some(owner) => format!("{} (from {})", file.file, owner.label()),
            None => file.file.clone(),
        };
        Self { file, owner, label }
    }
}
