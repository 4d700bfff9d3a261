//! Submissions whose outcome is known, and what each label demands of their tests.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};
use crate::error::{Context, Result};
use crate::sources::is_clutter;

#[derive(Debug, Clone)]
pub struct Labelled {
    /// Its path under `submissions/`, such as `accepted/bfs.cpp`.
    pub name: String,
    pub path: PathBuf,
    pub label: String,
    /// All of them must hold. The first is the label's own.
    pub rules: Vec<Rule>,
    pub score: Option<ScoreRule>,
    /// The indices of the tests on which its slowest run is a lower bound for a derived time limit.
    pub timed_tests: Vec<usize>,
    pub language: Option<String>,
    pub entry: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    /// The indices of the tests that it is about; `None` is all.
    pub tests: Option<Vec<usize>>,
    /// Every test gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// Some test's message holds this.
    pub message: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ScoreRule {
    Within(RangeInclusive<f64>),
    /// Earns points, or is accepted by an ICPC package's grading, but is short of the best score.
    Partial,
}

/// The label that is about the score, and not about verdicts.
pub const PARTIALLY_ACCEPTED: &str = "partially_accepted";

pub const LABELS: [&str; 8] = [
    "accepted",
    PARTIALLY_ACCEPTED,
    "wrong_answer",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "run_time_error",
    "brute_force",
    "rejected",
];

impl Rule {
    /// Accepted tests are permitted, beside those of `required`, one of which must occur.
    pub fn requiring(required: &[Verdict]) -> Self {
        Self {
            tests: None,
            permitted: [&[Ac], required].concat(),
            required: required.to_vec(),
            message: None,
        }
    }

    /// The rule of one of [`LABELS`] that is about verdicts.
    pub fn of_label(label: &str) -> Option<Self> {
        Some(Self::requiring(match label {
            "accepted" => &[],
            "wrong_answer" => &[Wa],
            "time_limit_exceeded" => &[Tle],
            "memory_limit_exceeded" => &[Mle],
            "run_time_error" => &[Re],
            "brute_force" => &[Tle, Mle, Re],
            "rejected" => &Verdict::OF_A_RUN[1..],
            _ => return None,
        }))
    }
}

impl Labelled {
    pub fn new(label: &str, path: PathBuf, rule: Rule) -> Self {
        let name = format!(
            "{label}/{}",
            path.file_name().unwrap_or_default().to_string_lossy()
        );
        let (score, language, entry) = (None, None, None);
        Self {
            name,
            path,
            label: label.into(),
            rules: vec![rule],
            score,
            timed_tests: Vec::new(),
            language,
            entry,
        }
    }

    /// Whether every test must be accepted.
    pub fn is_right(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.tests.is_none() && rule.permitted == [Ac])
    }
}

/// What a folder holds, less clutter, in natural order. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder
        .read_dir()
        .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
        .reading(folder)?;
    let mut paths: Vec<PathBuf> = listed
        .iter()
        .filter(|entry| !is_clutter(&entry.file_name()))
        .map(|entry| entry.path())
        .collect();
    paths
        .sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b)));
    Ok(paths)
}
