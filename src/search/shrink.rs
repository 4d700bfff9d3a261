//! Shrinks a failing test while it stays valid and fails in the same way.

use std::time::{Duration, Instant};

use super::answers::test_for;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::Trial;
use crate::judge::{CompiledSubmission, Judge, Judged, Retry};
use crate::problem::{Test, Verdict};
use crate::sandbox::Limits;

/// The budget is counted in runs and not in seconds, so that the result is the same on any machine.
const RUNS: u64 = 6000;
/// A run that times out counts as one for each this much of its limit.
const RUN: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct Failure {
    pub test: Test,
    pub judged: Judged,
}

/// Twice the time, so that what still times out does so every time.
pub fn lenient(limits: Limits) -> Limits {
    limits.with_time(limits.time * 2)
}

/// Whether the test fails like this twice more.
pub fn repeats(
    judge: &Judge,
    compiled: &CompiledSubmission,
    limits: &Limits,
    failure: &Failure,
) -> Result<bool> {
    let repetitions = if failure.judged.verdict == Verdict::Tle {
        1
    } else {
        2
    };
    for repetition in 1..=repetitions {
        if judge
            .repeat(compiled, limits, &failure.test, repetition)?
            .verdict
            == Verdict::Ac
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The simplest failure found within `patience`, and whether the search ran to its end.
pub fn shrink(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    patience: Duration,
) -> Result<(Failure, bool)> {
    let tools = judge.tools;
    let Some(format) = &tools.problem.format else {
        return Ok((failure, false));
    };
    let verdict = failure.judged.verdict;
    let limits = if verdict == Verdict::Tle {
        lenient(compiled.limits)
    } else {
        compiled.limits
    };
    let original = failure.test.input.bytes().doing("read the input")?;
    let (mut best, mut spent, mut finished) = (failure, 0, true);
    let deadline = Instant::now() + patience;
    let attempt = |input: Blob| -> Result<Option<Failure>> {
        if tools.validators_complaint(&input)?.is_some() {
            return Ok(None);
        }
        let test = test_for(judge, input, verdict)?;
        Ok(Some(Failure {
            judged: judge.test(compiled, &limits, &test, &Retry::Never)?,
            test,
        }))
    };
    format.shrink(&original, &mut |candidate| {
        if spent >= RUNS || Instant::now() >= deadline || judge.tools.host.is_cancelled() {
            finished = false;
            return Trial::Stop;
        }
        // A candidate that the jury cannot answer is no counterexample.
        let tried = attempt(candidate.into()).ok().flatten();
        let timed_out = tried
            .as_ref()
            .is_some_and(|tried| tried.judged.verdict == Verdict::Tle);
        spent += if timed_out {
            (limits.time.as_millis() / RUN.as_millis()) as u64
        } else {
            1
        };
        match tried.filter(|tried| tried.judged.verdict == verdict) {
            Some(simpler) => {
                best = simpler;
                Trial::Fails
            }
            None => Trial::Passes,
        }
    });
    Ok((best, finished))
}
