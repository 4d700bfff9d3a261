//! The result of one submission, as a JSON report holds it.

use serde::{Deserialize, Serialize};

use super::skip::Skip;
use crate::check::Score;
use crate::error::Exit;
use crate::problem::{GroupScore, Scoring, Verdict};
use crate::sandbox::{Isolation, Limits};
use crate::sources::Likeness;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub problem: String,
    #[serde(default)]
    pub title: String,
    /// As the user named it; in a class, its name in the folder.
    pub submission: String,
    /// The path of the file that was started.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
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
    /// It was graded with `--debug`, so `limits` are only there for safety.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debug: bool,
    /// Its tests' inputs are an interactor's, and no solver may see them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    pub suite_hash: String,
    pub submission_hash: String,
    /// There is none for an executable, or for what could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likeness: Option<Likeness>,
    /// `None` if it was not run, or not far enough to tell; `skipped` says why.
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skip>,
    /// It is a program, but cannot be run here, which is bad usage. Other skips leave the exit code alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrunnable: bool,
    /// The compiler's message, or the first failing test's.
    pub message: String,
    /// What may lie behind a rejection, beside a fault in the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// `None` if the judge failed or the submission cannot be run.
    #[serde(serialize_with = "crate::problem::whole_or_null")]
    pub score: Option<f64>,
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
        Self {
            time_ms: limits.time.as_millis() as u64,
            memory_kib: limits.memory.as_kib(),
        }
    }
}

/// All text here has been through [`crate::text::visible`], and is short.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skip>,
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
    /// Of a failed interactive test: the program read the lines with `<`, and wrote those with `>`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// The fault and its line, as a traceback or a debug build tells them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
    /// The part of a failed test's standard error that says most.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<Score>,
    /// Those of the texts that `verify` seeks which the checker's message holds.
    #[serde(skip)]
    pub found: Vec<String>,
    /// It is a rejection that a busy machine may explain, and must not be reused.
    #[serde(skip)]
    pub is_doubtful: bool,
}

impl TestResult {
    pub fn is_elsewhere(&self) -> bool {
        self.skipped == Some(Skip::Elsewhere)
    }

    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }
}

impl SubmissionResult {
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == Some(Verdict::Ac))
            .count()
    }

    /// The score, if it may stand as a grade.
    pub fn grade(&self) -> Option<f64> {
        self.score
            .filter(|_| self.verdict.is_some_and(|verdict| verdict != Verdict::Je))
    }

    /// Why a test that might earn more is still to be run, if one is.
    pub fn why_unfinished(&self) -> Option<&Skip> {
        let mut reasons = self.tests.iter().filter_map(|test| test.skipped.as_ref());
        reasons.find(|reason| reason.is_pending())
    }

    /// Whether it is a program, and not a stray file among the submissions.
    pub fn is_work(&self) -> bool {
        self.verdict.is_some() || self.unrunnable || !self.language.is_empty()
    }

    /// Whether its verdict waits for another shard.
    pub fn is_elsewhere(&self) -> bool {
        self.skipped == Some(Skip::Elsewhere)
    }

    /// The limits before any allowance.
    pub fn own_limits(&self) -> ShownLimits {
        self.base_limits.unwrap_or(self.limits)
    }

    /// Records that the judge failed, which leaves the submission without a score.
    pub fn fail(&mut self, message: String) {
        (self.verdict, self.message) = (Some(Verdict::Je), message);
        self.withhold_score();
    }

    /// Puts the path that the user knows in place of a temporary one.
    pub fn show_path_as(&mut self, temporary: &str, shown: &str) {
        let texts = [&mut self.file, &mut self.message].into_iter();
        let skipped = self.skipped.as_mut().and_then(Skip::text_mut);
        for text in texts.chain(skipped).chain(&mut self.hints) {
            *text = text.replace(temporary, shown);
        }
    }

    pub fn withhold_score(&mut self) {
        self.score = None;
        self.groups.clear();
    }

    /// Each test's verdict and award, with every test that is `open` taken as accepted.
    pub fn outcomes(
        &self,
        open: impl Fn(&TestResult) -> bool,
    ) -> Vec<Option<(Verdict, Option<Score>)>> {
        let outcome = |test: &TestResult| match open(test) {
            true => Some((Verdict::Ac, None)),
            false => test.verdict.map(|verdict| (verdict, test.award)),
        };
        self.tests.iter().map(outcome).collect()
    }

    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.failed())
    }

    pub fn slowest_ms(&self) -> f64 {
        self.tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    }

    pub fn peak_kib(&self) -> u64 {
        self.tests
            .iter()
            .map(|test| test.memory_kib)
            .max()
            .unwrap_or(0)
    }

    /// Works out verdict, message and score from the tests. A test that was not run earns nothing, and
    /// leaves the verdict open unless an earlier one failed.
    pub fn conclude(&mut self, scoring: &Scoring) {
        let deciding = self
            .tests
            .iter()
            .find(|test| test.verdict != Some(Verdict::Ac));
        (self.verdict, self.skipped, self.message) = match deciding {
            Some(test) => (test.verdict, test.skipped.clone(), test.message.clone()),
            None => (Some(Verdict::Ac), None, String::new()),
        };
        let tally = match scoring.tally(&self.outcomes(|_| false)) {
            Ok(tally) => tally,
            Err(fault) => return self.fail(fault),
        };
        (self.score, self.max_score, self.groups) =
            (Some(tally.score), tally.max_score, tally.groups);
        // A test on which the judge failed might have been passed.
        let is_unknown = |test: &TestResult| test.verdict == Some(Verdict::Je);
        if self.tests.iter().any(is_unknown) {
            let at_best = scoring
                .tally(&self.outcomes(is_unknown))
                .map(|tally| tally.score);
            if self.verdict == Some(Verdict::Je) || at_best != Ok(tally.score) {
                self.withhold_score();
            }
        }
    }

    pub fn exit(&self) -> Exit {
        let mut verdicts = self
            .tests
            .iter()
            .map(|test| test.verdict)
            .chain([self.verdict])
            .flatten();
        match verdicts.clone().max() {
            Some(Verdict::Je) => Exit::Judge,
            _ if self.unrunnable => Exit::Usage,
            _ if verdicts.any(|verdict| verdict != Verdict::Ac) => Exit::Rejected,
            _ => Exit::Success,
        }
    }
}
