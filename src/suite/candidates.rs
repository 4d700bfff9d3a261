//! Has the reference answer inputs that may never become tests.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Error, Exit, Result};
use crate::text;

/// A reference that takes this long to fail is asked no more, or it could go on for hours.
const SLOW_FAILURE: Duration = Duration::from_secs(3);

/// Asks the reference. Its failures are reported, but do not keep the other tests from being made.
pub struct Oracle<'a> {
    pub tools: &'a ProblemTools<'a>,
    /// This is the first failure, as a warning.
    pub fault: Option<String>,
    pub has_given_up: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(tools: &'a ProblemTools<'a>) -> Self {
        Self {
            tools,
            fault: None,
            has_given_up: false,
        }
    }

    /// Returns the answer to each input that the validators accept and the reference can answer.
    pub fn answers(&mut self, inputs: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        let end = AtomicUsize::new(if self.has_given_up { 0 } else { inputs.len() });
        let results: Vec<OnceLock<_>> = inputs.iter().map(|_| OnceLock::new()).collect();
        inputs.par_iter().enumerate().for_each(|(index, input)| {
            if index < end.load(Relaxed) {
                let started = Instant::now();
                let answer = self.answer(input);
                if answer.is_err() && started.elapsed() > SLOW_FAILURE {
                    end.fetch_min(index + 1, Relaxed);
                }
                let _ = results[index].set(answer);
            }
        });
        if self.tools.host.is_cancelled() {
            return Err(Error::interrupted());
        }
        let end = end.into_inner();
        self.has_given_up |= end < inputs.len();
        let mut answers = vec![None; inputs.len()];
        for (index, result) in results.into_iter().enumerate().take(end) {
            match result.into_inner().unwrap_or(Ok(None)) {
                Ok(answer) => answers[index] = answer,
                Err(error) if error.exit == Exit::Judge => self.note_fault(&inputs[index], &error),
                Err(error) => return Err(error),
            }
        }
        Ok(answers)
    }

    fn answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let input = Blob::from(input);
        if self.tools.validators_complaint(&input)?.is_some() {
            return Ok(None);
        }
        let answer = self.tools.answer(&input)?;
        answer.slice(0, u64::MAX).map(Some).doing("read an answer")
    }

    fn note_fault(&mut self, input: &[u8], error: &Error) {
        self.fault.get_or_insert_with(|| {
            format!(
                "on the input {:?}, which the constraints allow, {}; such inputs are left out",
                text::visible_lines(input, 4, 60),
                error.message
            )
        });
    }
}
