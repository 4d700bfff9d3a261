//! Has the reference answer many inputs, to choose tests among them or to search them for a failure.
//!
//! A *screened* answer may come from a batch, where a program can behave differently. It may guide a
//! choice, but whatever is stored or reported must rest on a *confirmed* one, from an ordinary run.
//!
//! The inner error of a result is the reference's own failure on that input, which a caller may forgive.
//! Any other, such as the machine's or an interrupt, is the outer one:
//!
//! ```text
//! for answer in answerer.screened(&inputs, || true)? {
//!     match answer { Ok(answer) => keep(answer), Err(failure) => warn(failure) }
//! }
//! ```

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::engine::Batcher;
use crate::error::{Context, Error, Exit, Result};
use crate::hash::Hash;
use crate::parallel;

pub struct Answerer<'a> {
    tools: &'a ProblemTools<'a>,
    /// A list of answers ends at the first failure that took at least this long.
    patience: Duration,
    batcher: Option<Batcher<'a>>,
    /// The answers that came from batches, by their inputs.
    from_batches: HashMap<Hash, Hash>,
}

impl<'a> Answerer<'a> {
    pub fn new(tools: &'a ProblemTools<'a>, patience: Duration) -> Self {
        Self {
            tools,
            patience,
            batcher: None,
            from_batches: HashMap::new(),
        }
    }

    pub fn use_batches(&mut self) {
        self.batcher = self.tools.reference_batcher();
    }

    pub fn forget_batches(&mut self) {
        *self = Self::new(self.tools, self.patience);
    }

    /// Returns the hash of the answer that a batch gave to this input, if one did.
    pub fn batch_answer(&self, input: &Blob) -> Result<Option<Hash>> {
        let input = input.hash().doing("read an input")?;
        Ok(self.from_batches.get(&input).copied())
    }

    /// Returns the answers in order, for as long as there is time.
    pub fn screened(
        &mut self,
        inputs: &[Blob],
        has_time: impl Fn() -> bool + Sync,
    ) -> Result<Vec<Result<Blob>>> {
        let known = match &self.batcher {
            Some(batcher) => batcher.outputs(&Vec::from_iter(inputs)),
            None => vec![None; inputs.len()],
        };
        for (input, answer) in inputs.iter().zip(&known) {
            if let Some(answer) = answer {
                let input = input.hash().doing("read an input")?;
                let answer = answer.hash().doing("read an answer")?;
                self.from_batches.insert(input, answer);
            }
        }
        self.answers(inputs.iter().zip(known).take_while(|_| has_time()))
    }

    pub fn confirmed(&self, inputs: &[Blob]) -> Result<Vec<Result<Blob>>> {
        self.answers(inputs.iter().map(|input| (input, None)))
    }

    /// Runs the reference on each input that comes without an answer.
    fn answers<'i>(
        &self,
        inputs: impl Iterator<Item = (&'i Blob, Option<Blob>)> + Send,
    ) -> Result<Vec<Result<Blob>>> {
        let timed = |(input, known): (&Blob, Option<Blob>)| {
            // A built-in reference starts no run, which would notice.
            if self.tools.request.is_cancelled() {
                return Err(Error::interrupted());
            }
            let started = Instant::now();
            match known.map_or_else(|| self.tools.answer(input), Ok) {
                Err(error) if error.is_from_outside() || error.exit != Exit::Judge => Err(error),
                answer => Ok((answer, started.elapsed())),
            }
        };
        let answers = parallel::map_until(inputs, timed, |(answer, took)| {
            answer.is_err() && *took >= self.patience
        });
        answers.into_iter().map(|timed| Ok(timed?.0)).collect()
    }
}
