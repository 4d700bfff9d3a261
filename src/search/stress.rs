//! Runs fresh inputs until one breaks the submission, then makes it small.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::inputs::Inputs;
use super::shrink::{Failure, repeats, shrink};
use crate::blob::Blob;
use crate::error::{Context, Error, Exit, Result};
use crate::judge::{CompiledSubmission, Judge, RetryPolicy};
use crate::problem::{Test, Verdict};

/// Without a layout nothing can be shrunk, and under a validator little, so the search then goes on for a
/// smaller failure among this many runs.
const RUNS_FOR_SMALLER: u64 = 200;
/// The most output that a report holds.
const OUTPUT_KEPT: u64 = 1 << 20;

pub struct StressOptions {
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// The reference is another contestant's solution.
    pub against: bool,
}

#[derive(Debug, Serialize)]
pub struct Stress {
    pub runs: u64,
    pub seed: u64,
    /// Every input that can be made was tried.
    pub exhausted: bool,
    pub incomplete: bool,
    pub counterexample: Option<Counterexample>,
}

#[derive(Debug, Serialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub output: String,
    pub verdict: Verdict,
    pub message: String,
    pub stderr: String,
    /// The failure did not repeat.
    pub flaky: bool,
    /// Shrinking ran to its end.
    pub minimal: bool,
    /// The size of the input that first failed.
    pub found_bytes: u64,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Stress {
    pub fn exit(&self) -> Exit {
        match self.counterexample {
            Some(_) => Exit::Rejected,
            None if self.incomplete => Exit::Interrupted,
            None => Exit::Success,
        }
    }
}

pub fn stress(
    judge: &Judge,
    compiled: &CompiledSubmission,
    options: &StressOptions,
) -> Result<Stress> {
    let events = &judge.tools.host.events;
    let mut inputs = Inputs::new(judge, options.seed, options.against)?;
    let deadline = options.time.map(|time| Instant::now() + time);
    let shrinkable =
        judge.tools.problem.format.is_some() && judge.tools.problem.validators.is_empty();
    let size = |test: &Test| test.input.size();
    let (mut runs, mut most_runs) = (0, options.runs.unwrap_or(u64::MAX));
    let mut found: Option<Failure> = None;
    events.stage("searching", options.runs.unwrap_or(0) as usize);
    while runs < most_runs
        && !inputs.is_exhausted()
        && !judge.tools.host.is_cancelled()
        && deadline.is_none_or(|deadline| Instant::now() < deadline)
    {
        let mut tests = match inputs.batch(deadline) {
            Err(error) if error.is_interrupt() => break,
            tests => tests?,
        };
        while !tests.is_empty() && runs < most_runs {
            let drawn = tests.len();
            tests.retain(|test| {
                found
                    .as_ref()
                    .is_none_or(|found| size(test) < size(&found.test))
            });
            runs = most_runs.min(runs + (drawn - tests.len()) as u64);
            tests.truncate(usize::try_from(most_runs.saturating_sub(runs)).unwrap_or(usize::MAX));
            let (ran, failure) = first_failure(judge, compiled, &tests, deadline)?;
            runs += ran as u64;
            if failure.is_none() {
                break;
            }
            if found.is_none() {
                most_runs = most_runs.min(runs + if shrinkable { 0 } else { RUNS_FOR_SMALLER });
            }
            found = failure;
            tests.drain(..ran);
        }
    }
    if runs == 0 && inputs.is_exhausted() {
        return Err(Error::usage(
            "no valid input could be made; `hideseek gen` tells why",
        ));
    }
    events.stage("shrinking", 0);
    let counterexample = found
        .map(|failure| refine(judge, compiled, failure, options.shrink_time))
        .transpose()?;
    let exhausted = counterexample.is_none() && inputs.is_exhausted();
    Ok(Stress {
        runs,
        seed: options.seed,
        exhausted,
        incomplete: judge.tools.host.is_cancelled(),
        counterexample,
    })
}

/// A timeout matters while no earlier test has failed.
struct Earliest<'a>(&'a AtomicUsize, usize);

impl RetryPolicy for Earliest<'_> {
    fn timeout_matters(&self) -> bool {
        self.1 < self.0.load(Relaxed)
    }

    fn timeout_confirmed(&self) {
        self.0.fetch_min(self.1, Relaxed);
    }
}

/// The first failure in order, whichever finished first, and how many tests were run up to it.
fn first_failure(
    judge: &Judge,
    compiled: &CompiledSubmission,
    tests: &[Test],
    deadline: Option<Instant>,
) -> Result<(usize, Option<Failure>)> {
    let (first, passed) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
    let failures = Mutex::new(Vec::new());
    judge
        .tools
        .host
        .executor
        .each_in_order(tests.len(), |index| {
            if index > first.load(Relaxed)
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            {
                return;
            }
            match judge.test(
                compiled,
                &compiled.limits,
                &tests[index],
                &Earliest(&first, index),
            ) {
                Ok(judged) if judged.verdict == Verdict::Ac => _ = passed.fetch_add(1, Relaxed),
                Ok(judged) => {
                    first.fetch_min(index, Relaxed);
                    failures
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((index, judged));
                }
                Err(_) => {}
            }
            judge.tools.host.events.step();
        });
    match failures
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .into_iter()
        .min_by_key(|(index, _)| *index)
    {
        Some((_, judged)) if judged.verdict == Verdict::Je => Err(Error::judge(judged.message)),
        Some((index, judged)) => Ok((
            index + 1,
            Some(Failure {
                test: tests[index].clone(),
                judged,
            }),
        )),
        None => Ok((passed.into_inner(), None)),
    }
}

fn refine(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    patience: Duration,
) -> Result<Counterexample> {
    let found_bytes = failure.test.input.size();
    // After Ctrl-C nothing more can be run, and the best so far stands.
    let steady =
        |failure: &Failure| repeats(judge, compiled, &compiled.limits, failure).unwrap_or(true);
    let (Failure { test, judged }, minimal, flaky) = if steady(&failure) {
        let (smallest, finished) = shrink(judge, compiled, failure, patience)?;
        let flaky = smallest.judged.verdict != Verdict::Tle && !steady(&smallest);
        (smallest, finished, flaky)
    } else {
        (failure, false, true)
    };
    let text = |blob: &Blob, limit| {
        blob.slice(0, limit)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .doing("read the output")
    };
    let bytes = test.input.slice(0, u64::MAX).doing("read the input")?;
    let output = judged
        .run
        .as_ref()
        .map(|run| text(&run.stdout, OUTPUT_KEPT))
        .transpose()?
        .unwrap_or_default();
    let verdict = judged.verdict;
    let record = judged.record(&test);
    // It was shrunk under a doubled limit, which the message would quote.
    let message = if verdict == Verdict::Tle {
        verdict.meaning().into()
    } else {
        record.message
    };
    Ok(Counterexample {
        input: String::from_utf8_lossy(&bytes).into_owned(),
        expected: text(&test.answer, u64::MAX)?,
        output,
        verdict,
        message,
        stderr: record.stderr,
        flaky,
        minimal,
        found_bytes,
        bytes,
    })
}
