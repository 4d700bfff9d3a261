//! One submission in detail, or a class in a table.

use std::io::{self, Write};

use super::style::{coloured, headings, notes, verdict};
use crate::judge::{Grading, SubmissionResult, TestResult};
use crate::problem::GroupScore;
use crate::report::phrase;
use crate::report::terminal::{BOLD, DIM, indented, painted, styled, table};
use crate::text::{count, visible};

/// Of the cause in a class's table.
const CAUSE_WIDTH: usize = 70;

pub fn write(grading: &Grading, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    if let [result] = &grading.results[..] {
        return submission(result, phrase::notes(grading), verbose, out);
    }
    for result in grading
        .results
        .iter()
        .filter(|result| verbose && !phrase::is_skipped(result))
    {
        submission(result, Vec::new(), verbose, out)?;
        writeln!(out)?;
    }
    class(grading, out)
}

fn submission(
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
    row.push(phrase::test_message(test).into());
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

fn class(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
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
        let mut rows = vec![headings([
            "",
            "submission",
            "language",
            "score",
            "passed",
            "slowest",
            "peak",
        ])];
        rows.extend(judged.into_iter().map(class_row));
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

fn class_row(result: &SubmissionResult) -> Vec<String> {
    let measured = |text: String| {
        if result.tests.is_empty() {
            String::new()
        } else {
            text
        }
    };
    vec![
        verdict(result.verdict),
        phrase::name(result),
        phrase::language(result).into(),
        phrase::grade(result),
        measured(format!("{}/{}", result.passed(), result.tests.len())),
        measured(format!("{:>7}", phrase::time(result.slowest_ms()))),
        measured(format!("{:>7}", phrase::memory(result.peak_kib()))),
        visible(phrase::cause(result).as_bytes(), CAUSE_WIDTH),
    ]
}
