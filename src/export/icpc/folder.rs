//! A folder of `data/`, in either version.

use crate::error::Error;
use crate::problem::Subtask;
use crate::suite::Suite;

#[derive(Default)]
pub struct Folder {
    /// Its path in the package.
    pub path: String,
    /// The subtask whose constraints its tests meet.
    pub subtask: Option<String>,
    pub tests: Vec<usize>,
    /// The lines of its settings that are about scores.
    pub settings: String,
    /// A partly right output earns a part of its test's points.
    pub scores_tests: bool,
    /// The points of each test, where the output validator must be told them.
    pub worth: Option<f64>,
}

/// The samples, and the tests of `data/secret` in a problem without points. That folder cannot be empty.
pub fn samples_and_secret(suite: &Suite) -> (Vec<usize>, Vec<usize>) {
    let (samples, secret): (Vec<_>, Vec<_>) =
        (0..suite.tests.len()).partition(|&it| suite.tests[it].sample);
    match secret.is_empty() {
        true => (samples.clone(), samples),
        false => (samples, secret),
    }
}

/// The hidden tests that count for no subtask.
pub fn ungrouped(suite: &Suite, subtasks: &[Subtask]) -> Vec<usize> {
    let mut is_placed = Vec::from_iter(suite.tests.iter().map(|test| test.sample));
    for &test in subtasks.iter().flat_map(|it| &it.tests) {
        is_placed[test] = true;
    }
    (0..is_placed.len())
        .filter(|&test| !is_placed[test])
        .collect()
}

/// `cure` names the target that would do.
pub fn refusal(subtask: &Subtask, how: &str, cure: &str) -> Error {
    Error::usage(format!(
        "the group `{}` {how}, which this package cannot express; {cure}",
        subtask.name
    ))
}

pub const TESTS_ALONE: &str = "`--to tests` writes the tests alone";
