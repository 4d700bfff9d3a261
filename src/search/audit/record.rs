//! The results of `audit`, as `--format json` prints them.

use serde::Serialize;

use crate::error::Exit;
use crate::problem::Verdict;
use crate::suite::Spread;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub problem: String,
    pub tests: usize,
    pub incomplete: bool,
    pub bounds: usize,
    pub unreached_bounds: Vec<String>,
    /// It is empty for an interactive problem.
    pub answers: Spread,
    pub wrong_submissions: Vec<Dependence>,
    pub sources: Vec<SourceTally>,
    pub holes: Vec<Hole>,
    /// The tests that `--harden` added.
    pub pinned: Vec<String>,
    /// A few inputs that between them close every hole.
    #[serde(skip)]
    pub killing_inputs: Vec<Vec<u8>>,
}

#[derive(Debug, Serialize)]
pub struct Dependence {
    pub submission: String,
    pub caught_by: Vec<String>,
    /// No test catches it, but a fresh input does.
    #[serde(skip)]
    pub is_hole: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct SourceTally {
    pub source: String,
    pub caught: usize,
    pub holes: usize,
    pub no_difference: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
}

/// A program that passes every test and is wrong.
#[derive(Debug, Serialize)]
pub struct Hole {
    pub source: String,
    /// None if the source is wrong as it stands.
    pub line: Option<usize>,
    pub original: String,
    pub changed: String,
    pub input: String,
    pub verdict: Verdict,
    pub message: String,
}

impl Audit {
    /// Returns the submissions that are labelled wrong and pass every test, with no input known to break them.
    pub fn unbroken(&self) -> impl Iterator<Item = &Dependence> {
        let wrong = self.wrong_submissions.iter();
        wrong.filter(|it| it.caught_by.is_empty() && !it.is_hole)
    }

    pub fn exit(&self) -> Exit {
        match () {
            () if self.incomplete => Exit::Interrupted,
            () if self.unbroken().next().is_some() => Exit::Rejected,
            () if self.holes.is_empty() || !self.pinned.is_empty() => Exit::Success,
            () => Exit::Rejected,
        }
    }
}
