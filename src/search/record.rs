//! The results of a search. `stress --format json` prints them.

use serde::Serialize;

use super::target::Tested;
use super::tried::Tried;
use crate::blob::Blob;
use crate::error::Exit;
use crate::judge::Judged;
use crate::problem::{Test, Verdict};

/// What a phase that looks for a failure ends with.
#[derive(Default)]
pub struct Findings {
    pub runs: u64,
    pub tried: Tried,
    /// No further input can be made.
    pub is_exhausted: bool,
    pub failure: Option<Tested>,
    pub slowest: Option<Slowest>,
    /// A few outputs of the generators, from which a layout can be guessed.
    pub generated: Vec<Blob>,
}

#[derive(Debug, Serialize)]
pub struct Stress {
    pub runs: u64,
    pub seed: u64,
    /// Every input that can be made was tried.
    pub exhausted: bool,
    pub incomplete: bool,
    pub tried: Tried,
    pub counterexample: Option<Counterexample>,
    /// Only `--slowest` gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest: Option<Slowest>,
}

/// The input on which the submission took longest.
#[derive(Debug, Serialize)]
pub struct Slowest {
    /// Says how the input was made.
    pub recipe: String,
    pub size: u64,
    pub cpu_ms: f64,
    /// Its time as a share of the limit, which is 1 at the limit.
    pub share_of_limit: f64,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Debug, Serialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    /// There was an answer to compare with, and `expected` holds it.
    pub answered: bool,
    pub output: String,
    pub verdict: Verdict,
    pub message: String,
    pub stderr: String,
    /// What was said, in an interactive problem.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// The fault and its line, as a traceback or a debug build tells them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
    #[serde(skip)]
    pub test: Test,
    #[serde(skip)]
    pub judged: Judged,
    /// The failure did not repeat.
    pub flaky: bool,
    /// `shrinking` is `Minimal`.
    pub minimal: bool,
    pub shrinking: Shrinking,
    /// The size of the input that first failed.
    pub found_bytes: u64,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// How shrinking ended, and so whether a simpler counterexample may exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shrinking {
    /// Every step was tried on the result, and none gave a simpler failure.
    Minimal,
    /// Some step led only to inputs that could not be judged.
    Blocked,
    /// Time or the budget of runs ran out, or the user interrupted it.
    Stopped,
    /// It was shrunk within a layout and ranges that were guessed from the generator's outputs.
    Guessed,
    /// There is no layout, or the failure does not repeat.
    Skipped,
}

impl Stress {
    pub fn exit(&self) -> Exit {
        match self.counterexample {
            Some(_) => Exit::Rejected,
            None if self.incomplete => Exit::Interrupted,
            None => Exit::Success,
        }
    }
}
