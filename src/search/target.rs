//! The program that a search tries to break, and the one way in which every phase judges it.
//!
//! A test that the judge fails on is an error here, so that it can count neither as a pass nor as a failure.

use std::time::Duration;

use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::judge::{CompiledSubmission, Judge, Judged, RetryPolicy};
use crate::problem::{Test, Tests, Verdict};
use crate::sandbox::Limits;

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub judge: &'a Judge<'a>,
    pub compiled: &'a CompiledSubmission,
    pub limits: Limits,
}

/// A test, and how the target did on it.
#[derive(Clone)]
pub struct Tested {
    pub test: Test,
    pub judged: Judged,
}

impl Tested {
    pub fn has_failed(&self) -> bool {
        self.judged.verdict != Verdict::Ac
    }

    pub fn cpu(&self) -> Duration {
        self.judged
            .run
            .as_ref()
            .map_or(Duration::ZERO, |run| run.cpu)
    }

    pub fn has_input(&self, input: &Blob) -> Result<bool> {
        let hash = |blob: &Blob| blob.hash().doing("read an input");
        Ok(hash(&self.test.input)? == hash(input)?)
    }
}

impl<'a> Target<'a> {
    pub fn new(judge: &'a Judge<'a>, compiled: &'a CompiledSubmission) -> Self {
        Self {
            judge,
            compiled,
            limits: compiled.limits,
        }
    }

    pub fn with_time(self, time: Duration) -> Self {
        Self {
            limits: self.limits.with_time(time),
            ..self
        }
    }

    /// Twice the time, so that what still times out does so every time.
    pub fn lenient(self) -> Self {
        self.with_time(self.limits.time * 2)
    }

    pub fn test(&self, test: Test, retry: &impl RetryPolicy) -> Result<Tested> {
        let judged = decided(self.judge.test(self.compiled, &self.limits, &test, retry)?)?;
        Ok(Tested { test, judged })
    }

    /// Judges a valid input so that `sought` could show. The reference is asked only if that takes it.
    pub fn test_input(
        &self,
        input: Blob,
        sought: Verdict,
        retry: &impl RetryPolicy,
    ) -> Result<Tested> {
        let tools = self.judge.tools;
        let is_needed = sought == Verdict::Wa || tools.problem.interactor.is_some();
        let answer = (is_needed && tools.has_answers()?).then(|| tools.answer(&input));
        self.test(test_of(self.judge, input, answer.transpose()?), retry)
    }

    /// Returns whether the test fails twice more, or once more if it timed out.
    pub fn fails_again(&self, Tested { test, judged }: &Tested) -> Result<bool> {
        let repetitions = if judged.verdict == Verdict::Tle { 1 } else { 2 };
        for repetition in 1..=repetitions {
            let again = self
                .judge
                .repeat(self.compiled, &self.limits, test, repetition)?;
            if decided(again)?.verdict == Verdict::Ac {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn decided(judged: Judged) -> Result<Judged> {
    match judged.verdict {
        Verdict::Je => Err(Error::judge(judged.message)),
        _ => Ok(judged),
    }
}

/// Returns `None` where one of the problem's own programs fails on an input, which a search may do without.
pub fn if_possible<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if !error.is_from_outside() => Ok(None),
        result => result.map(Some),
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
