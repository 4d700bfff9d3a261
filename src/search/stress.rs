//! Runs fresh inputs until one breaks the submission, then makes it small.

use std::time::{Duration, Instant};

use super::first_failure::FailureFinder;
use super::inputs::{InputOptions, Inputs};
use super::record::Stress;
use super::refine::refine;
use super::shrink::Failure;
use super::tried::Tried;
use crate::error::{Error, Result};
use crate::judge::{CompiledSubmission, Judge};
use crate::problem::Test;

/// Without a layout nothing can be shrunk, and under a validator little, so the search then goes on for a
/// smaller failure among this many runs.
const RUNS_FOR_SMALLER: u64 = 200;

pub struct StressOptions<'a> {
    pub inputs: InputOptions<'a>,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

pub fn stress(
    judge: &Judge,
    compiled: &CompiledSubmission,
    options: &StressOptions,
) -> Result<Stress> {
    let events = &judge.tools.host.events;
    let mut inputs = Inputs::new(judge, options.inputs)?;
    let deadline = options.time.map(|time| Instant::now() + time);
    inputs.supply.use_batches();
    let finder = FailureFinder::new(judge, compiled, deadline);
    let shrinkable =
        judge.tools.problem.format.is_some() && judge.tools.problem.validators.is_empty();
    let size = |test: &Test| test.input.size();
    let (mut runs, mut most_runs) = (0, options.runs.unwrap_or(u64::MAX));
    let mut tried = Tried::default();
    let mut found: Option<Failure> = None;
    events.stage("searching", options.runs.unwrap_or(0) as usize);
    while runs < most_runs
        && !inputs.is_exhausted()
        && !judge.tools.host.is_cancelled()
        && deadline.is_none_or(|deadline| Instant::now() < deadline)
    {
        let mut tests = match inputs.batch(most_runs - runs, deadline) {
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
            let (ran, failure) = finder.first_failure(&mut tests, &inputs.supply)?;
            runs += ran as u64;
            tests[..ran].iter().for_each(|test| tried.note(test));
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
        .map(|failure| {
            refine(
                judge,
                compiled,
                failure,
                options.shrink_time,
                &inputs.generated,
            )
        })
        .transpose()?;
    let exhausted = counterexample.is_none() && inputs.is_exhausted();
    Ok(Stress {
        runs,
        seed: options.inputs.seed,
        exhausted,
        incomplete: judge.tools.host.is_cancelled(),
        tried: Tried {
            left_out: inputs.left_out(),
            ..tried
        },
        counterexample,
        slowest: None,
    })
}
