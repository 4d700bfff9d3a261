//! The cells that every gradebook of a course has, and how text is kept inert in a spreadsheet.

use super::phrase;
use crate::course::{Course, Student};

/// The headings of each problem's points, `total`, `late` and `note`.
pub fn headings(course: &Course) -> Vec<String> {
    let problems = course.problems.iter().map(|problem| inert(&problem.name));
    problems
        .chain(["total", "late", "note"].map(String::from))
        .collect()
}

/// A student's cells under [`headings`], with the note from [`phrase::student_notes`]. Without a student,
/// all but the note are blank.
pub fn values(course: &Course, student: Option<&Student>, note: &str) -> Vec<String> {
    let points = (0..course.problems.len()).map(|problem| student?.work.get(problem)?.points);
    let points = points.chain([student.and_then(|student| student.total)]);
    let late = phrase::late(student.and_then(|student| student.late));
    points
        .map(phrase::points)
        .chain([late.into(), inert(note)])
        .collect()
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, also after a semicolon, where
/// some locales begin a new cell.
pub fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if formula { "'" } else { "" })
    };
    text.split_inclusive(';').map(guard).collect()
}
