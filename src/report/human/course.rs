//! A course: one student's points, or a table with a row for each student.

use std::io::{self, Write};

use super::class;
use super::style::{headings, notes, verdict};
use crate::report::phrase::{earned, points_or_unknown};
use crate::report::rows::{Rows, Scope, StudentRow, WorkRow};
use crate::report::terminal::{BOLD, DIM, RED, indented, painted, styled, table};

type Lines = Vec<Vec<String>>;

pub fn write(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let (subject, points, problems) = match (&rows.students[..], rows.scope) {
        ([student], _) => (student.label.clone(), points_of(rows, student), Vec::new()),
        (_, Scope::Assignment) => (rows.size(), assignment(rows), problems(rows)),
        _ => (rows.size(), download(rows), problems(rows)),
    };
    let replaced = rows.replacements().into_iter();
    let mut sections = vec![
        format!("{} · {subject}\n", styled(BOLD, &rows.title)),
        indented(2, &table(&points)),
        table(&problems),
        replaced.map(|line| styled(DIM, line) + "\n").collect(),
        notes([rows.blanks(), rows.notes.clone()].concat()),
        unassigned(rows),
    ];
    sections.retain(|section| !section.is_empty());
    write!(out, "{}", sections.join("\n"))
}

/// One student's points: a line for each problem, and the total.
fn points_of(rows: &Rows, row: &StudentRow) -> Lines {
    let line = |work: &WorkRow| {
        vec![
            verdict(work.verdict),
            work.problem.name.clone(),
            earned(work.points, work.problem.points),
            work.file.clone(),
        ]
    };
    let total = earned(row.student.total, rows.course.full_points());
    let mut last = vec![String::new(), styled(BOLD, "total"), styled(BOLD, total)];
    last.push(if row.student.late == Some(true) {
        "late".into()
    } else {
        String::new()
    });
    row.work.iter().map(line).chain([last]).collect()
}

fn assignment(rows: &Rows) -> Lines {
    let problems = rows.problems.iter().map(|problem| problem.name);
    let names = ["student"].into_iter().chain(problems).chain(["total"]);
    let names = names.chain(rows.knows_lateness.then_some("late"));
    let mut lines = vec![headings(names.chain(["files"]))];
    for row in &rows.students {
        let cell =
            |it: &WorkRow| format!("{} {}", verdict(it.verdict), points_or_unknown(it.points));
        let handed_in = row.work.iter().filter(|work| work.result.is_some());
        let files = Vec::from_iter(handed_in.map(|work| work.file.as_str()));
        let mut line = vec![row.label.clone()];
        line.extend(row.work.iter().map(cell));
        line.push(styled(BOLD, points_or_unknown(row.student.total)));
        line.extend(rows.knows_lateness.then(|| row.late().into()));
        line.push(styled(DIM, files.join(", ")));
        lines.push(line);
    }
    lines
}

/// A class's usual table, with the student after the verdict.
fn download(rows: &Rows) -> Lines {
    let with_student = |mut line: Vec<String>, [name, late]: [String; 2]| {
        let late = rows.knows_lateness.then_some(late);
        line.splice(1..1, [name].into_iter().chain(late));
        line
    };
    let heading = ["student", "late"].map(|name| styled(DIM, name));
    let mut lines = vec![with_student(class::heading(), heading)];
    for (student, work) in rows.work() {
        let line = match rows.submission(work) {
            Some(submission) => class::cells(submission, &work.file),
            None => vec![verdict(None), work.file.clone()],
        };
        lines.push(with_student(
            line,
            [student.label.clone(), student.late().into()],
        ));
    }
    lines
}

fn problems(rows: &Rows) -> Lines {
    let lines = rows.problems.iter().map(|it| {
        [&it.title, &it.worth, &it.limits, &it.counts(painted)]
            .map(String::clone)
            .into()
    });
    lines.collect()
}

fn unassigned(rows: &Rows) -> String {
    let heading = rows.unassigned_heading();
    let heading = heading.map(|heading| styled(RED.bold(), heading) + "\n");
    let files = rows.unassigned.iter();
    let files = files.map(|row| format!("  {}: {}\n", row.label, row.file.reason));
    heading.into_iter().chain(files).collect()
}
