//! A table with a row for each submission to one problem.

use std::io::{self, Write};

use super::style::{headings, notes, verdict};
use crate::judge::{Grading, SubmissionResult};
use crate::report::phrase;
use crate::report::terminal::{BOLD, indented, painted, styled, table};
use crate::text::{count, visible};

/// The most characters of a verdict's cause that a row shows.
const CAUSE_WIDTH: usize = 70;

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    if let Some(first) = grading.results.first() {
        let problem = styled(BOLD, phrase::problem(&first.problem, &first.title));
        writeln!(
            out,
            "{problem} · {}\n",
            phrase::limits(phrase::own_limits(first))
        )?;
    }
    let (skipped, judged): (Vec<_>, Vec<_>) = grading
        .results
        .iter()
        .partition(|it| phrase::is_skipped(it));
    if !judged.is_empty() {
        let mut rows = vec![heading()];
        rows.extend(judged.into_iter().map(|it| row(it, phrase::name(it))));
        writeln!(out, "{}", indented(2, &table(&rows)))?;
    }
    writeln!(out, "{}", phrase::class_summary(grading, painted))?;
    let (elsewhere, skipped): (Vec<_>, Vec<_>) = skipped
        .into_iter()
        .partition(|it| phrase::is_elsewhere(it.skipped.as_deref()));
    for result in skipped {
        let reason = phrase::reason(result.skipped.as_deref());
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
    write!(out, "{}", notes(phrase::notes(grading)))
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

pub fn row(result: &SubmissionResult, name: String) -> Vec<String> {
    let measured = |text: String| {
        if result.tests.is_empty() {
            String::new()
        } else {
            text
        }
    };
    vec![
        verdict(result.verdict),
        name,
        phrase::language(result).into(),
        phrase::grade(result),
        measured(format!("{}/{}", result.passed(), result.tests.len())),
        measured(format!("{:>7}", phrase::time(result.slowest_ms()))),
        measured(format!("{:>7}", phrase::memory(result.peak_kib()))),
        visible(phrase::cause(result).as_bytes(), CAUSE_WIDTH),
    ]
}
