//! A Markdown summary, small enough for a GitHub Actions step. Untrusted text appears only as code, where
//! nothing becomes a link, a mention or an emoji.

use std::io::{self, Write};

use super::phrase;
use crate::judge::{Grading, SubmissionResult};
use crate::problem::Verdict;
use crate::text::visible;
use crate::verify::{Check, Verification};

/// GitHub rejects a summary over 1 MiB, and a step may append more than one report.
const BUDGET: usize = 500 << 10;
const CELL_WIDTH: usize = 120;

pub fn grade(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let title = grading
        .results
        .first()
        .map(|it| code(&phrase::problem(&it.problem, &it.title)));
    let summary = phrase::class_summary(grading, |verdict| verdict.to_string());
    let mut head = format!(
        "## hideseek grade {}\n\n{summary}\n\n",
        title.unwrap_or_default()
    );
    head += &notes(phrase::notes(grading));
    head += "| Submission | Verdict | Score | Passed | Slowest | Peak | Cause |\n|---|---|--:|--:|--:|--:|---|\n";
    let failures = grading.results.iter().flat_map(|result| {
        let groups = result.groups.iter().map(|it| {
            format!(
                "group {}: {}\n",
                it.name,
                phrase::score(it.score, it.max_score)
            )
        });
        let details = phrase::explanation(result);
        (!details.is_empty())
            .then(|| section(&result.submission, &(details + &groups.collect::<String>())))
    });
    write(
        [head]
            .into_iter()
            .chain(grading.results.iter().map(submission_row))
            .chain(failures),
        out,
    )
}

fn submission_row(result: &SubmissionResult) -> String {
    let (name, cause) = (code(&phrase::name(result)), code(&phrase::cause(result)));
    let score = phrase::grade(result);
    let figures = if result.tests.is_empty() {
        " | | ".into()
    } else {
        let (time, memory) = (
            phrase::time(result.slowest_ms()),
            phrase::memory(result.peak_kib()),
        );
        format!(
            "{}/{} | {time} | {memory}",
            result.passed(),
            result.tests.len()
        )
    };
    format!(
        "| {name} | {} | {score} | {figures} | {cause} |\n",
        verdict(result.verdict)
    )
}

pub fn verify(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    let summary = phrase::check_summary(verification);
    let head = format!(
        "## hideseek verify\n\n{summary}\n\n{}",
        notes(phrase::check_notes(verification))
    );
    let problems = verification.problems.iter().flat_map(|problem| {
        let title = code(&phrase::problem(&problem.problem, &problem.title));
        let columns =
            "| Check | Status | Tests | Slowest | Margin | Message |\n|---|---|---|--:|---|---|";
        let failures = problem
            .checks
            .iter()
            .filter(|check| phrase::has_failed(check));
        [format!("\n### {title}\n\n{columns}\n")]
            .into_iter()
            .chain(problem.checks.iter().map(check_row))
            .chain(problem.time_limit.is_some().then(|| {
                let lines = [
                    phrase::time_range(problem),
                    phrase::margin_warnings(problem),
                ];
                section("time limit", &lines.concat().join("\n"))
            }))
            .chain(failures.map(|check| section(&check.name, &phrase::check_failure(check))))
    });
    write([head].into_iter().chain(problems), out)
}

fn check_row(check: &Check) -> String {
    let figures = match check
        .result
        .as_ref()
        .filter(|result| !result.tests.is_empty())
    {
        None => " | | ".into(),
        Some(result) => {
            let verdicts = result.tests.iter().filter_map(|test| test.verdict);
            let counts = phrase::verdict_counts(verdicts, |verdict| verdict.to_string()).join(", ");
            format!(
                "{counts} | {} | {}",
                phrase::time(result.slowest_ms()),
                phrase::margin(result)
            )
        }
    };
    let (bold, status) = (
        if phrase::has_failed(check) { "**" } else { "" },
        phrase::status(check.status),
    );
    let (name, message) = (code(&check.name), code(phrase::first_line(&check.message)));
    format!("| {name} | {bold}{status}{bold} | {figures} | {message} |\n")
}

fn write(pieces: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let mut size = 0;
    for piece in pieces {
        size += piece.len();
        if size > BUDGET {
            writeln!(
                out,
                "\n**Cut short to fit a step summary.** The JSON report has everything."
            )?;
            break;
        }
        out.write_all(piece.as_bytes())?;
    }
    // Whatever is appended next must not continue the table.
    writeln!(out)
}

fn verdict(verdict: Option<Verdict>) -> String {
    match verdict {
        None => "none".into(),
        Some(Verdict::Ac) => "AC".into(),
        Some(verdict) => format!("**{verdict}**"),
    }
}

fn notes(notes: Vec<String>) -> String {
    notes
        .iter()
        .map(|note| format!("> {}\n\n", code(&note.replace('`', ""))))
        .collect()
}

fn section(title: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!(
        "\n#### {}\n\n{fence}diff\n{}\n{fence}\n",
        code(title),
        text.trim_end()
    )
}

fn code(text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    // A bar ends a table cell even inside code, and renderers disagree on how it is escaped there.
    let text = visible(text.as_bytes(), CELL_WIDTH).replace('|', "\\x7c");
    let (fence, space) = (
        backticks(&text, 1),
        if text.contains('`') { " " } else { "" },
    );
    format!("{fence}{space}{text}{space}{fence}")
}

/// A run of backticks that nothing in `text` can close.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
