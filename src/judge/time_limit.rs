//! Derives the time limit of a package that gives none, from its own submissions.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::judging::Judge;
use super::schedule::grade;
use super::submission::Submission;
use super::trial::PROVISIONAL_TIME;
use crate::error::{Error, Result, own_result};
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
    let (mut suites, mut programs) = (Vec::new(), Vec::new());
    for Batch { suite, submissions } in &batches {
        suites.push(judge.suite_hash(suite));
        for submission in submissions {
            let identity = submission.source(tools).and_then(|source| {
                Ok((source.hash(), tools.request.fingerprint(&source.language)?))
            });
            match own_result(identity)? {
                Ok(identity) => programs.push(identity),
                Err(error) => warn_of_absence(tools, &submission.name, &error.message),
            }
        }
    }
    // A run that a lower memory limit cut short says nothing about the time under the usual one.
    let key = ("slowest run", problem.limits.memory, suites, programs);
    let measure = || Ok((timings(&judge, &batches)?, Vec::new()));
    let (
        Timings {
            slowest_ms,
            failures,
        },
        _,
    ) = tools.request.remember(&key, measure)?;
    for (name, cause) in &failures {
        warn_of_absence(tools, name, cause);
    }
    let slowest_ms = slowest_ms.ok_or_else(|| {
        Error::usage(format!(
            "{} gives no time limit, and no accepted submission runs here to derive one from; pass --time",
            problem.id
        ))
    })?;
    let slowest = Duration::from_secs_f64(slowest_ms / 1000.0);
    let limit = rounded_up(slowest.mul_f64(rule.factor), rule.step);
    tools.request.events.warn(format!(
        "{} gives no time limit; using {}, from a slowest run of {} × {} (--time sets another)",
        problem.id,
        seconds(limit),
        measured(slowest),
        rule.factor
    ));
    Ok(problem.limits.with_time(limit))
}

fn warn_of_absence(tools: &ProblemTools, submission: &str, cause: &str) {
    tools.request.events.warn(format!(
        "the time limit of {} is derived without {submission}, so it may be too low: {cause}",
        tools.problem.id
    ));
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

#[derive(Serialize, Deserialize)]
struct Timings {
    /// The CPU time of the slowest run that was accepted, if any was.
    slowest_ms: Option<f64>,
    /// Each submission that should have been accepted and was not, with the reason.
    failures: Vec<(String, String)>,
}

fn timings(judge: &Judge, batches: &[Batch]) -> Result<Timings> {
    let (mut times, mut failures) = (Vec::new(), Vec::new());
    for Batch { suite, submissions } in batches {
        let results = grade(judge, suite, submissions, None);
        if judge.tools.request.is_cancelled() {
            return Err(Error::interrupted());
        }
        for test in results.iter().flat_map(|result| &result.tests) {
            match test.verdict {
                Some(Verdict::Je) => {
                    return Err(Error::judge(format!("{}: {}", test.name, test.message)));
                }
                Some(Verdict::Ac) => times.push(test.cpu_ms),
                _ => {}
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
        let labelled = &judge.tools.problem.submissions;
        let is_right = |name: &str| labelled.iter().any(|it| it.name == name && it.is_right());
        for result in results.into_iter().filter(|it| is_right(&it.submission)) {
            if let Some(verdict) = result.verdict.filter(|&it| it != Verdict::Ac) {
                failures.push((result.submission, format!("it gets {verdict}")));
            }
        }
    }
    Ok(Timings {
        slowest_ms: times.into_iter().reduce(f64::max),
        failures,
    })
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
