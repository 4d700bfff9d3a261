//! A page for each student, with nothing of anyone else's.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use askama::Template;

use super::file_names::file_names;
use super::parts;
use crate::course::{Course, Student, Unassigned};
use crate::judge::SubmissionResult;
use crate::report::rows::{Rows, WorkRow};
use crate::report::{Reveal, phrase, scrub};
use crate::results::Grading;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    title: String,
    student: &'a Student,
    full_points: f64,
    unassigned: &'a [Unassigned],
    all_work: &'a [WorkRow<'a>],
}

/// The file name and the text of each student's page. A page is made only when it is asked for.
/// `are_participants` tells for each student whether Moodle knows a participant by that id.
pub fn feedback_pages(
    grading: &Grading,
    reveal: Reveal,
    are_participants: &[bool],
) -> impl Iterator<Item = (String, io::Result<String>)> {
    let course = grading.as_course();
    let mut unassigned: HashMap<usize, Vec<Unassigned>> = HashMap::new();
    for file in &course.unassigned {
        if let Some(owner) = file.student {
            unassigned.entry(owner).or_default().push(file.clone());
        }
    }
    let class_folder = grading.results.iter().find_map(folder_above);
    let names = file_names(&course, are_participants)
        .into_iter()
        .enumerate();
    names.map(move |(index, name)| {
        let files = unassigned.remove(&index).unwrap_or_default();
        let mut own = own_part(grading, &course, &course.students[index], files);
        for result in &mut own.results {
            reveal.hide(result);
            hide_the_teachers_side(result, class_folder);
        }
        scrub::grading(&mut own);
        (name, render(&own))
    })
}

/// The grading of a course with this student alone, so that the page has nobody else's to show.
fn own_part(
    grading: &Grading,
    course: &Course,
    student: &Student,
    unassigned: Vec<Unassigned>,
) -> Grading {
    let (mut student, mut results) = (student.clone(), Vec::new());
    for work in &mut student.work {
        let result = work.result.and_then(|index| grading.results.get(index));
        work.result = result.map(|_| results.len());
        results.extend(result.cloned());
    }
    let course = Course {
        assignment: course.assignment.clone(),
        problems: course.problems.clone(),
        students: vec![student],
        unassigned,
        ..Course::default()
    };
    Grading {
        course: Some(course),
        results,
        ..Grading::default()
    }
}

/// The path that leads to a submission, with its last slash.
fn folder_above(result: &SubmissionResult) -> Option<&str> {
    let start = result.file.rfind(&format!("/{}", result.submission))?;
    Some(&result.file[..=start])
}

/// `class_folder` stands in where the result names no file, as when it could not be read.
fn hide_the_teachers_side(result: &mut SubmissionResult, class_folder: Option<&str>) {
    if let Some(folder) = folder_above(result).or(class_folder) {
        let name = result.submission.clone();
        result.show_path_as(&format!("{folder}{name}"), &name);
    }
    parts::hide_the_judges_words(result);
}

fn render(own: &Grading) -> io::Result<String> {
    let course = own.as_course();
    let rows = Rows::of(own, &course);
    let only_title = || course.problems.first().map(parts::title);
    let page = Page {
        title: (course.assignment.clone().or_else(only_title)).unwrap_or_default(),
        student: &course.students[0],
        full_points: course.full_points(),
        unassigned: &course.unassigned,
        all_work: &rows.students[0].work,
    };
    page.render().map_err(io::Error::other)
}

/// Unknown points are said to be so, since a zero would pass for a grade.
fn points(points: &Option<f64>, out_of: &f64) -> String {
    let out_of = phrase::number(*out_of);
    match points {
        Some(points) => format!("{} of {out_of} points", phrase::number(*points)),
        None => format!("no score yet, of {out_of} points"),
    }
}

/// The file that ran, without the folders that the student did not make.
fn file_that_ran(result: &SubmissionResult) -> Option<&str> {
    phrase::inner_file(result).or_else(|| Path::new(&result.file).file_name()?.to_str())
}

/// What follows the semicolon of a reason tells the teacher what to change.
fn without_advice(reason: &str) -> String {
    let cause = reason.split_once("; ").map_or(reason, |(cause, _)| cause);
    cause.replace('`', "")
}
