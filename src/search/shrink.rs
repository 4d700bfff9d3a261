//! The phase that shrinks a failing test while it stays valid and fails in the same way.

use std::time::{Duration, Instant};

use super::budget::{SearchBudget, if_finished};
use super::proposals::propose;
use super::target::{Target, Tested, if_possible};
use crate::blob::Blob;
use crate::error::Result;
use crate::input::{Format, ShrinkEnding, ShrinkOptions, Trial};
use crate::judge::Retry;
use crate::problem::Verdict;

/// The budget is counted in candidates and not in seconds, so that the result is the same on any machine.
const CANDIDATES: u64 = 6000;
/// A timeout is shrunk for this long, or for three of its runs if they take longer.
const TIMEOUT_BUDGET: Duration = Duration::from_secs(12);
/// A program that may be hanging is given an eighth of its time limit, but at least this.
const LEAST_SHORT_LIMIT: Duration = Duration::from_millis(150);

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
    pub target: Target<'a>,
    pub format: &'a Format,
    pub deadline: Instant,
    pub purpose: Purpose,
}

impl Shrink<'_> {
    /// Returns the simplest failure found, and how the search ended.
    pub fn run(&self, failure: Tested) -> Result<(Tested, ShrinkEnding)> {
        if failure.judged.verdict == Verdict::Tle {
            return self.timeout(failure);
        }
        self.search(failure, self.target, self.deadline, |_| true)
    }

    fn timeout(&self, failure: Tested) -> Result<(Tested, ShrinkEnding)> {
        let (usual, lenient) = (self.target.limits, self.target.lenient());
        let end = (Instant::now() + TIMEOUT_BUDGET.max(lenient.limits.time * 3)).min(self.deadline);
        let (failure, ending) = self.hang(failure, end)?;
        if ending == ShrinkEnding::Minimal {
            return Ok((failure, ending));
        }
        // An input that passes only thanks to the doubled limit is a simpler failure that goes unused.
        let mut is_spared = false;
        let (best, ending) = self.search(failure, lenient, end, |cpu| {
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
    fn hang(&self, failure: Tested, end: Instant) -> Result<(Tested, ShrinkEnding)> {
        let (usual, lenient) = (self.target.limits, self.target.lenient());
        let short = (usual.time / 8).max(LEAST_SHORT_LIMIT);
        if short >= usual.time {
            return Ok((failure, ShrinkEnding::Stopped));
        }
        let took = failure
            .judged
            .run
            .as_ref()
            .map_or(usual.wall, |run| run.wall);
        let to_confirm = (took * 2).min(lenient.limits.wall) + short;
        let until = end.checked_sub(to_confirm).unwrap_or_else(Instant::now);
        let mut quickest = Duration::MAX;
        let (suspect, ending) = self.search(
            failure.clone(),
            self.target.with_time(short),
            until,
            |cpu| {
                quickest = quickest.min(cpu);
                cpu < quickest + short / 4
            },
        )?;
        let input = suspect.test.input;
        if failure.has_input(&input)? {
            return Ok((failure, ending));
        }
        let confirmed = self.within(self.deadline, || self.attempt(input, Verdict::Tle, lenient));
        Ok(match if_finished(confirmed)?.flatten() {
            Some(smaller) if smaller.judged.verdict == Verdict::Tle => (smaller, ending),
            _ => (failure, ShrinkEnding::Stopped),
        })
    }

    /// Shrinks under the limits of `target` until `end`. `go_on` is told the time of each run that passes.
    fn search(
        &self,
        failure: Tested,
        target: Target,
        end: Instant,
        mut go_on: impl FnMut(Duration) -> bool,
    ) -> Result<(Tested, ShrinkEnding)> {
        let (verdict, original) = (failure.judged.verdict, failure.test.input.clone());
        let time = end.saturating_duration_since(Instant::now());
        let budget = SearchBudget::new(target.judge, Some(time), Some(CANDIDATES));
        let options = ShrinkOptions {
            from_below: verdict == Verdict::Tle,
            should_stop: &|| budget.is_over(),
        };
        let mut best = failure;
        let mut test = |candidate| {
            budget.spend(1);
            Ok(
                match if_finished(self.attempt(candidate, verdict, target))? {
                    None => Trial::Stop,
                    Some(None) => Trial::Invalid,
                    Some(Some(simpler)) if simpler.judged.verdict == verdict => {
                        best = simpler;
                        Trial::Fails
                    }
                    Some(Some(other)) if other.judged.run.is_some() && !go_on(other.cpu()) => {
                        Trial::Stop
                    }
                    Some(Some(_)) => Trial::Passes,
                },
            )
        };
        let ending = self.within(end, || propose(self.format, &original, options, &mut test))?;
        Ok((best, ending))
    }

    fn within<T>(&self, end: Instant, work: impl FnOnce() -> T) -> T {
        match self.purpose {
            Purpose::Show => self.target.judge.tools.request.until(end, work),
            Purpose::Pin => work(),
        }
    }

    /// Judges a candidate. It returns `None` if a validator refuses it, or a program of the problem fails on it.
    fn attempt(&self, input: Blob, sought: Verdict, target: Target) -> Result<Option<Tested>> {
        let complaint = if_possible(target.judge.tools.validators_complaint(&input))?;
        if complaint != Some(None) {
            return Ok(None);
        }
        let answered_for = match self.purpose {
            Purpose::Show => sought,
            Purpose::Pin => Verdict::Wa,
        };
        if_possible(target.test_input(input, answered_for, &Retry::Never))
    }
}
