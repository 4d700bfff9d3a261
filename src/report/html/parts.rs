//! The small pieces that the pages share.

use crate::course::CourseProblem;
use crate::judge::{SubmissionResult, TestResult};
use crate::problem::{GroupScore, Verdict};
use crate::report::phrase;
use crate::text::count;

/// What the judge said may quote the checker, the reference or the teacher's folders.
const JUDGE_FAILED: &str = "The judge failed, which is no fault of your program.";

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

pub fn shows_a_diff(result: &SubmissionResult) -> bool {
    result.tests.iter().any(|test| !test.diff.is_empty())
}

pub fn hide_the_judges_words(result: &mut SubmissionResult) {
    if result.verdict == Some(Verdict::Je) {
        result.message = JUDGE_FAILED.into();
    }
    for test in &mut result.tests {
        if test.verdict == Some(Verdict::Je) {
            test.message = JUDGE_FAILED.into();
            (test.diff, test.dialogue, test.stderr, test.finding) = Default::default();
        }
    }
}
