//! The results of each problem, under the names of the students whose work they are.

use std::collections::HashMap;

use crate::course::{Course, Student};
use crate::judge::{Grading, SubmissionResult};
use crate::report::phrase;

pub struct Row<'a> {
    /// Its index in the report's results, from which the ids of its details are made.
    pub index: usize,
    pub name: String,
    pub is_late: bool,
    /// In an assignment these are the points, as the gradebook has them.
    pub score: String,
    pub replaced: &'a [String],
    pub result: &'a SubmissionResult,
}

/// What the page calls each student. The id tells namesakes apart.
pub fn student_names(course: &Course) -> Vec<String> {
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for student in &course.students {
        *bearers.entry(&student.name).or_default() += 1;
    }
    let name = |student: &Student| match bearers[student.name.as_str()] {
        1 => student.name.clone(),
        _ => phrase::student_name(student),
    };
    course.students.iter().map(name).collect()
}

/// Every result once. One that is nobody's keeps its own name, and counts as the first problem's.
pub fn by_problem<'a>(
    grading: &'a Grading,
    course: &'a Course,
    names: &[String],
) -> Vec<Vec<Row<'a>>> {
    let mut owners = HashMap::new();
    for (student, name) in course.students.iter().zip(names) {
        for (problem, work) in student.work.iter().take(course.problems.len()).enumerate() {
            owners.extend(work.result.map(|it| (it, (problem, student, name, work))));
        }
    }
    let mut rows = Vec::new();
    rows.resize_with(course.problems.len().max(1), Vec::new);
    for (index, result) in grading.results.iter().enumerate() {
        let mut row = Row {
            index,
            name: result.submission.clone(),
            is_late: false,
            score: phrase::grade(result),
            replaced: &[],
            result,
        };
        let Some(&(problem, student, name, work)) = owners.get(&index) else {
            rows[0].push(row);
            continue;
        };
        (row.name, row.is_late) = (name.clone(), student.late == Some(true));
        row.replaced = &work.replaced;
        if course.assignment.is_some() {
            let out_of = |points| phrase::score(points, course.problems[problem].points);
            row.score = work.points.map(out_of).unwrap_or_default();
        }
        rows[problem].push(row);
    }
    rows
}
