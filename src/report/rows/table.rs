//! All rows of one grading, and what is said about it as a whole.

use super::problem::ProblemRow;
use super::student::{StudentRow, UnassignedRow};
use super::submission::SubmissionRow;
use super::work::WorkRow;
use crate::course::Course;
use crate::judge::{Shard, SubmissionResult};
use crate::report::phrase;
use crate::results::Grading;
use crate::text::count;

/// What was graded.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Solutions to one problem, each of which stands for a student.
    Submissions,
    /// One problem, with names that tell whose work it is.
    Download,
    Assignment,
}

pub struct Rows<'a> {
    pub scope: Scope,
    pub course: &'a Course,
    /// The assignment's, or else the only problem's.
    pub title: String,
    pub submissions: Vec<SubmissionRow<'a>>,
    pub students: Vec<StudentRow<'a>>,
    pub problems: Vec<ProblemRow<'a>>,
    pub unassigned: Vec<UnassignedRow<'a>>,
    pub has_ids: bool,
    pub knows_lateness: bool,
    pub incomplete: bool,
    pub shard: Option<Shard>,
    /// `incomplete`, `shard 1/3` or both; nothing for a whole report.
    pub extent: Option<String>,
    /// The allowances, the hints, the isolation and the marks.
    pub notes: Vec<String>,
}

impl<'a> Rows<'a> {
    /// `course` is [`Grading::as_course`].
    pub fn of(grading: &'a Grading, course: &'a Course) -> Self {
        let extent = extent(grading);
        let students = StudentRow::all(course, &grading.results, extent.as_deref());
        let problem = |(index, problem)| {
            let work = students.iter().filter_map(|it| it.work.get(index));
            ProblemRow::of(problem, &Vec::from_iter(work))
        };
        let problems = Vec::from_iter(course.problems.iter().enumerate().map(problem));
        let only_title = || problems.first().map(|it| it.title.clone());
        let unassigned = course.unassigned.iter();
        Self {
            scope: match (&grading.course, &course.assignment) {
                (None, _) => Scope::Submissions,
                (Some(_), None) => Scope::Download,
                (Some(_), Some(_)) => Scope::Assignment,
            },
            course,
            title: (course.assignment.clone().or_else(only_title)).unwrap_or_default(),
            submissions: grading.results.iter().map(SubmissionRow::of).collect(),
            students,
            problems,
            unassigned: unassigned.map(|it| UnassignedRow::of(it, course)).collect(),
            has_ids: course.students.iter().any(|it| it.id.is_some()),
            knows_lateness: course.students.iter().any(|it| it.late.is_some()),
            incomplete: grading.incomplete,
            shard: grading.shard,
            extent,
            notes: phrase::notes(grading),
        }
    }

    pub fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> + Clone {
        self.submissions.iter().map(|row| row.result)
    }

    /// Everybody's work, student by student.
    pub fn work(&self) -> impl Iterator<Item = (&StudentRow<'a>, &WorkRow<'a>)> {
        let students = self.students.iter();
        students.flat_map(|student| student.work.iter().map(move |work| (student, work)))
    }

    pub fn submission(&self, work: &WorkRow) -> Option<&SubmissionRow<'a>> {
        self.submissions.get(work.index?)
    }

    /// `60 students · 100 points`.
    pub fn size(&self) -> String {
        let students = count(self.students.len(), "student");
        format!("{students} · {}", phrase::worth(self.course.full_points()))
    }

    /// A line for each blank with its reason, but for the work of other shards.
    pub fn blanks(&self) -> Vec<String> {
        let line = |(student, work): (&StudentRow, &WorkRow)| {
            let is_blank =
                work.points.is_none() && !work.result.is_some_and(|it| it.is_elsewhere());
            let why = work.remark.as_ref().filter(|_| is_blank)?;
            Some(format!("{}, {}: {why}", student.label, work.problem.name))
        };
        self.work().filter_map(line).collect()
    }

    /// A line for each earlier version that was not graded.
    pub fn replacements(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (_, work) in self.work() {
            let later = work.result.map_or("a later version", |it| &it.submission);
            let replaced = work.replaced.iter();
            lines.extend(replaced.map(|earlier| format!("replaced: {earlier} by {later}")));
        }
        lines
    }

    /// What heads the list of unassigned files, if there are any.
    pub fn unassigned_heading(&self) -> Option<String> {
        let files = count(self.unassigned.len(), "file");
        (!self.unassigned.is_empty()).then(|| format!("Not graded: {files} could not be assigned"))
    }
}

fn extent(grading: &Grading) -> Option<String> {
    let shard = (grading.shard).map(|shard| format!("shard {}/{}", shard.index, shard.count));
    match (grading.incomplete, shard) {
        (false, shard) => shard,
        (true, None) => Some("incomplete".into()),
        (true, Some(shard)) => Some(format!("incomplete {shard}")),
    }
}
