//! The results of `verify`, as `--format json` prints them and `merge` reads them.

use serde::{Deserialize, Serialize};

use crate::error::Exit;
use crate::judge::{Shard, ShownLimits, SubmissionResult};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    #[serde(default)]
    pub incomplete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub problems: Vec<ProblemChecks>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemChecks {
    pub problem: String,
    pub title: String,
    /// Empty if the tests could not be made.
    pub suite_hash: String,
    pub limits: Option<ShownLimits>,
    /// Every shard lists the same checks in the same order, skipping those of the others.
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// `spec`, `samples`, `data`, `checker`, `reference`, or a submission such as `accepted/bfs.cpp`.
    pub name: String,
    pub status: Status,
    /// What was found, what went wrong or why it was skipped. It may have several lines.
    pub message: String,
    /// The file to look at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For the reference and each labelled submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<SubmissionResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Skipped,
    Failed,
    /// The problem cannot be read.
    Unreadable,
    /// The judge's side failed.
    Error,
}

impl Status {
    pub fn exit(self) -> Exit {
        match self {
            Self::Passed | Self::Skipped => Exit::Success,
            Self::Failed => Exit::Rejected,
            Self::Unreadable => Exit::Usage,
            Self::Error => Exit::Judge,
        }
    }
}

impl Verification {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.problems.iter().flat_map(|problem| &problem.checks)
    }

    pub fn exit(&self) -> Exit {
        let least = if self.incomplete {
            Exit::Interrupted
        } else {
            Exit::Success
        };
        self.checks()
            .map(|check| check.status.exit())
            .fold(least, Exit::max)
    }
}
