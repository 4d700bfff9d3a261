//! Shrinks a failing test while it stays valid and fails in the same way.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::answers::test_for;
use super::proposals::propose;
use crate::blob::Blob;
use crate::error::Result;
use crate::input::{Format, ShrinkEnding, ShrinkOptions, Trial};
use crate::judge::{CompiledSubmission, Judge, Judged, Retry};
use crate::problem::{Test, Verdict};
use crate::sandbox::Limits;

/// The budget is counted in candidates and not in seconds, so that the result is the same on any machine.
const CANDIDATES: u64 = 6000;
/// A timeout is shrunk for this long, or for three of its runs if they take longer.
const TIMEOUT_BUDGET: Duration = Duration::from_secs(12);
/// A program that may be hanging is given an eighth of its time limit, but at least this.
const LEAST_SHORT_LIMIT: Duration = Duration::from_millis(150);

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

/// The simplest failure found within `patience` that the reference can answer, as a test must be.
pub fn shrink(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    patience: Duration,
) -> Result<(Failure, ShrinkEnding)> {
    let Some(format) = &judge.tools.problem.format else {
        return Ok((failure, ShrinkEnding::Blocked));
    };
    let search = Shrink {
        judge,
        compiled,
        format,
        deadline: Instant::now() + patience,
        purpose: Purpose::Pin,
    };
    search.run(failure)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Someone waits to see the result. A crash or a timeout needs no answer, and runs are cut off at
    /// the deadline. That holds for every thread, so nothing else may be running.
    Show,
    /// The result may become a test, so it needs an answer.
    Pin,
}

/// One search for a simpler failure.
pub struct Shrink<'a> {
    pub judge: &'a Judge<'a>,
    pub compiled: &'a CompiledSubmission,
    pub format: &'a Format,
    pub deadline: Instant,
    pub purpose: Purpose,
}

impl Shrink<'_> {
    /// Returns the simplest failure found, and how the search ended.
    pub fn run(&self, failure: Failure) -> Result<(Failure, ShrinkEnding)> {
        if failure.judged.verdict == Verdict::Tle {
            return self.timeout(failure);
        }
        self.search(failure, &self.compiled.limits, self.deadline, |_| true)
    }

    fn timeout(&self, failure: Failure) -> Result<(Failure, ShrinkEnding)> {
        let usual = self.compiled.limits;
        let limits = lenient(usual);
        let end = (Instant::now() + TIMEOUT_BUDGET.max(limits.time * 3)).min(self.deadline);
        let (failure, ending) = self.hang(failure, end)?;
        if ending == ShrinkEnding::Minimal {
            return Ok((failure, ending));
        }
        // An input that passes only thanks to the doubled limit is a simpler failure that goes unused.
        let mut is_spared = false;
        let (best, ending) = self.search(failure, &limits, end, |cpu| {
            is_spared |= cpu > usual.time;
            true
        })?;
        let is_hidden = is_spared && ending == ShrinkEnding::Minimal;
        Ok((
            best,
            if is_hidden {
                ShrinkEnding::Blocked
            } else {
                ending
            },
        ))
    }

    /// Shrinks under a short limit, and confirms only the result under the full one. That suits a
    /// program which either ends at once or hangs, so it gives up when the time proves to grow gradually.
    fn hang(&self, failure: Failure, end: Instant) -> Result<(Failure, ShrinkEnding)> {
        let (usual, limits) = (self.compiled.limits, lenient(self.compiled.limits));
        let short = usual.with_time((usual.time / 8).max(LEAST_SHORT_LIMIT));
        if short.time >= usual.time {
            return Ok((failure, ShrinkEnding::Stopped));
        }
        let took = failure
            .judged
            .run
            .as_ref()
            .map_or(usual.wall, |run| run.wall);
        let to_confirm = (took * 2).min(limits.wall) + short.time;
        let until = end.checked_sub(to_confirm).unwrap_or_else(Instant::now);
        let mut quickest = Duration::MAX;
        let (suspect, ending) = self.search(failure.clone(), &short, until, |cpu| {
            quickest = quickest.min(cpu);
            cpu < quickest + short.time / 4
        })?;
        let input = suspect.test.input;
        if input.hash().ok() == failure.test.input.hash().ok() {
            return Ok((failure, ending));
        }
        let confirmed = self.within(self.deadline, || self.attempt(input, Verdict::Tle, &limits));
        Ok(match confirmed {
            Ok(Some(smaller)) if smaller.judged.verdict == Verdict::Tle => (smaller, ending),
            _ => (failure, ShrinkEnding::Stopped),
        })
    }

    /// Shrinks under `limits` until `end`. `go_on` is told the time of each run that passes.
    fn search(
        &self,
        failure: Failure,
        limits: &Limits,
        end: Instant,
        mut go_on: impl FnMut(Duration) -> bool,
    ) -> Result<(Failure, ShrinkEnding)> {
        let (verdict, original) = (failure.judged.verdict, failure.test.input.clone());
        let (mut best, tried) = (failure, Cell::new(0));
        let host = self.judge.tools.host;
        let should_stop =
            || tried.get() >= CANDIDATES || Instant::now() >= end || host.is_cancelled();
        let options = ShrinkOptions {
            from_below: verdict == Verdict::Tle,
            should_stop: &should_stop,
        };
        let mut test = |candidate| {
            tried.set(tried.get() + 1);
            match self.attempt(candidate, verdict, limits) {
                Ok(Some(simpler)) if simpler.judged.verdict == verdict => {
                    best = simpler;
                    Trial::Fails
                }
                Ok(Some(Failure { judged, .. })) => match judged.run {
                    Some(run) if !go_on(run.cpu) => Trial::Stop,
                    _ => Trial::Passes,
                },
                Err(error) if error.is_interrupt() => Trial::Stop,
                Ok(None) | Err(_) => Trial::Invalid,
            }
        };
        let ending = self.within(end, || propose(self.format, &original, options, &mut test))?;
        Ok((best, ending))
    }

    fn within<T>(&self, end: Instant, work: impl FnOnce() -> T) -> T {
        match self.purpose {
            Purpose::Show => self.judge.tools.host.sandbox.cancellation.until(end, work),
            Purpose::Pin => work(),
        }
    }

    /// Judges a candidate. It returns `None` if a validator refuses it or the judge fails on it.
    fn attempt(&self, input: Blob, sought: Verdict, limits: &Limits) -> Result<Option<Failure>> {
        if self.judge.tools.validators_complaint(&input)?.is_some() {
            return Ok(None);
        }
        let answered_for = match self.purpose {
            Purpose::Show => sought,
            Purpose::Pin => Verdict::Wa,
        };
        let test = test_for(self.judge, input, answered_for)?;
        let judged = (self.judge).test(self.compiled, limits, &test, &Retry::Never)?;
        Ok((judged.verdict != Verdict::Je).then_some(Failure { test, judged }))
    }
}
