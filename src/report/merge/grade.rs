//! Joins the shards of `grade`, test by test.

use std::mem;

use super::parts::{Part, agree, best, by_item, known, refusal, unclaimed};
use crate::error::Result;
use crate::judge::{Grading, SubmissionResult, TestResult};
use crate::problem::Scoring;
use crate::report::phrase::{is_elsewhere, own_limits};

pub fn join(mut shards: Vec<Part<Grading>>) -> Result<Grading> {
    agree(&shards, "the problem", |it| {
        it.results.first().map(|result| &result.problem)
    })?;
    agree(&shards, "the submissions", |it| {
        Some(
            it.results
                .iter()
                .map(|it| &it.submission)
                .collect::<Vec<_>>(),
        )
    })?;
    agree(&shards, "the tests", |it| {
        it.results
            .iter()
            .find_map(|result| known(&result.suite_hash))
    })?;
    agree(&shards, "the scoring", |it| it.scoring.as_ref())?;
    let incomplete = shards.iter().any(|shard| shard.body.incomplete);
    let file = shards.first().map_or("", |shard| shard.file);
    let Some(scoring) = shards
        .iter_mut()
        .find_map(|shard| shard.body.scoring.take())
    else {
        return Err(refusal(&format!(
            "{file} has no `scoring`; give `merge` the shards as they were written"
        )));
    };
    let mut results = Vec::new();
    for versions in by_item(shards, |grading| grading.results) {
        results.extend(submission(versions, &scoring)?);
    }
    let left_out = |result: &&SubmissionResult| {
        let mut reasons = result
            .tests
            .iter()
            .map(|test| &test.skipped)
            .chain([&result.skipped]);
        reasons.any(|reason| is_elsewhere(reason.as_deref()))
    };
    match results.iter().find(left_out) {
        Some(result) if !incomplete => {
            Err(unclaimed(file, &format!("all of {}", result.submission)))
        }
        _ => Ok(Grading {
            incomplete,
            shard: None,
            scoring: None,
            results,
        }),
    }
}

fn submission(
    versions: Vec<Part<SubmissionResult>>,
    scoring: &Scoring,
) -> Result<Option<SubmissionResult>> {
    let Some(isolation) = versions.iter().map(|it| it.body.isolation).min() else {
        return Ok(None);
    };
    let name = versions.first().map_or("", |it| &it.body.submission);
    agree(&versions, &format!("the contents of {name}"), |it| {
        known(&it.submission_hash)
    })?;
    agree(&versions, "the limits", |it| Some(own_limits(it)))?;

    let (tested, untested): (Vec<_>, Vec<_>) = versions
        .into_iter()
        .partition(|it| !it.body.tests.is_empty());
    // Only a shard that ran the submission is sure to know its language, and so its allowance.
    agree(&tested, "the limits", |it| Some(it.limits))?;
    agree(&tested, "the tests", |it| {
        Some(it.tests.iter().map(|test| &test.name).collect::<Vec<_>>())
    })?;
    let joined = match best(untested, |it| {
        (
            it.verdict,
            it.unrunnable,
            !is_elsewhere(it.skipped.as_deref()),
        )
    }) {
        Some(stopped) if stopped.verdict.is_some() || stopped.unrunnable || tested.is_empty() => {
            Some(stopped)
        }
        other => tests(tested, other.and_then(|it| it.skipped), scoring),
    };
    Ok(joined.map(|result| SubmissionResult {
        isolation,
        ..result
    }))
}

/// `excuse` is why a shard ran none of its share, such as an interrupt.
fn tests(
    mut versions: Vec<Part<SubmissionResult>>,
    excuse: Option<String>,
    scoring: &Scoring,
) -> Option<SubmissionResult> {
    let lists = versions
        .iter_mut()
        .map(|it| Part {
            file: it.file,
            body: mem::take(&mut it.body.tests),
        })
        .collect();
    let mut result = versions.pop()?.body;
    let rank = |test: &TestResult| (test.verdict, !is_elsewhere(test.skipped.as_deref()));
    result.tests = by_item(lists, |tests| tests)
        .filter_map(|versions| best(versions, rank))
        .collect();
    if excuse.is_some() {
        for test in result
            .tests
            .iter_mut()
            .filter(|test| is_elsewhere(test.skipped.as_deref()))
        {
            test.skipped.clone_from(&excuse);
        }
    }
    result.conclude(scoring);
    Some(result)
}
