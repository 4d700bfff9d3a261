//! Has the reference answer inputs that may never become tests.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Error, Exit, Result};
use crate::program::Batcher;
use crate::text;

/// A reference that takes this long to fail is asked no more, or it could go on for hours.
const SLOW_FAILURE: Duration = Duration::from_secs(3);

/// Asks the reference. Its failures are reported, but do not keep the other tests from being made.
pub struct Oracle<'a> {
    pub tools: &'a ProblemTools<'a>,
    /// This is the first failure, as a warning.
    pub fault: Option<String>,
    pub has_given_up: bool,
    /// An answer from a batch was not that of an ordinary run, so no choice made so far can be trusted.
    pub was_misled: bool,
    batcher: Option<Batcher<'a>>,
    /// These are the answers that came from batches, by their inputs.
    screened: HashMap<Vec<u8>, Blob>,
}

impl<'a> Oracle<'a> {
    pub fn new(tools: &'a ProblemTools<'a>, batcher: Option<Batcher<'a>>) -> Self {
        Self {
            tools,
            fault: None,
            has_given_up: false,
            was_misled: false,
            batcher,
            screened: HashMap::new(),
        }
    }

    /// Returns the answer to each input that the validators accept and the reference can answer.
    /// These answers may come from a batch, so they only guide the choice of tests.
    pub fn answers(&mut self, inputs: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        let Some(batcher) = self.batcher.as_ref().filter(|_| !self.has_given_up) else {
            return self.answers_given(inputs, &[]);
        };
        let blobs: Vec<Blob> = inputs.iter().map(|input| input[..].into()).collect();
        let known = batcher.outputs(&blobs.iter().collect::<Vec<_>>());
        for (input, answer) in inputs.iter().zip(&known) {
            self.screened
                .extend(answer.clone().map(|answer| (input.clone(), answer)));
        }
        self.answers_given(inputs, &known)
    }

    /// As [`answers`](Self::answers), but each comes from an ordinary run, and so may be stored.
    pub fn confirmed_answers(&mut self, inputs: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        let answers = self.answers_given(inputs, &[])?;
        self.was_misled |= inputs.iter().zip(&answers).any(|(input, answer)| {
            let screened = self.screened.get(input);
            screened.is_some_and(|screened| screened.in_memory() != answer.as_deref())
        });
        Ok(answers)
    }

    /// Runs the reference on the inputs that have no answer at their position in `known`.
    fn answers_given(
        &mut self,
        inputs: &[Vec<u8>],
        known: &[Option<Blob>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let end = AtomicUsize::new(if self.has_given_up { 0 } else { inputs.len() });
        let results: Vec<OnceLock<_>> = inputs.iter().map(|_| OnceLock::new()).collect();
        inputs.par_iter().enumerate().for_each(|(index, input)| {
            if index < end.load(Relaxed) {
                let started = Instant::now();
                let answer = self.answer(input, known.get(index).cloned().flatten());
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

    fn answer(&self, input: &[u8], known: Option<Blob>) -> Result<Option<Vec<u8>>> {
        let input = Blob::from(input);
        if self.tools.validators_complaint(&input)?.is_some() {
            return Ok(None);
        }
        let answer = known.map_or_else(|| self.tools.answer(&input), Ok)?;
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
