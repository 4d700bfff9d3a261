//! Holds the simplest failing input so far, and tests the candidates that the passes propose.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::balance::balanced;
use super::complexity::Complexity;
use super::rebuild::rebuild;
use crate::input::check::accept;
use crate::input::cut::Cut;
use crate::input::data::Data;
use crate::input::model::Model;
use crate::input::write::write;

/// A pass may build this many bytes of candidates in a row without finding one worth testing, so
/// that it ends even where the rules refuse nearly every edit.
const MAX_UNTESTED_BYTES: usize = 16_000_000;
/// The search for a valid value beside an invalid one takes at most this many steps, which spans
/// the usual gap between 64-bit primes.
pub const MAX_NEAR_STEPS: usize = 256;

/// A trial is the outcome of testing one candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// The candidate still shows the failure.
    Fails,
    Passes,
    /// The candidate could not be judged, so it says nothing about the inputs around it.
    Invalid,
    /// End the search with the best input so far.
    Stop,
}

/// An outcome is what became of one edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It still fails, and is now the best input.
    Kept,
    Passes,
    /// The format allows it, but the caller could not judge it.
    Invalid,
    /// The format does not allow it, even when mended.
    Refused,
    /// It is no simpler, or the pass is over.
    Skipped,
}

/// A shrinker holds the simplest failing input so far. The sibling modules add its passes.
pub struct Shrinker<'a> {
    pub(super) model: &'a Model,
    test: &'a mut dyn FnMut(&[u8]) -> Trial,
    should_stop: &'a dyn Fn() -> bool,
    pub(super) input: Vec<u8>,
    pub(super) data: Data,
    complexity: Complexity,
    /// This holds the outcome of each candidate that was tested and not kept, by its hash.
    tried: HashMap<u64, Outcome>,
    pub(super) untested_bytes: usize,
    /// This halves whenever no valid value turns up, so that a strict validator wastes few runs.
    pub(super) near_steps: usize,
    /// This counts the candidates that were kept.
    pub(super) kept: usize,
    /// This is set when a step could not be tried, and nothing near it could stand in.
    pub(super) blocked: bool,
    stopped: bool,
}

impl<'a> Shrinker<'a> {
    /// Returns `None` for an input that is not valid.
    pub(super) fn new(
        model: &'a Model,
        input: &[u8],
        should_stop: &'a dyn Fn() -> bool,
        test: &'a mut dyn FnMut(&[u8]) -> Trial,
    ) -> Option<Self> {
        let data = accept(model, input).ok()?;
        Some(Self {
            model,
            test,
            should_stop,
            input: input.to_vec(),
            complexity: Complexity::of(model, &data, input),
            data,
            tried: HashMap::new(),
            untested_bytes: 0,
            near_steps: MAX_NEAR_STEPS,
            kept: 0,
            blocked: false,
            stopped: false,
        })
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped || (self.should_stop)()
    }

    /// Tells whether the current pass should go on.
    pub(super) fn is_active(&self) -> bool {
        self.untested_bytes < MAX_UNTESTED_BYTES && !self.is_stopped()
    }

    /// Changes a copy of the best input, mends it, and keeps it if it is valid, simpler and still
    /// fails.
    pub(super) fn attempt(&mut self, cut: &Cut, edit: impl FnOnce(&mut Data)) -> Outcome {
        if !self.is_active() {
            return Outcome::Skipped;
        }
        let outcome = match self.candidate(cut, edit) {
            Some((input, data)) => self.judge(input, data),
            None => Outcome::Refused,
        };
        self.untested_bytes += self.input.len().min(MAX_UNTESTED_BYTES / 8) + 256;
        self.blocked |= self.untested_bytes >= MAX_UNTESTED_BYTES;
        outcome
    }

    fn candidate(&self, cut: &Cut, edit: impl FnOnce(&mut Data)) -> Option<(Vec<u8>, Data)> {
        let model = self.model;
        let mut edited = self.data.clone();
        edit(&mut edited);
        let checked = |data: Data| {
            let input = write(model, &data);
            drop(data);
            let data = accept(model, &input).ok()?;
            Some((input, data))
        };
        rebuild(model, &edited, cut)
            .and_then(checked)
            .or_else(|| balanced(model, &edited, cut).and_then(checked))
    }

    fn judge(&mut self, input: Vec<u8>, data: Data) -> Outcome {
        let complexity = Complexity::of(self.model, &data, &input);
        if (complexity, &input) >= (self.complexity, &self.input) {
            return Outcome::Skipped;
        }
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        if let Some(&outcome) = self.tried.get(&hasher.finish()) {
            return outcome;
        }
        self.untested_bytes = 0;
        let outcome = match (self.test)(&input) {
            Trial::Fails => {
                (self.input, self.data, self.complexity) = (input, data, complexity);
                self.kept += 1;
                return Outcome::Kept;
            }
            Trial::Stop => {
                self.stopped = true;
                return Outcome::Skipped;
            }
            Trial::Passes => Outcome::Passes,
            Trial::Invalid => Outcome::Invalid,
        };
        self.tried.insert(hasher.finish(), outcome);
        outcome
    }

    /// Tries an edit for which nothing else can stand in, and returns whether it was kept.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Data)) -> bool {
        let outcome = self.attempt(&Cut::default(), edit);
        self.blocked |= outcome == Outcome::Invalid;
        outcome == Outcome::Kept
    }
}
