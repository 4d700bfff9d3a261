//! Turns subtasks into the folders of a 2025-09 package, so that every solution scores the same.

use std::collections::BTreeSet;

use super::folder::{Folder, TESTS_ALONE, refusal, samples_and_secret, ungrouped};
use super::{names, yaml};
use crate::error::{Error, Result};
use crate::problem::{Aggregation, Scoring, Subtask, rounded};
use crate::suite::Suite;

impl Folder {
    fn unscored(path: &str, tests: Vec<usize>) -> Self {
        Self {
            path: format!("data/{path}"),
            tests,
            ..Self::default()
        }
    }

    fn scored(path: &str, tests: Vec<usize>, points: f64, aggregation: &str) -> Self {
        Self {
            settings: format!("max_score: {points}\nscore_aggregation: {aggregation}\n"),
            // Groups would inherit the arguments that go with scores from the folder above them.
            scores_tests: aggregation != PASS_FAIL && !tests.is_empty(),
            ..Self::unscored(path, tests)
        }
    }
}

const PASS_FAIL: &str = "pass-fail";

/// Samples earn nothing in a package, and a test lies in one folder. So each is copied to wherever it counts.
pub fn folders(suite: &Suite, notes: &mut Vec<String>) -> Result<Vec<Folder>> {
    let all = Vec::from_iter(0..suite.tests.len());
    let (samples, secret) = samples_and_secret(suite);
    let mut folders = match &suite.scoring {
        Scoring::PassFail => vec![Folder::unscored("secret", secret)],
        Scoring::PerTest => vec![Folder::scored("secret", all, 100.0, "sum")],
        Scoring::Subtasks(subtasks) => of_subtasks(subtasks, suite, notes)?,
        Scoring::Legacy(_) | Scoring::Modern(_) => unreachable!("a package is not exported"),
    };
    if !samples.is_empty() {
        folders.push(Folder::unscored("sample", samples));
    }
    Ok(folders)
}

fn of_subtasks(
    subtasks: &[Subtask],
    suite: &Suite,
    notes: &mut Vec<String>,
) -> Result<Vec<Folder>> {
    if subtasks.iter().any(|it| it.points.fract() != 0.0) {
        notes.push("whole points, which the format asks for: a judge may refuse these".into());
    }
    let total = rounded(subtasks.iter().map(|it| it.points).sum());
    let mut folders = vec![Folder::scored("secret", Vec::new(), total, "sum")];
    let most_folders = subtasks.len() + subtasks.iter().filter(|it| !is_pass_fail(it)).count() + 1;
    let mut add = |name: &str, folder: Folder| {
        let path = format!(
            "secret/{}",
            names::numbered(folders.len() - 1, most_folders, name)
        );
        folders.push(Folder {
            path: format!("data/{path}"),
            ..folder
        });
        path
    };
    // For each subtask, the folders that pass if it and all that it depends on do.
    let mut gates: Vec<Option<BTreeSet<String>>> = vec![None; subtasks.len()];
    // A group can only require an earlier one.
    while let Some(index) = (0..subtasks.len()).find(|&index| {
        let is_placed = |other: &usize| gates.get(*other).is_some_and(Option::is_some);
        !is_placed(&index) && subtasks[index].depends.iter().all(is_placed)
    }) {
        let subtask = &subtasks[index];
        let required = subtask.depends.iter().flat_map(|&other| &gates[other]);
        let mut required: BTreeSet<String> = required.flatten().cloned().collect();
        let with = |points, aggregation| Folder {
            subtask: Some(subtask.name.clone()),
            ..Folder::scored("", subtask.tests.clone(), points, aggregation)
        };
        let mut folder = with(subtask.points, aggregation(subtask)?);
        if !required.is_empty() {
            let list = yaml::value(Vec::from_iter(required.iter().cloned()));
            folder.settings += &format!("require_pass: {list}\n");
        }
        let mut gate = add(&subtask.name, folder);
        // Only a pass-fail group can be required, so one without points stands in.
        if !is_pass_fail(subtask) && subtasks.iter().any(|it| it.depends.contains(&index)) {
            gate = add(&format!("{}-passed", subtask.name), with(0.0, PASS_FAIL));
        }
        required.insert(gate);
        gates[index] = Some(required);
    }
    if gates.contains(&None) {
        return Err(Error::usage(
            "its groups depend on each other in a circle, which a package cannot express",
        ));
    }
    let others = ungrouped(suite, subtasks);
    if !others.is_empty() {
        add("ungrouped", Folder::scored("", others, 0.0, PASS_FAIL));
    }
    Ok(folders)
}

fn is_pass_fail(subtask: &Subtask) -> bool {
    subtask.aggregation == Aggregation::AllOrNothing
}

fn aggregation(subtask: &Subtask) -> Result<&'static str> {
    let legacy = "use `--to icpc-legacy`";
    match &subtask.aggregation {
        _ if subtask.tests.is_empty() => Err(refusal(subtask, "has no tests", TESTS_ALONE)),
        Aggregation::AllOrNothing => Ok(PASS_FAIL),
        Aggregation::Min => Ok("min"),
        Aggregation::Mean => Ok("sum"),
        Aggregation::Weighted(weights) if weights.iter().all(|it| *it == weights[0]) => Ok("sum"),
        Aggregation::Weighted(_) => Err(refusal(subtask, "gives its tests unequal points", legacy)),
        Aggregation::Max => Err(refusal(subtask, "earns what its best test does", legacy)),
        Aggregation::Product => Err(refusal(
            subtask,
            "multiplies the shares of its tests",
            TESTS_ALONE,
        )),
    }
}
