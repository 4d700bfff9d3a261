//! The results of grading, as `--format json` prints them and `merge` reads them.

use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::check::Score;
use crate::error::Exit;
use crate::problem::{GroupScore, Scoring, Verdict};
use crate::sandbox::{Isolation, Limits};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// Interrupted, so some tests or submissions were not run.
    #[serde(default)]
    pub incomplete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Only in a shard, so that `merge` can work out the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
    pub results: Vec<SubmissionResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub problem: String,
    #[serde(default)]
    pub title: String,
    /// As the user named it; in a class, its name in the folder.
    pub submission: String,
    /// The language's id; empty if it has none.
    pub language: String,
    #[serde(default)]
    pub language_name: String,
    pub isolation: Isolation,
    /// With any allowance.
    pub limits: ShownLimits,
    /// The problem's own, if the language was allowed more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_limits: Option<ShownLimits>,
    pub suite_hash: String,
    pub submission_hash: String,
    /// `None` if it was not run, or not far enough to tell; `skipped` says why.
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// It is a program, but cannot be run here, which is bad usage. Other skips leave the exit code alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrunnable: bool,
    /// The compiler's message, or the first failing test's.
    pub message: String,
    #[serde(serialize_with = "crate::problem::whole_if_possible")]
    pub score: f64,
    #[serde(serialize_with = "crate::problem::whole_if_possible")]
    pub max_score: f64,
    pub groups: Vec<GroupScore>,
    /// Every test in order, or none if the submission was skipped or did not compile.
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownLimits {
    pub time_ms: u64,
    pub memory_kib: u64,
}

impl From<Limits> for ShownLimits {
    fn from(limits: Limits) -> Self {
        Self { time_ms: limits.time.as_millis() as u64, memory_kib: limits.memory.as_kib() }
    }
}

/// All text here has been through [`crate::text::visible`], and is short.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    /// One line. It may quote the answer, the output or standard error.
    pub message: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    /// The beginning of a failed test's input.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// Lines that begin with `- ` (expected), `+ ` (printed) or two spaces.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// The end of a failed test's standard error.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<Score>,
}

impl TestResult {
    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }
}

impl SubmissionResult {
    pub fn passed(&self) -> usize {
        self.tests.iter().filter(|test| test.verdict == Some(Verdict::Ac)).count()
    }

    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.failed())
    }

    pub fn slowest_ms(&self) -> f64 {
        self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max)
    }

    pub fn peak_kib(&self) -> u64 {
        self.tests.iter().map(|test| test.memory_kib).max().unwrap_or(0)
    }

    /// Works out verdict, message and score from the tests. A test that was not run earns nothing, and
    /// leaves the verdict open unless an earlier one failed.
    pub fn conclude(&mut self, scoring: &Scoring) {
        let outcomes: Vec<_> =
            self.tests.iter().map(|test| test.verdict.map(|verdict| (verdict, test.award))).collect();
        let deciding = self.tests.iter().find(|test| test.verdict != Some(Verdict::Ac));
        (self.verdict, self.skipped, self.message) = match deciding {
            Some(test) => (test.verdict, test.skipped.clone(), test.message.clone()),
            None => (Some(Verdict::Ac), None, String::new()),
        };
        match scoring.tally(&outcomes) {
            Ok(tally) => {
                (self.score, self.max_score, self.groups) = (tally.score, tally.max_score, tally.groups)
            }
            Err(fault) => (self.verdict, self.message) = (Some(Verdict::Je), fault),
        }
    }

    pub fn exit(&self) -> Exit {
        let mut verdicts = self.tests.iter().map(|test| test.verdict).chain([self.verdict]).flatten();
        match verdicts.clone().max() {
            Some(Verdict::Je) => Exit::Judge,
            _ if self.unrunnable => Exit::Usage,
            _ if verdicts.any(|verdict| verdict != Verdict::Ac) => Exit::Rejected,
            _ => Exit::Success,
        }
    }
}

impl Grading {
    pub fn exit(&self) -> Exit {
        let least = if self.incomplete { Exit::Interrupted } else { Exit::Success };
        self.results.iter().map(SubmissionResult::exit).fold(least, Exit::max)
    }
}
