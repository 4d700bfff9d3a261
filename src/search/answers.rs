//! Gets the reference's answers for a search, which goes on without them where there are none.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::judge::{Judge, excerpt};
use crate::problem::{Test, Tests, Verdict};
use crate::program::Batcher;

pub struct Supply<'a> {
    judge: &'a Judge<'a>,
    /// There is a reference or an interactor.
    pub can_answer: bool,
    batcher: Option<Batcher<'a>>,
    /// Some of the answers that were given came from batches.
    has_batched: AtomicBool,
}

impl<'a> Supply<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        Ok(Self {
            judge,
            can_answer: judge.tools.has_answers()?,
            batcher: None,
            has_batched: AtomicBool::new(false),
        })
    }

    /// From now on answers may come from batches, so a failure must be [confirmed](Self::confirms).
    pub fn use_batches(&mut self) {
        self.batcher = self.judge.tools.reference_batcher();
    }

    /// Returns whether an ordinary run of the reference gives the test's answer.
    pub fn confirms(&self, test: &Test) -> Result<bool> {
        if test.is_unanswered || !self.has_batched.load(Relaxed) {
            return Ok(true);
        }
        Ok(self.answer(&test.input)?.hash().ok() == test.answer.hash().ok())
    }

    /// Ends the use of batches, and gives these tests the answers of ordinary runs.
    pub fn answer_again(&self, tests: &mut [Test]) -> Result<()> {
        self.batcher.iter().for_each(Batcher::give_up);
        self.has_batched.store(false, Relaxed);
        let answered = tests.par_iter_mut().filter(|test| !test.is_unanswered);
        answered.try_for_each(|test| {
            test.answer = self.answer(&test.input)?;
            Ok(())
        })
    }

    fn answer(&self, input: &Blob) -> Result<Blob> {
        let quoted =
            |error: Error| error.within(format!("on the input {:?}", excerpt(input, 4, 60)));
        self.judge.tools.answer(input).map_err(quoted)
    }

    /// Returns the answers in order. They end after the first failure, or when the time is up.
    pub fn answers(&self, inputs: &[Blob], deadline: Option<Instant>) -> Vec<Result<Blob>> {
        let tools = self.judge.tools;
        let batched = match &self.batcher {
            Some(batcher) => batcher.outputs(&inputs.iter().collect::<Vec<_>>()),
            None => vec![None; inputs.len()],
        };
        self.has_batched
            .fetch_or(batched.iter().any(Option::is_some), Relaxed);
        let first_failure = AtomicUsize::new(usize::MAX);
        let slots: Vec<OnceLock<_>> = inputs.iter().map(|_| OnceLock::new()).collect();
        tools.host.executor.each_in_order(inputs.len(), |index| {
            if index < first_failure.load(Relaxed) && deadline.is_none_or(|it| Instant::now() < it)
            {
                let answer = || {
                    batched[index]
                        .clone()
                        .map_or_else(|| self.answer(&inputs[index]), Ok)
                };
                if slots[index].get_or_init(answer).is_err() {
                    first_failure.fetch_min(index, Relaxed);
                }
            }
        });
        let answered = slots.into_iter().map_while(OnceLock::into_inner);
        answered
            .take(first_failure.into_inner().saturating_add(1))
            .collect()
    }
}

/// Returns a fresh input as a test. Without an answer it can show a crash, a timeout, or an output
/// that the checker rejects whatever the answer is.
pub fn test_of(judge: &Judge, input: Blob, answer: Option<Blob>) -> Test {
    // An imported problem's checker flags come with its tests.
    let like = match &judge.tools.problem.tests {
        Tests::Given { tests, .. } => tests.last(),
        Tests::Planned(_) => None,
    };
    Test {
        input,
        is_unanswered: answer.is_none(),
        answer: answer.unwrap_or_default(),
        checker_flags: like
            .map(|test| test.checker_flags.clone())
            .unwrap_or_default(),
        ..Test::default()
    }
}

/// Returns a test on which `verdict_sought` could show. The reference is asked only if that takes it.
pub fn test_for(judge: &Judge, input: Blob, verdict_sought: Verdict) -> Result<Test> {
    let tools = judge.tools;
    let is_needed = verdict_sought == Verdict::Wa || tools.problem.interactor.is_some();
    let answer = if is_needed && tools.has_answers()? {
        Some(tools.answer(&input)?)
    } else {
        None
    };
    Ok(test_of(judge, input, answer))
}
