//! A table with a row for each submission to one problem.

use std::io::{self, Write};

use super::style::{headings, notes, verdict};
use crate::report::phrase;
use crate::report::rows::{Rows, SubmissionRow};
use crate::report::terminal::{BOLD, indented, painted, styled, table};
use crate::text::{count, visible};

/// The most characters of a verdict's cause that a row shows.
const CAUSE_WIDTH: usize = 70;

pub fn write(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    if let Some(first) = rows.results().next() {
        let limits = phrase::limits(first.own_limits());
        writeln!(out, "{} · {limits}\n", styled(BOLD, &rows.title))?;
    }
    let (skipped, judged): (Vec<_>, Vec<_>) =
        (rows.submissions.iter()).partition(|it| phrase::is_skipped(it.result));
    if !judged.is_empty() {
        let mut lines = vec![heading()];
        lines.extend(judged.into_iter().map(|it| cells(it, &it.name)));
        writeln!(out, "{}", indented(2, &table(&lines)))?;
    }
    writeln!(out, "{}", phrase::class_summary(rows.results(), painted))?;
    let skipped = skipped.into_iter().map(|it| it.result);
    let (elsewhere, skipped): (Vec<_>, Vec<_>) = skipped.partition(|it| it.is_elsewhere());
    for result in skipped {
        let reason = phrase::reason(result.skipped.as_ref());
        write!(
            out,
            "{}",
            indented(2, &format!("skipped {}: {reason}", result.submission))
        )?;
    }
    if !elsewhere.is_empty() {
        writeln!(
            out,
            "  skipped {} in other shards",
            count(elsewhere.len(), "submission")
        )?;
    }
    write!(out, "{}", notes(rows.notes.clone()))
}

pub fn heading() -> Vec<String> {
    headings([
        "",
        "submission",
        "language",
        "score",
        "passed",
        "slowest",
        "peak",
    ])
}

pub fn cells(row: &SubmissionRow, name: &str) -> Vec<String> {
    let figures = row.figures.as_ref().map(|it| {
        let [slowest, peak] = [&it.slowest, &it.peak].map(|text| format!("{text:>7}"));
        [it.passed.clone(), slowest, peak]
    });
    let mut cells = vec![
        verdict(row.result.verdict),
        name.into(),
        phrase::language(row.result).into(),
        row.score.clone(),
    ];
    cells.extend(figures.unwrap_or_default());
    cells.push(visible(row.cause.as_bytes(), CAUSE_WIDTH));
    cells
}
