//! The wording for the students of a course and their work.

use super::quantities::number;
use super::submissions::{cause, first_line, inner_file, name, reason};
use crate::course::{Course, Student, Unassigned, Work};
use crate::judge::{Grading, SubmissionResult};
use crate::problem::Verdict;

pub const NOT_HANDED_IN: &str = "not handed in";

/// It is blank if the points are unknown, since a zero would pass for a grade.
pub fn points(points: Option<f64>) -> String {
    points.map(number).unwrap_or_default()
}

/// For a table in which a blank would be overlooked.
pub fn points_or_unknown(points: Option<f64>) -> String {
    points.map_or("?".into(), number)
}

/// The name, and the id that tells namesakes apart.
pub fn name_with_id(name: &str, id: Option<&str>) -> String {
    match id.filter(|id| *id != name) {
        Some(id) => format!("{name} ({id})"),
        None => name.into(),
    }
}

pub fn student_name(student: &Student) -> String {
    name_with_id(&student.name, student.id.as_deref())
}

/// The file that ran, without the folders that the student's name stands for.
pub fn short_name(result: &SubmissionResult) -> String {
    let entry = result.submission.trim_end_matches('/').rsplit('/').next();
    let parts = entry.into_iter().chain(inner_file(result));
    parts.collect::<Vec<_>>().join("/")
}

/// What stands in place of the file, for work that has none.
pub fn absence(work: &Work) -> &'static str {
    work.points.map_or("not found", |_| NOT_HANDED_IN)
}

pub fn knows_lateness(course: &Course) -> bool {
    course.students.iter().any(|it| it.late.is_some())
}

/// It is blank where nothing tells.
pub fn late(late: Option<bool>) -> &'static str {
    late.map_or("", |late| if late { "yes" } else { "no" })
}

/// The result of a piece of work, if it was handed in.
pub fn result_of<'a>(grading: &'a Grading, work: &Work) -> Option<&'a SubmissionResult> {
    grading.results.get(work.result?)
}

/// Why a piece of work has no points, or that it was not handed in.
pub fn remark(grading: &Grading, work: &Work) -> Option<String> {
    let why = match (result_of(grading, work), work.points) {
        (Some(_), Some(_)) => return None,
        (None, Some(_)) => return Some(NOT_HANDED_IN.into()),
        (None, None) => "a file that could not be assigned may be this work".into(),
        (Some(result), None) => why_unscored(result),
    };
    Some(format!("no score, {why}"))
}

fn why_unscored(result: &SubmissionResult) -> String {
    let mut tests = result.tests.iter();
    match (
        result.verdict,
        tests.find(|test| test.verdict == Some(Verdict::Je)),
    ) {
        (None, _) => first_line(reason(result.skipped.as_deref())).into(),
        (Some(_), Some(test)) => format!("the judge failed on {} ({})", test.name, test.message),
        (Some(_), None) => match result.why_unfinished() {
            Some(why) => format!("some tests were not run ({why})"),
            None => format!("the judge failed ({})", cause(result)),
        },
    }
}

pub fn unassigned(file: &Unassigned) -> String {
    format!("could not assign {}: {}", file.file, file.reason)
}

/// The student whose file it is, if that much is known.
pub fn owner<'a>(course: &'a Course, file: &Unassigned) -> Option<&'a Student> {
    course.students.get(file.student?)
}

/// `incomplete`, `shard 1/3` or both; nothing for a whole report.
pub fn extent(grading: &Grading) -> Option<String> {
    let shard = grading
        .shard
        .map(|shard| format!("shard {}/{}", shard.index, shard.count));
    match (grading.incomplete, shard) {
        (false, shard) => shard,
        (true, None) => Some("incomplete".into()),
        (true, Some(shard)) => Some(format!("incomplete {shard}")),
    }
}

/// Joins the remarks of a gradebook's row, and adds that the report is not whole.
pub fn note(grading: &Grading, mut remarks: Vec<String>) -> String {
    remarks.extend(extent(grading).map(|extent| format!("not final, the report is {extent}")));
    remarks.join("; ")
}

/// What a teacher must know to trust each student's points, in the order of the students.
pub fn student_notes(grading: &Grading, course: &Course) -> Vec<String> {
    let about_work = |student: &Student| {
        let work = student.work.iter().zip(&course.problems);
        work.filter_map(|(work, problem)| {
            Some(format!("{}: {}", problem.name, remark(grading, work)?))
        })
        .collect()
    };
    let mut remarks: Vec<Vec<String>> = course.students.iter().map(about_work).collect();
    for file in &course.unassigned {
        if let Some(remarks) = file.student.and_then(|owner| remarks.get_mut(owner)) {
            remarks.push(unassigned(file));
        }
    }
    remarks.into_iter().map(|it| note(grading, it)).collect()
}

/// The files of a student that were graded.
pub fn files(grading: &Grading, student: &Student) -> String {
    let results = student.work.iter().filter_map(|it| result_of(grading, it));
    results.map(name).collect::<Vec<_>>().join("; ")
}
