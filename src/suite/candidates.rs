//! Sifts inputs that may become tests. One on which the reference fails is left out, with a warning.

use std::time::Duration;

use super::answerer::Answerer;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::{parallel, text};

/// A reference that takes this long to fail is asked no more, or it could go on for hours.
const SLOW_FAILURE: Duration = Duration::from_secs(3);

pub struct Candidates<'a> {
    pub tools: &'a ProblemTools<'a>,
    pub answerer: Answerer<'a>,
    /// This tells of the reference's first failure.
    pub warning: Option<String>,
    pub has_given_up: bool,
    /// An answer from a batch was not that of an ordinary run, so no choice made so far can be trusted.
    pub was_misled: bool,
}

impl<'a> Candidates<'a> {
    pub fn new(tools: &'a ProblemTools<'a>) -> Self {
        Self {
            tools,
            answerer: Answerer::new(tools, SLOW_FAILURE),
            warning: None,
            has_given_up: false,
            was_misled: false,
        }
    }

    /// Returns a screened answer to each input that the validators accept and the reference can answer.
    pub fn answers(&mut self, inputs: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        if self.has_given_up {
            return Ok(vec![None; inputs.len()]);
        }
        self.sift(inputs, |answerer, valid| answerer.screened(valid, || true))
    }

    /// As [`answers`](Self::answers), but each may be stored.
    pub fn confirmed_answers(&mut self, inputs: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>> {
        let answers = self.sift(inputs, |answerer, valid| answerer.confirmed(valid))?;
        for (input, answer) in inputs.iter().zip(&answers) {
            if let Some(screened) = self.answerer.batch_answer(&input[..].into())? {
                self.was_misled |= answer.as_deref().map(blake3::hash) != Some(screened);
            }
        }
        Ok(answers)
    }

    fn sift(
        &mut self,
        inputs: &[Vec<u8>],
        ask: impl FnOnce(&mut Answerer, &[Blob]) -> Result<Vec<Result<Blob>>>,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let blobs: Vec<Blob> = inputs.iter().map(|input| input[..].into()).collect();
        let complaints = parallel::map(&blobs, |input| self.tools.validators_complaint(input))?;
        let (positions, valid): (Vec<usize>, Vec<Blob>) = (blobs.into_iter().enumerate())
            .filter(|(position, _)| complaints[*position].is_none())
            .unzip();
        let given = ask(&mut self.answerer, &valid)?;
        self.has_given_up = given.len() < valid.len();
        let mut answers = vec![None; inputs.len()];
        for (position, answer) in positions.into_iter().zip(given) {
            match answer {
                Ok(it) => answers[position] = Some(it.slice(0, u64::MAX).doing("read an answer")?),
                Err(failure) => {
                    self.warning.get_or_insert(format!(
                        "on the input {:?}, which the constraints allow, {failure}; such inputs are left out",
                        text::visible_lines(&inputs[position], 4, 60),
                    ));
                }
            }
        }
        Ok(answers)
    }
}
