//! The table of what each solution earns in each group.

use super::style::headings;
use crate::judge::SubmissionResult;
use crate::problem::GroupScore;
use crate::report::phrase;
use crate::report::terminal::{DIM, painted, styled};
use crate::verify::ProblemChecks;

/// There are no rows if the problem has no groups.
pub fn scores_by_group(problem: &ProblemChecks) -> Vec<Vec<String>> {
    let judged = || {
        let checks = problem.checks.iter();
        checks.filter_map(|check| Some((&check.name, check.result.as_ref()?)))
    };
    let Some(groups) = judged()
        .map(|(_, result)| &result.groups)
        .find(|groups| !groups.is_empty())
    else {
        return Vec::new();
    };
    let names = groups.iter().map(|group| group.name.as_str());
    let heading = headings(["by group"].into_iter().chain(names).chain(["score"]));
    let rows = judged().map(|(name, result)| {
        let cells = (0..groups.len()).map(|index| cell(result.groups.get(index)));
        let row = [name.clone()].into_iter().chain(cells);
        row.chain([total(result)]).collect()
    });
    [heading].into_iter().chain(rows).collect()
}

fn cell(group: Option<&GroupScore>) -> String {
    let Some(group) = group else {
        return styled(DIM, "no score");
    };
    let score = phrase::score(group.score, group.max_score);
    match group.verdict {
        Some(verdict) => format!("{} {score}", painted(verdict)),
        None => styled(DIM, "not run"),
    }
}

fn total(result: &SubmissionResult) -> String {
    let grade = phrase::grade(result);
    let was_stopped =
        result.first_failure().is_some() && result.groups.iter().any(|it| it.verdict.is_none());
    if was_stopped && !grade.is_empty() {
        format!("at least {grade} (--full runs the rest)")
    } else {
        grade
    }
}
