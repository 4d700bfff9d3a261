//! The `[input]` table and the groups, as a C++ program.

use crate::input::{ValidatorProtocol, cpp_validator};
use crate::problem::{Group, Problem, Tests};

pub fn groups(problem: &Problem) -> &[Group] {
    match &problem.tests {
        Tests::Planned(plan) => &plan.groups,
        Tests::Given { .. } => &[],
    }
}

/// A problem without a layout has none.
pub fn source(problem: &Problem, protocol: ValidatorProtocol) -> Option<String> {
    let format = problem.format.as_ref()?;
    let groups = groups(problem).iter();
    let groups = groups.map(|group| (&*group.name, group.format.as_ref().unwrap_or(format)));
    Some(cpp_validator(format, &Vec::from_iter(groups), protocol))
}
