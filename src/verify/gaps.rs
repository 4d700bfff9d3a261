//! What a problem still lacks before a contest. None of it is a fault, and nothing is run to find it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::problem::statement::{self, Statement};
use crate::problem::{Labelled, Reference, Storage, Tests};
use crate::suite::{self, ProblemTools};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Statement,
    Sample,
    Dialogue,
    InputRules,
    Reference,
    SecondSolution,
    WrongSolution,
    TestData,
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Statement => "a statement",
            Self::Sample => "a sample",
            Self::Dialogue => "a sample's dialogue",
            Self::InputRules => "rules for the input",
            Self::Reference => "a reference",
            Self::SecondSolution => "a second right solution",
            Self::WrongSolution => "a wrong solution",
            Self::TestData => "current test data",
        })
    }
}

pub fn gaps(tools: &ProblemTools) -> Vec<Gap> {
    let problem = tools.problem;
    let statement = Statement::read(problem, tools.encoding()).ok();
    let has_statement = statement.as_ref().is_some_and(Statement::is_finished)
        || statement::pdf(&problem.folder).is_ok_and(|pdf| pdf.is_some());
    let has_dialogue = || {
        statement
            .as_ref()
            .is_some_and(Statement::shows_an_interaction)
    };
    let has_rules =
        problem.format.is_some() || !problem.validators.is_empty() || problem.has_unrun_validators;
    let is_reference = |it: &Labelled| matches!(&problem.reference, Some(Reference::Program(path)) if *path == it.path);
    let (right, wrong): (Vec<_>, Vec<_>) = (problem.submissions.iter())
        .filter(|it| !is_reference(it))
        .partition(|it| it.is_right());
    let solutions = right.len() + usize::from(problem.reference.is_some());
    let (has_sample, has_reference, has_data) = match &problem.tests {
        Tests::Planned(plan) => (
            plan.pinned.iter().any(|case| case.sample),
            problem.reference.is_some(),
            matches!(problem.storage, Storage::Embedded { .. })
                || suite::has_current_data(tools, plan),
        ),
        Tests::Given { tests, .. } => (tests.iter().any(|test| test.sample), solutions > 0, true),
    };
    let is_interactive = problem.interactor.is_some();
    let parts = [
        (Gap::Statement, has_statement),
        (Gap::Sample, is_interactive || has_sample),
        (Gap::Dialogue, !is_interactive || has_dialogue()),
        (Gap::InputRules, has_rules),
        (Gap::Reference, has_reference),
        (Gap::SecondSolution, solutions != 1),
        (Gap::WrongSolution, !wrong.is_empty()),
        (Gap::TestData, has_data),
    ];
    let missing = parts.into_iter().filter(|(_, is_there)| !is_there);
    missing.map(|(gap, _)| gap).collect()
}
