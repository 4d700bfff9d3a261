//! A Markdown summary, small enough for a GitHub Actions step. Untrusted text appears only as code, where
//! nothing becomes a link, a mention or an emoji.

use std::io::{self, Write};

use super::phrase;
use super::rows::{Rows, Scope, StudentRow, SubmissionRow, WorkRow};
use crate::judge::SubmissionResult;
use crate::problem::Verdict;
use crate::text::visible;
use crate::verify::{Check, Verification};

/// GitHub rejects a summary over 1 MiB, and a step may append more than one report.
const BUDGET: usize = 500 << 10;
const CELL_WIDTH: usize = 120;

pub fn grade(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let (summary, tables) = match rows.scope {
        Scope::Submissions => (
            phrase::class_summary(rows.results(), |verdict| verdict.to_string()),
            submissions(rows),
        ),
        Scope::Download | Scope::Assignment => (rows.size(), students(rows)),
    };
    let head = format!("## hideseek grade {}\n\n{summary}\n\n", code(&rows.title));
    let pieces = [head, notes(&rows.notes)].into_iter().chain(tables);
    write(pieces.chain(rows.results().filter_map(failure)), out)
}

fn failure(result: &SubmissionResult) -> Option<String> {
    let details = phrase::explanation(result);
    let groups: String = phrase::group_scores(result).map(|it| it + "\n").collect();
    (!details.is_empty()).then(|| section(&result.submission, &(details + &groups)))
}

/// What was not graded comes before the table, where the budget cannot cut it off.
fn students(rows: &Rows) -> Vec<String> {
    let mut pieces = Vec::new();
    let item = |line: &str| format!("- {}\n", code_within(line, usize::MAX));
    if let Some(heading) = rows.unassigned_heading() {
        pieces.push(format!("**{heading}**\n\n"));
        for row in &rows.unassigned {
            pieces.push(item(&format!("{}: {}", row.label, row.file.reason)));
        }
        pieces.push("\n".into());
    }
    pieces.push("| Problem | Worth | Limits | Verdicts |\n|---|--:|---|---|\n".into());
    for row in &rows.problems {
        let (title, counts) = (code(&row.title), row.counts(|it| it.to_string()));
        pieces.push(format!(
            "| {title} | {} | {} | {counts} |\n",
            row.worth, row.limits
        ));
    }
    let names = String::from_iter(rows.problems.iter().map(|it| code(it.name) + " | "));
    let rules = "---|".repeat(rows.problems.len());
    pieces.push(format!(
        "\n| Student | {names}Total | Late |\n|---|{rules}--:|---|\n"
    ));
    pieces.extend(rows.students.iter().map(student_row));
    pieces.push("\n".into());
    let remarks = [rows.blanks(), rows.replacements()];
    pieces.extend(remarks.iter().flatten().map(|line| item(line)));
    pieces
}

fn student_row(row: &StudentRow) -> String {
    let cell = |work: &WorkRow| {
        let outcome = match work.result {
            Some(_) => format!("{} {}", verdict(work.verdict), code(&work.file)),
            None => work.file.clone(),
        };
        format!("{} · {outcome} | ", phrase::points_or_unknown(work.points))
    };
    format!(
        "| {} | {}{} | {} |\n",
        code(&row.label),
        row.work.iter().map(cell).collect::<String>(),
        phrase::points_or_unknown(row.student.total),
        row.late()
    )
}

fn submissions(rows: &Rows) -> Vec<String> {
    let head = "| Submission | Verdict | Score | Passed | Slowest | Peak | Cause |\n|---|---|--:|--:|--:|--:|---|\n";
    let body = rows.submissions.iter().map(submission_row);
    [head.into()].into_iter().chain(body).collect()
}

fn submission_row(row: &SubmissionRow) -> String {
    let (name, cause) = (code(&row.name), code(&row.cause));
    let figures = match &row.figures {
        Some(it) => format!("{} | {} | {}", it.passed, it.slowest, it.peak),
        None => " | | ".into(),
    };
    let (verdict, score) = (verdict(row.result.verdict), &row.score);
    format!("| {name} | {verdict} | {score} | {figures} | {cause} |\n")
}

pub fn verify(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    let summary = phrase::check_summary(verification);
    let head = format!(
        "## hideseek verify\n\n{summary}\n\n{}",
        notes(&phrase::check_notes(verification))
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

fn notes(notes: &[String]) -> String {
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
    code_within(text, CELL_WIDTH)
}

fn code_within(text: &str, width: usize) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    // A bar ends a table cell even inside code, and renderers disagree on how it is escaped there.
    let text = visible(text.as_bytes(), width).replace('|', "\\x7c");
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
