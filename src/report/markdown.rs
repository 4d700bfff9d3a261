//! A Markdown summary, small enough for a GitHub Actions step. Untrusted text appears only as code, where
//! nothing becomes a link, a mention or an emoji.

use std::io::{self, Write};

use super::phrase;
use crate::course::{Course, Student, Work};
use crate::judge::{Grading, SubmissionResult};
use crate::problem::Verdict;
use crate::text::visible;
use crate::verify::{Check, Verification};

/// GitHub rejects a summary over 1 MiB, and a step may append more than one report.
const BUDGET: usize = 500 << 10;
const CELL_WIDTH: usize = 120;

pub fn grade(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    if let Some(course) = &grading.course {
        return students(grading, course, out);
    }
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
    let failures = grading.results.iter().filter_map(failure);
    write(
        [head]
            .into_iter()
            .chain(grading.results.iter().map(submission_row))
            .chain(failures),
        out,
    )
}

fn failure(result: &SubmissionResult) -> Option<String> {
    let details = phrase::explanation(result);
    let groups: String = phrase::group_scores(result).map(|it| it + "\n").collect();
    (!details.is_empty()).then(|| section(&result.submission, &(details + &groups)))
}

/// What was not graded comes before the table, where the budget cannot cut it off.
fn students(grading: &Grading, course: &Course, out: &mut dyn Write) -> io::Result<()> {
    let (title, size) = (phrase::course_title(course), phrase::course_size(course));
    let mut pieces = vec![
        format!("## hideseek grade {}\n\n{size}\n\n", code(&title)),
        notes(phrase::notes(grading)),
    ];
    let item = |line: &str| format!("- {}\n", code_within(line, usize::MAX));
    if let Some(heading) = phrase::unassigned_heading(course) {
        pieces.push(format!("**{heading}**\n\n"));
        for file in &course.unassigned {
            let name = phrase::unassigned_name(course, file);
            pieces.push(item(&format!("{name}: {}", file.reason)));
        }
        pieces.push("\n".into());
    }
    pieces.push("| Problem | Worth | Limits | Verdicts |\n|---|--:|---|---|\n".into());
    let problems = phrase::problem_summaries(grading, course, |verdict| verdict.to_string());
    for [title, worth, limits, counts] in problems {
        let title = code(&title);
        pieces.push(format!("| {title} | {worth} | {limits} | {counts} |\n"));
    }
    let problems = course.problems.iter();
    let names: String = problems.map(|it| code(&it.name) + " | ").collect();
    let rules = "---|".repeat(course.problems.len());
    pieces.push(format!(
        "\n| Student | {names}Total | Late |\n|---|{rules}--:|---|\n"
    ));
    pieces.extend(course.students.iter().map(|it| student_row(grading, it)));
    let remarks = [
        phrase::blanks(grading, course),
        phrase::replacements(grading, course),
    ];
    pieces.push("\n".into());
    pieces.extend(remarks.iter().flatten().map(|line| item(line)));
    let failures = grading.results.iter().filter_map(failure);
    write(pieces.into_iter().chain(failures), out)
}

fn student_row(grading: &Grading, student: &Student) -> String {
    let cell = |work: &Work| {
        let outcome = match phrase::result_of(grading, work) {
            Some(it) => format!("{} {}", verdict(it.verdict), code(&phrase::short_name(it))),
            None => phrase::absence(work).into(),
        };
        format!("{} · {outcome} | ", phrase::points_or_unknown(work.points))
    };
    format!(
        "| {} | {}{} | {} |\n",
        code(&phrase::student_name(student)),
        student.work.iter().map(cell).collect::<String>(),
        phrase::points_or_unknown(student.total),
        phrase::late(student.late)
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
