//! Runs a list of tests side by side, and finds the first that fails.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::shrink::Failure;
use crate::error::{Error, Result};
use crate::judge::{CompiledSubmission, Judge, RetryPolicy};
use crate::problem::{Test, Verdict};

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
pub fn first_failure(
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
