//! Annotations for GitHub Actions: one per rejected submission, unassigned file or failed check.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::log::without_commands;
use super::phrase;
use super::rows::{Rows, Scope};
use crate::error::Exit;
use crate::judge::SubmissionResult;
use crate::text::visible;
use crate::verify::Verification;

pub fn grade(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    marks(phrase::marks(rows.incomplete, rows.shard), out)?;
    if rows.scope != Scope::Submissions {
        return students(rows, out);
    }
    for result in rows.results() {
        let subject = format!("{} {}", result.problem, result.submission);
        rejection(result, &subject, &phrase::summary(result), out)?;
    }
    Ok(())
}

/// The unassigned files come first, since GitHub keeps only a step's first ten errors.
fn students(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    for row in &rows.unassigned {
        let title = format!("{}: not graded", row.label);
        command("error", None, &title, &row.file.to_string(), out)?;
    }
    for (student, work) in rows.work() {
        let subject = format!("{} {}", work.problem.name, student.label);
        match work.result {
            Some(result) => rejection(result, &subject, &work.outcome(), out)?,
            None => command("warning", None, &subject, &work.outcome(), out)?,
        }
    }
    Ok(())
}

/// Writes nothing for a submission that leaves the exit code alone.
fn rejection(
    result: &SubmissionResult,
    subject: &str,
    summary: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    if result.exit() == Exit::Success {
        return Ok(());
    }
    let outcome = result
        .verdict
        .map_or("no verdict", |verdict| verdict.meaning());
    let message = phrase::explanation(result) + summary;
    let file = if result.file.is_empty() {
        &result.submission
    } else {
        &result.file
    };
    let title = format!("{subject}: {outcome}");
    command("error", Some(file), &title, &message, out)
}

pub fn verify(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    marks(
        phrase::marks(verification.incomplete, verification.shard),
        out,
    )?;
    for problem in &verification.problems {
        for check in problem
            .checks
            .iter()
            .filter(|check| phrase::has_failed(check))
        {
            let title = format!("{} {}", problem.problem, check.name);
            command(
                "error",
                check.file.as_deref(),
                &title,
                &phrase::check_failure(check),
                out,
            )?;
        }
    }
    Ok(())
}

fn marks(marks: Vec<String>, out: &mut dyn Write) -> io::Result<()> {
    marks
        .iter()
        .try_for_each(|mark| command("warning", None, "hideseek", mark, out))
}

fn command(
    level: &str,
    file: Option<&str>,
    title: &str,
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let file = file
        .map(|file| format!("file={},", property(&from_workspace(file))))
        .unwrap_or_default();
    writeln!(
        out,
        "::{level} {file}title={}::{}",
        property(title),
        data(message.trim_end())
    )
}

/// GitHub shows an annotation in place only if its path starts at the top of the checkout.
fn from_workspace(file: &str) -> String {
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let inside = || {
        Some(
            Path::new(file)
                .canonicalize()
                .ok()?
                .strip_prefix(top.canonicalize().ok()?)
                .ok()?
                .to_owned(),
        )
    };
    match inside() {
        Some(path) => visible(path.as_os_str().as_encoded_bytes(), usize::MAX),
        None => file.trim_start_matches("./").into(),
    }
}

fn data(text: &str) -> String {
    without_commands(text)
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
