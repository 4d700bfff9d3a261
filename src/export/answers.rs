//! The answers that leave with the tests.

use crate::blob::Blob;
use crate::problem::{Test, Tests};
use crate::suite::ProblemTools;

/// A sample's answer is the one that the statement shows, which the reference need only agree with.
pub fn shown_answer(tools: &ProblemTools, test: &Test) -> Blob {
    let is_compared = tools.problem.interactor.is_none() || tools.checks_record();
    let stated = match &tools.problem.tests {
        Tests::Planned(plan) if test.sample && is_compared => {
            let sample = plan.pinned.iter().find(|case| case.name == test.name);
            sample.and_then(|sample| sample.output.clone())
        }
        _ => None,
    };
    stated.map_or_else(|| test.answer.clone(), Blob::from)
}
