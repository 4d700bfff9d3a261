//! One self-contained page without scripts: a grid of verdicts, a plot and every failure.

mod plot;

use std::io::{self, Write};

use askama::Template;

use self::plot::Plot;
use super::phrase::{self, verdict_label};
use crate::judge::{Grading, SubmissionResult, TestResult};
use crate::problem::Verdict;
use crate::text::count;

/// The template escapes every value. The page's content security policy is a second defence.
#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    summary: String,
    notes: Vec<String>,
    judged: Vec<&'a SubmissionResult>,
    skipped: Vec<&'a SubmissionResult>,
    /// The tests that head the columns of the grid.
    columns: &'a [TestResult],
    plot: Plot<'a>,
}

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let (skipped, judged): (Vec<_>, Vec<_>) = grading
        .results
        .iter()
        .partition(|it| phrase::is_skipped(it));
    let mut title = "hideseek".to_owned();
    // The summary is markup, made only of numbers and fixed words.
    let mut summary = phrase::class_summary(grading, |verdict| badge(&Some(verdict)));
    if let Some(first) = grading.results.first() {
        title = phrase::problem(&first.problem, &first.title);
        summary += &format!(" · limits {}", phrase::limits(phrase::own_limits(first)));
    }
    let longest = judged.iter().copied().max_by_key(|it| it.tests.len());
    let page = Page {
        title,
        summary,
        notes: phrase::notes(grading),
        columns: longest.map_or(&[], |it| &it.tests),
        plot: Plot::of(&judged),
        judged,
        skipped,
    };
    page.write_into(out)
}

fn badge(verdict: &Option<Verdict>) -> String {
    let label = verdict_label(verdict);
    let meaning = verdict.map_or("no verdict", Verdict::meaning);
    format!(r#"<abbr class="{label}" title="{meaning}">{label}</abbr>"#)
}

/// A test's time and memory, or why it was not run.
fn measurements(test: &TestResult) -> String {
    if test.verdict.is_none() {
        return phrase::test_message(test).into();
    }
    format!(
        "{}, {}",
        phrase::time(test.cpu_ms),
        phrase::memory(test.memory_kib)
    )
}

fn facts(result: &SubmissionResult) -> String {
    let failed = result.tests.iter().filter(|test| test.failed()).count();
    let (language, limits) = (phrase::language(result), phrase::limits(result.limits));
    format!("{language} · {limits} · {}", count(failed, "failed test"))
}

fn group_score(group: &crate::problem::GroupScore) -> String {
    phrase::score(group.score, group.max_score)
}
