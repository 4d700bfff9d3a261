//! One self-contained page without scripts: a grid of verdicts, a plot and every failure.

mod plot;

use std::io::{self, Write};

use super::markup::Escaped;
use super::phrase;
use crate::judge::{Grading, SubmissionResult, TestResult};
use crate::problem::Verdict;
use crate::text::count;

/// The policy is a second line of defence: even markup that got through could load or run nothing.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let first = grading.results.first();
    let title = first.map_or("hideseek".into(), |it| {
        phrase::problem(&it.problem, &it.title)
    });
    let (title, style) = (Escaped(&title), include_str!("style.css"));
    writeln!(
        out,
        "{HEAD}\n<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>"
    )?;
    let limits = first.map(|it| format!(" · limits {}", phrase::limits(phrase::own_limits(it))));
    let summary = phrase::class_summary(grading, |verdict| badge(Some(verdict)));
    writeln!(out, "<p>{summary}{}</p>", limits.unwrap_or_default())?;
    for note in phrase::notes(grading) {
        writeln!(
            out,
            r#"<p class="note">{}</p>"#,
            Escaped(&note.replace('`', ""))
        )?;
    }
    let (skipped, judged): (Vec<_>, Vec<_>) = grading
        .results
        .iter()
        .partition(|it| phrase::is_skipped(it));
    if !judged.is_empty() {
        grid(&judged, out)?;
        plot::write(&judged, out)?;
        writeln!(out, "<h2>Details</h2>")?;
    }
    for (row, result) in judged.iter().enumerate() {
        details(row, result, judged.len() == 1, out)?;
    }
    if !skipped.is_empty() {
        writeln!(out, "<h2>Skipped</h2>\n<ul>")?;
        for result in skipped {
            let reason = phrase::reason(result.skipped.as_deref());
            writeln!(
                out,
                "<li><b>{}</b>: {}</li>",
                Escaped(&result.submission),
                Escaped(reason)
            )?;
        }
        writeln!(out, "</ul>")?;
    }
    writeln!(
        out,
        "<footer>hideseek {}</footer>\n</body>\n</html>",
        env!("CARGO_PKG_VERSION")
    )
}

/// Also the class that gives it its colour.
fn label(verdict: Option<Verdict>) -> String {
    verdict.map_or("none".into(), |verdict| verdict.to_string())
}

fn badge(verdict: Option<Verdict>) -> String {
    let (label, meaning) = (
        label(verdict),
        verdict.map_or("no verdict", Verdict::meaning),
    );
    format!(r#"<abbr class="{label}" title="{meaning}">{label}</abbr>"#)
}

fn measurements(test: &TestResult) -> String {
    format!(
        "{}, {}",
        phrase::time(test.cpu_ms),
        phrase::memory(test.memory_kib)
    )
}

fn grid(results: &[&SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let columns = results
        .iter()
        .map(|it| &it.tests[..])
        .max_by_key(|tests| tests.len())
        .unwrap_or_default();
    writeln!(
        out,
        "<h2>Tests</h2>\n<p class=\"hint\">A failed test shows its verdict's initial and links to its diff.</p>"
    )?;
    write!(
        out,
        r#"<div class="grid" tabindex="0"><table><thead><tr><th>Submission<th>Verdict<th>Score"#
    )?;
    for test in columns {
        write!(
            out,
            r#"<th class="test"><span title="{0}">{0}</span>"#,
            Escaped(&test.name)
        )?;
    }
    writeln!(out, "<tbody>")?;
    for (row, result) in results.iter().enumerate() {
        let (name, score) = (Escaped(&result.submission), phrase::grade(result));
        write!(
            out,
            r##"<tr><th><a href="#s{row}" title="{name}">{name}</a>"##
        )?;
        write!(
            out,
            r#"<td class="text">{}<td class="text">{score}"#,
            badge(result.verdict)
        )?;
        if result.tests.is_empty() {
            write!(
                out,
                r#"<td class="text" colspan="{}">{}"#,
                columns.len().max(1),
                Escaped(&phrase::summary(result))
            )?;
        }
        for (column, test) in result.tests.iter().enumerate() {
            let label = label(test.verdict);
            let about = if test.verdict.is_some() {
                measurements(test)
            } else {
                phrase::test_message(test).into()
            };
            write!(
                out,
                r#"<td class="{label}" title="{}: {}">"#,
                Escaped(&test.name),
                Escaped(&about)
            )?;
            if test.failed() {
                write!(out, r##"<a href="#s{row}t{column}">{label:.1}</a>"##)?;
            }
        }
        writeln!(out)?;
    }
    writeln!(out, "</table></div>")
}

/// Closed unless it is the only one: a browser then lays out just the failures that are asked for.
fn details(
    row: usize,
    result: &SubmissionResult,
    open: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (name, summary) = (phrase::name(result), phrase::summary(result));
    let name = Escaped(&name);
    let open = if open { " open" } else { "" };
    writeln!(
        out,
        "<details{open}><summary>{} <b>{name}</b> {}</summary>",
        badge(result.verdict),
        Escaped(&summary)
    )?;
    let failures = count(
        result.tests.iter().filter(|test| test.failed()).count(),
        "failed test",
    );
    let facts = [
        phrase::language(result),
        &phrase::limits(result.limits),
        &failures,
    ]
    .join(" · ");
    writeln!(
        out,
        r#"<p id="s{row}" class="hint">{}</p>"#,
        Escaped(&facts)
    )?;
    for group in &result.groups {
        let score = phrase::score(group.score, group.max_score);
        writeln!(
            out,
            "<p>{} group {}: {score}</p>",
            badge(group.verdict),
            Escaped(&group.name)
        )?;
    }
    if let Some(message) = phrase::own_message(result) {
        writeln!(out, "<pre>{}</pre>", Escaped(message))?;
    }
    for (column, test) in result
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| test.failed())
    {
        let (name, message) = (Escaped(&test.name), Escaped(phrase::test_message(test)));
        write!(
            out,
            r#"<section id="s{row}t{column}"><p>{} <b>{name}</b> "#,
            badge(test.verdict)
        )?;
        write!(out, "{} · {message}</p><pre>", measurements(test))?;
        for line in phrase::evidence(test).lines() {
            match line.bytes().next() {
                Some(b'-') => writeln!(out, r#"<span class="expected">{}</span>"#, Escaped(line))?,
                Some(b'+') => writeln!(out, r#"<span class="printed">{}</span>"#, Escaped(line))?,
                _ => writeln!(out, "{}", Escaped(line))?,
            }
        }
        writeln!(out, "</pre></section>")?;
    }
    writeln!(out, "</details>")
}
