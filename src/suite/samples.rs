//! Compares the outputs that a spec gives with the reference's.

use super::made_from::made_from;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::check::Case;
use crate::error::{Error, Result};
use crate::parallel;
use crate::problem::Plan;

/// Each `output` in the spec that the reference does not agree with.
pub fn disagreements(tools: &ProblemTools, plan: &Plan) -> Result<Vec<String>> {
    let key = ("disagreements", made_from(tools, plan)?, tools.build_all()?);
    let find = || Ok((find_disagreements(tools, plan)?, Vec::new()));
    Ok(tools.request.remember(&key, find)?.0)
}

fn find_disagreements(tools: &ProblemTools, plan: &Plan) -> Result<Vec<String>> {
    let comparable = tools.problem.reference.is_some() && tools.problem.interactor.is_none();
    let found = parallel::map(&plan.pinned, |case| {
        let Some(given) = case.output.as_deref().filter(|_| comparable) else {
            return Ok(None);
        };
        let input = Blob::from(&case.input[..]);
        let compare = || {
            let answer = tools.answer_test(&case.name, &input)?;
            // A checker need not trust the answer, so it is asked about each of the two in turn.
            let given = Blob::from(given);
            let turns = if tools.problem.checker.takes_patterns() {
                1
            } else {
                2
            };
            for (answer, output) in [(&given, &answer), (&answer, &given)]
                .into_iter()
                .take(turns)
            {
                if let Some(message) = tools.check(&Case::new(&input, answer), output)?.complaint()
                {
                    return Ok(Some(format!(
                        "{}: the reference disagrees with `output`: {message}",
                        case.name
                    )));
                }
            }
            Ok(None)
        };
        compare().map_err(|error: Error| error.within(&case.name))
    })?;
    Ok(found.into_iter().flatten().collect())
}
