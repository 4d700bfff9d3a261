//! Joins the shards of `verify`, check by check.

use super::parts::{Part, agree, best, by_item, known, unclaimed};
use crate::error::Result;
use crate::verify::{ProblemChecks, Status, Verification};

pub fn join(shards: Vec<Part<Verification>>) -> Result<Verification> {
    agree(&shards, "the problems", |it| {
        Some(it.problems.iter().map(|it| &it.problem).collect::<Vec<_>>())
    })?;
    let incomplete = shards.iter().any(|shard| shard.body.incomplete);
    let file = shards.first().map_or("", |shard| shard.file);
    let problems = by_item(shards, |verification| verification.problems)
        .map(problem)
        .collect::<Result<_>>()?;
    let joined = Verification {
        incomplete,
        shard: None,
        problems,
    };
    if !incomplete && let Some(check) = joined.checks().find(|check| check.is_elsewhere()) {
        return Err(unclaimed(file, &check.name));
    }
    Ok(joined.with_time_ranges())
}

fn problem(versions: Vec<Part<ProblemChecks>>) -> Result<ProblemChecks> {
    let field = |of: fn(&ProblemChecks) -> &str| {
        versions
            .iter()
            .find_map(|it| known(of(&it.body)))
            .unwrap_or_default()
            .to_owned()
    };
    let (problem, title, suite_hash) = (
        field(|it| &it.problem),
        field(|it| &it.title),
        field(|it| &it.suite_hash),
    );
    agree(&versions, &format!("the tests of {problem}"), |it| {
        known(&it.suite_hash)
    })?;
    agree(&versions, &format!("the checks of {problem}"), |it| {
        Some(
            it.checks
                .iter()
                .map(|check| &check.name)
                .collect::<Vec<_>>(),
        )
    })?;
    agree(&versions, "the limits", |it| it.limits)?;
    let limits = versions.iter().find_map(|it| it.body.limits);
    let partial = versions.iter().any(|it| it.body.partial);
    let lacks = versions.first().map(|it| it.body.lacks.clone());
    let mut checks = Vec::new();
    for versions in by_item(versions, |problem| problem.checks) {
        let name = versions.first().map_or("", |it| &it.body.name);
        agree(&versions, &format!("the contents of {name}"), |it| {
            known(&it.result.as_ref()?.submission_hash)
        })?;
        agree(&versions, "the limits", |it| {
            it.result.as_ref().map(|result| result.limits)
        })?;
        checks.extend(best(versions, |it| {
            (
                it.status.exit(),
                it.status != Status::Skipped,
                !it.is_elsewhere(),
            )
        }));
    }
    Ok(ProblemChecks {
        problem,
        title,
        suite_hash,
        limits,
        checks,
        lacks: lacks.unwrap_or_default(),
        partial,
        time_limit: None,
    })
}
