//! The cells that every gradebook of a course has, and how text is kept inert in a spreadsheet.

use super::record::{Course, Student};

/// The headings of each problem's points, `total`, `late` and `note`.
pub fn headings(course: &Course) -> Vec<String> {
    let problems = course.problems.iter().map(|problem| inert(&problem.name));
    problems
        .chain(["total", "late", "note"].map(String::from))
        .collect()
}

/// A student's cells under [`headings`]. Without a student, all but the note are blank.
pub fn values(course: &Course, student: Option<&Student>, note: &str) -> Vec<String> {
    let earned = (0..course.problems.len()).map(|problem| student?.work.get(problem)?.points);
    let earned = earned.chain([student.and_then(|student| student.total)]);
    let late = late(student.and_then(|student| student.late));
    earned
        .map(points)
        .chain([late.into(), inert(note)])
        .collect()
}

/// To at most two decimals, as the platforms keep grades.
pub fn number(value: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// It is blank if the points are unknown, since a zero would pass for a grade.
pub fn points(points: Option<f64>) -> String {
    points.map(number).unwrap_or_default()
}

/// It is blank where nothing tells.
pub fn late(late: Option<bool>) -> &'static str {
    late.map_or("", |late| if late { "yes" } else { "no" })
}

/// Joins a row's remarks. `extent` says what the report is, if it is not whole.
pub fn note(mut remarks: Vec<String>, extent: Option<&str>) -> String {
    remarks.extend(extent.map(|extent| format!("not final, the report is {extent}")));
    remarks.join("; ")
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
