//! What a checker is told, and what it answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::hash::Hash;

/// What a checker is told about a test.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a Blob,
    pub answer: &'a Blob,
    /// The hash of the answer as it was saved, if tidying changed it.
    pub saved_answer: Option<Hash>,
    /// The test's output validator flags, in an ICPC package.
    pub flags: &'a [String],
    /// The test's files for the checker's working directory.
    pub files: &'a [(PathBuf, Blob)],
    /// The submission's files, where the problem lets its checker see them.
    pub submitted: &'a [(PathBuf, Blob)],
    /// The points that a testlib checker gives a wholly right output.
    pub full_points: Option<f64>,
}

impl<'a> Case<'a> {
    pub fn new(input: &'a Blob, answer: &'a Blob) -> Self {
        Self {
            input,
            answer,
            saved_answer: None,
            flags: &[],
            files: &[],
            submitted: &[],
            full_points: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub ruling: Ruling,
    /// What a scoring checker gave. A partly right output is wrong, and still earns its part.
    pub award: Option<Score>,
    /// All that a Kattis checker wrote to `judgemessage.txt`.
    pub judge_message: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ruling {
    Accepted,
    Wrong { message: String, diff: String },
}

impl From<Ruling> for Decision {
    fn from(ruling: Ruling) -> Self {
        Self {
            ruling,
            award: None,
            judge_message: String::new(),
        }
    }
}

impl Decision {
    pub fn accepted() -> Self {
        Ruling::Accepted.into()
    }

    pub fn wrong(message: String) -> Self {
        Ruling::Wrong {
            message,
            diff: String::new(),
        }
        .into()
    }

    pub fn is_accepted(&self) -> bool {
        self.ruling == Ruling::Accepted
    }

    /// Why the output is wrong, if it is.
    pub fn complaint(&self) -> Option<&str> {
        match &self.ruling {
            Ruling::Accepted => None,
            Ruling::Wrong { message, .. } => Some(message),
        }
    }
}

/// What a checker awards.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Points(f64),
    /// A part, from 0 to 1, of what the test is worth.
    Share(f64),
}
