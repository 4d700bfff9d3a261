//! The choice between all or nothing and a share for each test.

use schemars::JsonSchema;
use serde::Deserialize;

use super::subtasks::{Aggregation, Subtask};
use super::tally::rounded;
use super::{legacy, modern};

/// How points are earned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// Only if every test is accepted.
    #[default]
    #[value(skip)]
    All,
    /// Each passed test earns its share.
    Tests,
}

impl Credit {
    pub fn subtask(self, name: String, points: f64, tests: Vec<usize>) -> Subtask {
        Subtask {
            aggregation: match self {
                Self::All => Aggregation::AllOrNothing,
                Self::Tests => Aggregation::Mean,
            },
            ..Subtask::new(name, points, tests)
        }
    }
}

/// Tests that have points of their own keep them.
pub fn shared_out(subtask: &Subtask) -> Subtask {
    let mut subtask = subtask.clone();
    if !subtask.aggregation.adds_up_tests() {
        subtask.aggregation = Aggregation::Mean;
    }
    subtask
}

/// The groups under `secret`, each shared out among its tests, if their points make up the whole.
pub fn legacy_subtasks(data: &legacy::Group) -> Option<Vec<Subtask>> {
    let secret = data.groups.iter().find(|group| group.name == "secret")?;
    let unrun = data.tally(&[]).ok()?;
    let subtasks = secret.groups.iter().zip(unrun.groups).map(|(group, it)| {
        Credit::Tests.subtask(it.name, it.max_score, group.tests.clone().collect())
    });
    making_up(unrun.max_score, subtasks.collect())
}

/// As [`legacy_subtasks`], with `require_pass` kept.
pub fn modern_subtasks(secret: &modern::Group) -> Option<Vec<Subtask>> {
    let groups = match &secret.groups[..] {
        [] => std::slice::from_ref(secret),
        groups => groups,
    };
    let mut subtasks = Vec::new();
    for group in groups {
        let tests = group.tests.clone().collect();
        subtasks.push(Credit::Tests.subtask(group.name.clone(), group.max_score?, tests));
    }
    let requires = |group: &modern::Group, test: &usize| {
        let mut required = secret.requires.iter().chain(&group.requires);
        required.any(|tests| tests.contains(test))
    };
    if secret.tests.start > 0 && groups.iter().any(|group| requires(group, &0)) {
        let samples = (0..secret.tests.start).collect();
        subtasks.push(Subtask::new("sample".into(), 0.0, samples));
    }
    for (index, group) in groups.iter().enumerate() {
        subtasks[index].depends = (0..subtasks.len())
            .filter(|&other| subtasks[other].tests.iter().any(|it| requires(group, it)))
            .collect();
    }
    making_up(secret.max_score?, subtasks)
}

fn making_up(whole: f64, subtasks: Vec<Subtask>) -> Option<Vec<Subtask>> {
    let total = rounded(subtasks.iter().map(|it| it.points).sum());
    (total > 0.0 && total == whole).then_some(subtasks)
}
