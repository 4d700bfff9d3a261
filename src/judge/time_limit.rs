//! Derives the time limit of a package that gives none, from its own submissions.

use std::collections::BTreeMap;
use std::time::Duration;

use super::schedule::grade;
use super::submission::Submission;
use super::trial::{Judge, PROVISIONAL_TIME};
use crate::error::{Error, Result};
use crate::hash::Hasher;
use crate::problem::{Scoring, Verdict};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};
use crate::units::{measured, seconds};

/// The problem's limits, with the time derived if need be. It is remembered, so that a class graded in
/// several sittings gets the same limit.
pub fn derive_time_limit(tools: &ProblemTools) -> Result<Limits> {
    let problem = tools.problem;
    let Some(rule) = problem.time_rule else {
        return Ok(problem.limits);
    };
    let judge = Judge::new(tools, problem.limits.with_time(PROVISIONAL_TIME))?;
    let batches = batches(tools)?;
    let mut key = Hasher::default();
    // A run that a lower memory or output limit cut short says nothing about the time under the usual ones.
    key.add("slowest run")
        .add(problem.limits.memory.0.to_le_bytes());
    for Batch { suite, submissions } in &batches {
        key.add(judge.suite_hash(suite));
        for submission in submissions {
            let source = submission.source(tools);
            match source
                .and_then(|source| Ok((source.hash(), tools.host.fingerprint(&source.language)?)))
            {
                Ok((source, toolchain)) => _ = key.add(source.as_bytes()).add(toolchain.as_bytes()),
                Err(error) => tools.host.events.warn(format!(
                    "the time limit of {} is derived without {}, so it may be too low: {error}",
                    problem.id, submission.name
                )),
            }
        }
    }
    let (slowest_ms, _) = tools.host.executor.remember(&key.finish(), || {
        let slowest = slowest_ms(&judge, &batches)?.ok_or_else(|| {
            Error::usage(format!(
                "{} gives no time limit, and no accepted submission runs here to derive one from; pass --time",
                problem.id
            ))
        })?;
        Ok((slowest, Vec::new()))
    })?;
    let slowest = Duration::from_secs_f64(slowest_ms / 1000.0);
    let limit = rounded_up(slowest.mul_f64(rule.factor), rule.step);
    tools.host.events.warn(format!(
        "{} gives no time limit; using {}, from a slowest run of {} × {} (--time sets another)",
        problem.id,
        seconds(limit),
        measured(slowest),
        rule.factor
    ));
    Ok(problem.limits.with_time(limit))
}

/// Submissions that bound the time limit on the same tests.
struct Batch {
    suite: Suite,
    submissions: Vec<Submission>,
}

fn batches(tools: &ProblemTools) -> Result<Vec<Batch>> {
    let all_tests = Suite::open(tools)?.tests;
    let mut by_tests: BTreeMap<&[usize], Vec<Submission>> = BTreeMap::new();
    for labelled in tools
        .problem
        .submissions
        .iter()
        .filter(|it| !it.timed_tests.is_empty())
    {
        let submission = Submission {
            stop_at: vec![Verdict::Tle],
            ..Submission::labelled(labelled)
        };
        by_tests
            .entry(&labelled.timed_tests)
            .or_default()
            .push(submission);
    }
    let batch = |(indices, submissions): (&[usize], _)| {
        let tests = indices
            .iter()
            .filter_map(|&index| all_tests.get(index).cloned())
            .collect();
        Ok(Batch {
            suite: Suite::new(tests, Scoring::PassFail)?,
            submissions,
        })
    };
    by_tests.into_iter().map(batch).collect()
}

/// The CPU time of the slowest run that finished, if any did.
fn slowest_ms(judge: &Judge, batches: &[Batch]) -> Result<Option<f64>> {
    let mut times = Vec::new();
    for Batch { suite, submissions } in batches {
        let results = grade(judge, suite, submissions, None);
        if judge.tools.host.is_cancelled() {
            return Err(Error::interrupted());
        }
        for test in results.iter().flat_map(|result| &result.tests) {
            match test.verdict {
                Some(Verdict::Je) => {
                    return Err(Error::judge(format!("{}: {}", test.name, test.message)));
                }
                Some(Verdict::Tle) | None => {}
                Some(_) => times.push(test.cpu_ms),
            }
        }
        // A broken toolchain would otherwise leave too low a limit in the cache.
        if let Some(result) = results
            .iter()
            .find(|result| result.verdict == Some(Verdict::Je))
        {
            return Err(Error::judge(format!(
                "{}: {}",
                result.submission, result.message
            )));
        }
    }
    Ok(times.into_iter().reduce(f64::max))
}

fn rounded_up(time: Duration, step: Duration) -> Duration {
    step * time.as_micros().div_ceil(step.as_micros().max(1)).max(1) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_positive_multiple_of_the_step() {
        let rounded = |ms, step| {
            rounded_up(Duration::from_millis(ms), Duration::from_millis(step)).as_millis()
        };
        assert_eq!(
            [
                rounded(0, 1000),
                rounded(1000, 1000),
                rounded(1001, 1000),
                rounded(620, 250)
            ],
            [1000, 1000, 2000, 750]
        );
    }
}
