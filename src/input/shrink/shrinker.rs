//! Holds the simplest failing input so far, and tests the candidates that the passes propose.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::complexity::Complexity;
use super::rebuild::{Cut, rebuild};
use crate::input::check::accept;
use crate::input::data::Data;
use crate::input::model::Model;
use crate::input::write::write;

/// A pass may build this many bytes of candidates in a row without finding one worth testing. The
/// caller can stop the search only from its test, so this keeps it responsive.
const MAX_UNTESTED_BYTES: usize = 16_000_000;
/// A trial is the outcome of testing one candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// The candidate still shows the failure.
    Fails,
    Passes,
    /// End the search with the best input so far.
    Stop,
}

/// A shrinker holds the simplest failing input so far. The sibling modules add its passes.
pub struct Shrinker<'a> {
    pub(super) model: &'a Model,
    pub(super) test: &'a mut dyn FnMut(&[u8]) -> Trial,
    pub(super) input: Vec<u8>,
    pub(super) data: Data,
    pub(super) complexity: Complexity,
    /// These are the hashes of the candidates tested so far.
    pub(super) tried: BTreeSet<u64>,
    pub(super) untested_bytes: usize,
    pub(super) stopped: bool,
}

impl Shrinker<'_> {
    /// Tells whether the current pass should go on.
    pub(super) fn is_active(&self) -> bool {
        !self.stopped && self.untested_bytes < MAX_UNTESTED_BYTES
    }

    /// Changes a copy of the best input, mends it, and keeps it if it is valid, simpler and still
    /// fails.
    pub(super) fn attempt(&mut self, cut: &Cut, edit: impl FnOnce(&mut Data)) -> bool {
        if !self.is_active() {
            return false;
        }
        self.untested_bytes += self.input.len() + 256;
        let mut edited = self.data.clone();
        edit(&mut edited);
        let Some(input) = rebuild(self.model, &edited, cut).map(|data| write(self.model, &data))
        else {
            return false;
        };
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        if self.tried.contains(&hasher.finish()) {
            return false;
        }
        let Ok(data) = accept(self.model, &input) else {
            return false;
        };
        let complexity = Complexity::of(self.model, &data, &input);
        if (complexity, &input) >= (self.complexity, &self.input) {
            return false;
        }
        self.tried.insert(hasher.finish());
        self.untested_bytes = 0;
        let trial = (self.test)(&input);
        self.stopped = trial == Trial::Stop;
        if trial == Trial::Fails {
            (self.input, self.data, self.complexity) = (input, data, complexity);
        }
        trial == Trial::Fails
    }

    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Data)) -> bool {
        self.attempt(&Cut::default(), edit)
    }
}
