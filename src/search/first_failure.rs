//! Runs a list of tests side by side, and finds the first that fails.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::answers::Supply;
use super::shrink::Failure;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::judge::{CompiledSubmission, Judge, Judged, RetryPolicy};
use crate::problem::{Test, Verdict};
use crate::program::Batcher;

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

pub struct FailureFinder<'a> {
    judge: &'a Judge<'a>,
    compiled: &'a CompiledSubmission,
    batcher: Option<Batcher<'a>>,
    deadline: Option<Instant>,
}

/// What came of going through a list of tests once.
struct Pass {
    passed: usize,
    /// The first failure in order, with its position.
    failure: Option<(usize, Judged)>,
    /// Before that failure, an output from a batch was wrong where that of an ordinary run was right.
    batch_misled: bool,
}

impl<'a> FailureFinder<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        compiled: &'a CompiledSubmission,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            judge,
            compiled,
            batcher: judge.batcher(compiled),
            deadline,
        }
    }

    /// Returns the first failure in order, whichever finished first, and how many tests were run up to it.
    /// A failure rests on ordinary runs of both programs. If a batch of either has misled, all the tests
    /// are gone through again without it, since it may have hidden a failure too.
    pub fn first_failure(
        &self,
        tests: &mut [Test],
        supply: &Supply,
    ) -> Result<(usize, Option<Failure>)> {
        loop {
            let pass = self.pass(tests);
            if pass.batch_misled {
                self.batcher.iter().for_each(Batcher::give_up);
                continue;
            }
            let Some((index, judged)) = pass.failure else {
                return Ok((pass.passed, None));
            };
            let is_confirmed = supply.confirms(&tests[index]).and_then(|is_confirmed| {
                if !is_confirmed {
                    supply.answer_again(tests)?;
                }
                Ok(is_confirmed)
            });
            match is_confirmed {
                Err(error) if error.is_interrupt() => return Ok((index, None)),
                Err(error) => return Err(error),
                Ok(false) => {}
                Ok(true) if judged.verdict == Verdict::Je => {
                    return Err(Error::judge(judged.message));
                }
                Ok(true) => {
                    let test = tests[index].clone();
                    return Ok((index + 1, Some(Failure { test, judged })));
                }
            }
        }
    }

    fn pass(&self, tests: &[Test]) -> Pass {
        let Self {
            judge,
            compiled,
            deadline,
            ..
        } = *self;
        let inputs: Vec<&Blob> = tests.iter().map(|test| &test.input).collect();
        let batched = match &self.batcher {
            Some(batcher) => batcher.outputs(&inputs),
            None => vec![None; tests.len()],
        };
        let (first, passed) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let first_misleading = AtomicUsize::new(usize::MAX);
        let failures = Mutex::new(Vec::new());
        judge
            .tools
            .host
            .executor
            .each_in_order(tests.len(), |index| {
                if index > first.load(Relaxed).min(first_misleading.load(Relaxed))
                    || deadline.is_some_and(|deadline| Instant::now() >= deadline)
                {
                    return;
                }
                let (test, output) = (&tests[index], batched[index].as_ref());
                if output.is_some_and(|output| judge.accepts(compiled, test, output)) {
                    passed.fetch_add(1, Relaxed);
                } else {
                    match judge.test(compiled, &compiled.limits, test, &Earliest(&first, index)) {
                        Ok(judged) if judged.verdict == Verdict::Ac => {
                            passed.fetch_add(1, Relaxed);
                            if output.is_some() {
                                first_misleading.fetch_min(index, Relaxed);
                            }
                        }
                        Ok(judged) => {
                            first.fetch_min(index, Relaxed);
                            failures
                                .lock()
                                .unwrap_or_else(PoisonError::into_inner)
                                .push((index, judged));
                        }
                        Err(_) => {}
                    }
                }
                judge.tools.host.events.step();
            });
        let failures = failures
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Pass {
            passed: passed.into_inner(),
            failure: failures.into_iter().min_by_key(|(index, _)| *index),
            batch_misled: first_misleading.into_inner() < first.into_inner(),
        }
    }
}
