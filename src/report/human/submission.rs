//! One submission in detail.

use std::io::{self, Write};

use super::style::{coloured, notes, verdict};
use crate::judge::{SubmissionResult, TestResult};
use crate::problem::GroupScore;
use crate::report::phrase;
use crate::report::terminal::{BOLD, DIM, indented, styled, table};
use crate::text::count;

pub fn write(
    result: &SubmissionResult,
    remarks: Vec<String>,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let language = match phrase::language(result) {
        "" => String::new(),
        language => format!(" ({language})"),
    };
    let problem = styled(BOLD, phrase::problem(&result.problem, &result.title));
    writeln!(
        out,
        "{problem} · {}{language} · {}\n",
        phrase::name(result),
        phrase::limits(result.limits)
    )?;
    let message = indented(2, phrase::own_message(result).unwrap_or_default());
    for section in [
        message,
        tests(result, verbose),
        groups(&result.groups),
        notes(remarks),
    ] {
        if !section.is_empty() {
            writeln!(out, "{section}")?;
        }
    }
    writeln!(
        out,
        "{}  {}",
        verdict(result.verdict),
        phrase::summary(result)
    )
}

fn tests(result: &SubmissionResult, verbose: bool) -> String {
    let every = verbose || result.tests.len() == 1;
    let shown: Vec<&TestResult> = if every {
        result.tests.iter().collect()
    } else {
        phrase::telling_failures(result)
    };
    let rows: Vec<_> = shown.iter().map(|test| test_row(test)).collect();
    let mut text = String::new();
    for (test, row) in shown.iter().zip(table(&rows).lines()) {
        text += &indented(2, row);
        text += &indented(6, &coloured(&phrase::evidence(test)));
    }
    let more = result
        .tests
        .iter()
        .filter(|test| test.failed())
        .count()
        .saturating_sub(shown.len());
    if !every && more > 0 {
        let more = count(more, "more failure");
        text += &indented(
            2,
            &styled(DIM, format!("... and {more} (--verbose lists every test)")),
        );
    }
    text
}

fn test_row(test: &TestResult) -> Vec<String> {
    let mut row = vec![verdict(test.verdict), test.name.clone()];
    if test.verdict.is_some() {
        row.push(format!(
            "{:>7}  {:>7} ",
            phrase::time(test.cpu_ms),
            phrase::memory(test.memory_kib)
        ));
    }
    row.push(phrase::test_message(test));
    row
}

fn groups(groups: &[GroupScore]) -> String {
    let row = |it: &GroupScore| {
        vec![
            verdict(it.verdict),
            format!("group {}", it.name),
            phrase::score(it.score, it.max_score),
        ]
    };
    indented(2, &table(&groups.iter().map(row).collect::<Vec<_>>()))
}
