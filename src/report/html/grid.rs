//! The results of each problem, under the names of the students whose work they are.

use std::collections::HashMap;

use crate::judge::SubmissionResult;
use crate::report::rows::{Rows, Scope, StudentRow};

pub struct GridRow<'a> {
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
pub fn student_names(rows: &Rows) -> Vec<String> {
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for row in &rows.students {
        *bearers.entry(&row.student.name).or_default() += 1;
    }
    let name = |row: &StudentRow| match bearers[row.student.name.as_str()] {
        1 => row.student.name.clone(),
        _ => row.label.clone(),
    };
    rows.students.iter().map(name).collect()
}

/// Every result once. One that is nobody's keeps its own name, and counts as the first problem's.
pub fn by_problem<'a>(rows: &Rows<'a>, names: &[String]) -> Vec<Vec<GridRow<'a>>> {
    let mut owners = HashMap::new();
    for (row, name) in rows.students.iter().zip(names) {
        for (problem, work) in row.work.iter().enumerate() {
            owners.extend(
                work.index
                    .map(|it| (it, (problem, row.student, name, work))),
            );
        }
    }
    let mut grids = Vec::new();
    grids.resize_with(rows.problems.len().max(1), Vec::new);
    for (index, submission) in rows.submissions.iter().enumerate() {
        let mut row = GridRow {
            index,
            name: submission.result.submission.clone(),
            is_late: false,
            score: submission.score.clone(),
            replaced: &[],
            result: submission.result,
        };
        let Some(&(problem, student, name, work)) = owners.get(&index) else {
            grids[0].push(row);
            continue;
        };
        (row.name, row.is_late) = (name.clone(), student.late == Some(true));
        row.replaced = work.replaced;
        if rows.scope == Scope::Assignment {
            row.score = work.score().unwrap_or_default();
        }
        grids[problem].push(row);
    }
    grids
}
