//! The small pieces that both kinds of page show.

use crate::course::CourseProblem;
use crate::judge::{SubmissionResult, TestResult};
use crate::problem::{GroupScore, Verdict};
use crate::report::phrase;
use crate::text::count;

/// Markup, made only of fixed words.
pub fn badge(verdict: &Option<Verdict>) -> String {
    let label = phrase::verdict_label(verdict);
    let meaning = verdict.map_or("no verdict", Verdict::meaning);
    format!(r#"<abbr class="{label}" title="{meaning}">{label}</abbr>"#)
}

/// A test's time and memory, or why it was not run.
pub fn measurements(test: &TestResult) -> String {
    if test.verdict.is_none() {
        return phrase::test_message(test);
    }
    format!(
        "{}, {}",
        phrase::time(test.cpu_ms),
        phrase::memory(test.memory_kib)
    )
}

pub fn facts(result: &SubmissionResult) -> String {
    let failed = result.tests.iter().filter(|test| test.failed()).count();
    let (language, limits) = (phrase::language(result), phrase::limits(result.limits));
    format!("{language} · {limits} · {}", count(failed, "failed test"))
}

pub fn group_score(group: &GroupScore) -> String {
    phrase::score(group.score, group.max_score)
}

pub fn title(problem: &CourseProblem) -> String {
    if problem.title.is_empty() || problem.title == problem.name {
        return problem.name.clone();
    }
    format!("{}: {}", problem.name, problem.title)
}
