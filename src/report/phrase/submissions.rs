//! The wording for submissions and their tests.

use std::collections::BTreeMap;
use std::path::Path;

use super::quantities::{limits, memory, score, time};
use crate::judge::{Shard, Skip, SubmissionResult, TestResult};
use crate::problem::Verdict;
use crate::results::Grading;
use crate::sandbox::Isolation;
use crate::text::count;

/// Whether the score says more than the verdict does.
pub fn is_scored(result: &SubmissionResult) -> bool {
    let implied = if result.verdict == Some(Verdict::Ac) {
        100.0
    } else {
        0.0
    };
    !result.groups.is_empty() || result.score.is_some_and(|score| score != implied)
}

/// A submission's score. It is blank if there is none, since a zero would pass for a grade.
pub fn grade(result: &SubmissionResult) -> String {
    result
        .grade()
        .map(|earned| score(earned, result.max_score))
        .unwrap_or_default()
}

/// A line for each group: `group small: 30/30`.
pub fn group_scores(result: &SubmissionResult) -> impl Iterator<Item = String> {
    let groups = result.groups.iter();
    groups.map(|it| format!("group {}: {}", it.name, score(it.score, it.max_score)))
}

/// The file that ran, from the submission's folder on; nothing if the submission is that file.
pub fn inner_file(result: &SubmissionResult) -> Option<&str> {
    let is_the_file = Path::new(&result.file).ends_with(&result.submission);
    let folder = format!("{}/", result.submission.trim_end_matches('/'));
    let inner = result
        .file
        .strip_prefix(&folder)
        .or_else(|| Some(result.file.split_once(&format!("/{folder}"))?.1));
    inner.filter(|_| !is_the_file)
}

/// The submission's name, and the file that ran if that is another.
pub fn name(result: &SubmissionResult) -> String {
    match inner_file(result) {
        Some(file) => format!("{} ({file})", result.submission),
        None => result.submission.clone(),
    }
}

/// The first failure and, if that one is hidden, also the first whose input and diff may be shown.
pub fn telling_failures(result: &SubmissionResult) -> Vec<&TestResult> {
    let Some(first) = result.first_failure() else {
        return Vec::new();
    };
    let shown = result
        .tests
        .iter()
        .find(|test| test.failed() && !evidence(test).is_empty());
    let mut failures = vec![first];
    failures.extend(shown.filter(|shown| shown.name != first.name));
    failures
}

/// A verdict's abbreviation, which is also the CSS class that colours it.
pub fn verdict_label(verdict: &Option<Verdict>) -> String {
    verdict.map_or("none".into(), |verdict| verdict.to_string())
}

pub fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

pub fn problem(id: &str, title: &str) -> String {
    if title.is_empty() || title == id {
        id.into()
    } else {
        format!("{id} {title}")
    }
}

pub fn language(result: &SubmissionResult) -> &str {
    if result.language_name.is_empty() {
        &result.language
    } else {
        &result.language_name
    }
}

/// Why a submission or a test has no verdict.
pub fn reason(skipped: Option<&Skip>) -> String {
    skipped.map_or("not run".into(), Skip::to_string)
}

/// A file that nothing was done with.
pub fn is_skipped(result: &SubmissionResult) -> bool {
    result.verdict.is_none() && result.tests.iter().all(|test| test.verdict.is_none())
}

/// What makes a report less than the whole result.
pub fn marks(incomplete: bool, shard: Option<Shard>) -> Vec<String> {
    let incomplete =
        incomplete.then(|| "incomplete: interrupted before everything had run".to_owned());
    let shard = shard.map(|it| {
        format!(
            "shard {}/{}: join the shards with `hideseek merge`",
            it.index, it.count
        )
    });
    incomplete.into_iter().chain(shard).collect()
}

pub fn allowance(result: &SubmissionResult) -> Option<String> {
    let (own, allowed) = (limits(result.base_limits?), limits(result.limits));
    Some(format!(
        "allowance: {} gets {allowed} instead of {own}",
        language(result)
    ))
}

/// The weakest isolation of anything that ran, unless it is full.
pub fn isolation<'a>(results: impl IntoIterator<Item = &'a SubmissionResult>) -> Option<String> {
    match results
        .into_iter()
        .filter(|it| !is_skipped(it))
        .map(|it| it.isolation)
        .min()?
    {
        Isolation::Full => None,
        Isolation::Partial => {
            Some("isolation: partial (`hideseek doctor` says what is missing)".into())
        }
        Isolation::Off => Some("isolation: off".into()),
    }
}

fn hints(result: &SubmissionResult) -> impl Iterator<Item = String> {
    result.hints.iter().map(|hint| format!("hint: {hint}"))
}

/// Each distinct allowance and hint, the isolation and the marks.
pub fn notes(grading: &Grading) -> Vec<String> {
    let mut notes: Vec<_> = grading.results.iter().filter_map(allowance).collect();
    notes.extend(grading.results.iter().flat_map(hints));
    notes.sort();
    notes.dedup();
    if grading.results.iter().any(|result| result.debug) {
        notes.push("With --debug, time and memory are not judged; the limits only end a program that runs away.".into());
    }
    notes.extend(isolation(&grading.results));
    notes.extend(marks(grading.incomplete, grading.shard));
    notes
}

/// What follows a submission's verdict: `52 of 64 passed · slowest 14 ms · peak 7.3 MB`.
pub fn summary(result: &SubmissionResult) -> String {
    let why = reason(result.skipped.as_ref());
    if result.tests.is_empty() {
        return result.verdict.map_or(why, |it| it.meaning().into());
    }
    let mut parts = vec![format!(
        "{} of {} passed",
        result.passed(),
        result.tests.len()
    )];
    match (
        result
            .tests
            .iter()
            .filter(|test| test.verdict.is_none())
            .count(),
        result.verdict,
    ) {
        (0, _) => {}
        (unrun, None) => parts.push(format!("{unrun} not run ({why})")),
        (unrun, Some(_)) => parts.push(format!("{unrun} not run")),
    }
    if let Some(earned) = result
        .score
        .filter(|_| is_scored(result) && result.verdict != Some(Verdict::Je))
    {
        parts.push(format!("score {}", score(earned, result.max_score)));
    }
    parts.push(format!("slowest {}", time(result.slowest_ms())));
    parts.push(format!("peak {}", memory(result.peak_kib())));
    parts.join(" · ")
}

/// A submission's message unless a test has it too: the compiler's, or a fault in scoring.
pub fn own_message(result: &SubmissionResult) -> Option<&str> {
    let repeated = result
        .tests
        .iter()
        .any(|test| test.message == result.message);
    (!repeated && !result.message.is_empty()).then_some(&result.message)
}

pub fn test_message(test: &TestResult) -> String {
    match test.verdict {
        None => reason(test.skipped.as_ref()),
        Some(verdict) if test.failed() && test.message.is_empty() => verdict.meaning().into(),
        Some(_) => test.message.clone(),
    }
}

/// The cause of a submission's verdict, in one line.
pub fn cause(result: &SubmissionResult) -> String {
    match (own_message(result), result.first_failure(), result.verdict) {
        // Compilers often begin with where they were, not with what is wrong.
        (Some(text), ..) => text
            .lines()
            .find(|line| line.contains("error") || line.contains("undefined reference"))
            .unwrap_or(first_line(text))
            .into(),
        (None, Some(test), _) => format!("{}: {}", test.name, test_message(test)),
        (None, None, None) => first_line(&reason(result.skipped.as_ref())).into(),
        (None, None, Some(_)) => String::new(),
    }
}

/// A test's input, diff, dialogue and standard error. Only the lines of the diff begin with `-` or `+`.
pub fn evidence(test: &TestResult) -> String {
    let labelled = |label: &str, text: &str| -> String {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        labels
            .zip(text.lines())
            .map(|(label, line)| format!("{label:8}{line}\n"))
            .collect()
    };
    let diff: String = test.diff.lines().flat_map(|line| [line, "\n"]).collect();
    let finding = test.finding.as_deref().filter(|it| *it != test.message);
    labelled("input", &test.input)
        + &diff
        + &labelled("said", &test.dialogue)
        + &labelled("stderr", &test.stderr)
        + &labelled("finding", finding.unwrap_or_default())
}

/// A failed test in full.
pub fn failure(test: &TestResult) -> String {
    let verdict = test
        .verdict
        .map(|verdict| verdict.to_string())
        .unwrap_or_default();
    format!(
        "{verdict} on {}: {}\n{}",
        test.name,
        test_message(test),
        evidence(test)
    )
}

/// Why a submission was not accepted, in full.
pub fn explanation(result: &SubmissionResult) -> String {
    let own = own_message(result).map(|message| format!("{}\n", message.trim_end()));
    own.into_iter()
        .chain(telling_failures(result).into_iter().map(failure))
        .chain(hints(result).map(|hint| hint + "\n"))
        .collect()
}

/// `12 AC, 3 WA`.
pub fn verdict_counts(
    verdicts: impl Iterator<Item = Verdict>,
    show: fn(Verdict) -> String,
) -> Vec<String> {
    let mut counts = BTreeMap::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_insert(0_usize) += 1);
    counts
        .into_iter()
        .map(|(verdict, count)| format!("{count} {}", show(verdict)))
        .collect()
}

/// `5 submissions: 3 AC, 1 WA, 1 without a verdict`.
pub fn class_summary<'a>(
    results: impl Iterator<Item = &'a SubmissionResult> + Clone,
    show: fn(Verdict) -> String,
) -> String {
    let mut parts = verdict_counts(results.clone().filter_map(|it| it.verdict), show);
    let skipped = results.clone().filter(|it| is_skipped(it)).count();
    let open = results.clone().filter(|it| it.verdict.is_none()).count() - skipped;
    parts.extend((open > 0).then(|| format!("{open} without a verdict")));
    parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    let total = count(results.count(), "submission");
    if parts.is_empty() {
        total
    } else {
        format!("{total}: {}", parts.join(", "))
    }
}

/// How far the slowest test was from the time limit.
pub fn margin(result: &SubmissionResult) -> String {
    // Below a tenth of a millisecond the ratio would only measure the clock.
    let (slowest, limit) = (
        result.slowest_ms().max(0.1),
        result.limits.time_ms.max(1) as f64,
    );
    let (ratio, side) = if slowest > limit {
        (slowest / limit, "over")
    } else {
        (limit / slowest, "under")
    };
    let stopped = result
        .tests
        .iter()
        .any(|test| test.verdict == Some(Verdict::Tle));
    match (stopped, side) {
        // A run that is stopped at the limit does not show how long it would have taken.
        (true, "under") => "timed out".into(),
        (true, _) => format!("≥{ratio:.1}× over"),
        // It stopped at a failure, before the tests that might be slow.
        _ if result.first_failure().is_some()
            && result.tests.iter().any(|test| test.verdict.is_none()) =>
        {
            String::new()
        }
        _ => format!("{ratio:.*}× {side}", usize::from(ratio < 10.0)),
    }
}
