//! The results of `verify`, as `--format json` prints them and `merge` reads them.

use serde::{Deserialize, Serialize};

use super::gaps::Gap;
use super::time_range::TimeRange;
use super::timing::Timing;
use crate::error::{Error, Exit, Result};
use crate::judge::{Shard, ShownLimits, Skip, SubmissionResult};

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
    /// What it still needs for a contest. None of that fails a check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Gap>,
    /// `--only` left out a solution that may need more time than those that were run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Absent from a shard and from an interrupted run, which see only some of the submissions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<TimeRange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// `spec`, `samples`, `data`, `checker`, a folder such as `invalid_input`, `reference`, or a submission such as `accepted/bfs.cpp`.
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
    /// It is the check of the reference or of a labelled submission, even if that was skipped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_submission: bool,
    /// The times between which the submission's label holds, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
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

impl ProblemChecks {
    fn time_range(&self) -> Option<TimeRange> {
        let timings: Vec<_> = (self.checks.iter())
            .filter_map(|check| Some((check.name.as_str(), check.timing?)))
            .collect();
        let submissions = self.checks.iter().filter(|check| check.is_submission);
        let left_out = submissions.filter(|check| check.timing.is_none()).count();
        let mut range = TimeRange::of(&timings, left_out, self.limits?.time_ms)?;
        let is_unmeasured = |check: &Check| check.is_submission && check.status == Status::Skipped;
        if self.partial || self.checks.iter().any(is_unmeasured) {
            range.suggested_ms = None;
            range.lower.iter_mut().for_each(|end| end.at_least = true);
        }
        Some(range)
    }
}

impl Verification {
    /// Works out each problem's range of time limits, if all results are here.
    pub fn with_time_ranges(mut self) -> Self {
        if self.shard.is_none() && !self.incomplete {
            for problem in &mut self.problems {
                problem.time_limit = problem.time_range();
            }
        }
        self
    }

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

impl Check {
    pub(super) fn new(name: &str, status: Status, message: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            status,
            message: message.into(),
            file: None,
            result: None,
            is_submission: false,
            timing: None,
        }
    }

    pub(super) fn elsewhere(name: &str) -> Self {
        Self::new(name, Status::Skipped, Skip::Elsewhere)
    }

    pub fn is_elsewhere(&self) -> bool {
        self.status == Status::Skipped && Skip::from(self.message.clone()) == Skip::Elsewhere
    }

    pub(super) fn unchecked(name: &str, reason: &str, strict: bool) -> Self {
        Self::new(
            name,
            if strict {
                Status::Failed
            } else {
                Status::Skipped
            },
            reason,
        )
    }

    pub(super) fn of_error(name: &str, error: Error) -> Self {
        let status = match error.exit {
            Exit::Judge => Status::Error,
            Exit::Usage => Status::Unreadable,
            Exit::Interrupted => Status::Skipped,
            Exit::Rejected | Exit::Success => Status::Failed,
        };
        Self::new(name, status, error.message)
    }

    /// Passes with `summary` if there is no fault.
    pub(super) fn of_faults(name: &str, summary: String, faults: Result<Vec<String>>) -> Self {
        const SHOWN: usize = 20;
        match faults {
            Err(error) => Self::of_error(name, error),
            Ok(faults) if faults.is_empty() => Self::new(name, Status::Passed, summary),
            Ok(faults) if faults.len() > SHOWN => Self::new(
                name,
                Status::Failed,
                format!(
                    "{}\n... and {} more",
                    faults[..SHOWN].join("\n"),
                    faults.len() - SHOWN
                ),
            ),
            Ok(faults) => Self::new(name, Status::Failed, faults.join("\n")),
        }
    }
}
