//! How tests add up to a score.

pub mod legacy;
pub mod modern;
mod subtasks;

use serde::{Deserialize, Serialize, Serializer};

pub use self::subtasks::{Aggregation, Subtask};
use super::verdict::Verdict;
use crate::check::Score;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// 100 if every test is accepted, else 0.
    PassFail,
    /// Groups whose scores are added up.
    Subtasks(Vec<Subtask>),
    /// The default grader of a legacy ICPC package, from its `data` folder down.
    Legacy(legacy::Group),
    /// The `secret` group of a 2025-09 package. The tests before it are samples.
    Modern(modern::Group),
}

/// A test's verdict and what the checker awarded; `None` if it was not run.
pub type Outcome = Option<(Verdict, Option<Score>)>;

#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub score: f64,
    pub max_score: f64,
    /// Whether the problem's own grading accepts, which it may do in spite of failed tests.
    pub accepted: bool,
    pub groups: Vec<GroupScore>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    /// That of its first test that was not accepted.
    pub verdict: Option<Verdict>,
    #[serde(serialize_with = "whole_if_possible")]
    pub score: f64,
    #[serde(serialize_with = "whole_if_possible")]
    pub max_score: f64,
}

/// Writes `100`, not `100.0`.
pub fn whole_if_possible<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

/// The verdict of the first of `tests` that was not accepted. Tests beyond `outcomes` were not run.
fn verdict_of(tests: impl IntoIterator<Item = usize>, outcomes: &[Outcome]) -> Option<Verdict> {
    let mut verdicts = tests.into_iter().map(|test| {
        outcomes
            .get(test)
            .copied()
            .flatten()
            .map(|(verdict, _)| verdict)
    });
    verdicts
        .find(|verdict| *verdict != Some(Verdict::Ac))
        .unwrap_or(Some(Verdict::Ac))
}

/// Drops the error that adding up fractions leaves, so that three thirds of 100 are full marks.
fn rounded(score: f64) -> f64 {
    if score.abs() < 1e6 {
        (score * 1e8).round() / 1e8 + 0.0
    } else {
        score
    }
}

/// Refuses a score that a checker cannot have meant.
fn at_most(max: Option<f64>, score: f64, scorer: &str) -> Result<f64, String> {
    match max {
        _ if !score.is_finite() => Err(format!("{scorer} has a score too large to add up")),
        // Checkers print few decimals, which may round a full score up.
        Some(max) if score > max + 1e-6 * max.abs().max(1.0) => Err(format!(
            "{scorer} scored {score}, over its maximum of {max}"
        )),
        _ => Ok(max.map_or(score, |max| score.min(max))),
    }
}

impl Scoring {
    /// `outcomes` is empty for a submission that never ran. An error is the judge's fault.
    pub fn tally(&self, outcomes: &[Outcome]) -> Result<Tally, String> {
        let accepted = verdict_of(0..outcomes.len().max(1), outcomes) == Some(Verdict::Ac);
        Ok(match self {
            Self::PassFail => Tally {
                score: if accepted { 100.0 } else { 0.0 },
                max_score: 100.0,
                accepted,
                groups: Vec::new(),
            },
            Self::Subtasks(subtasks) => {
                let groups: Vec<GroupScore> = subtasks
                    .iter()
                    .map(|it| it.score(subtasks, outcomes))
                    .collect();
                let total = |part: fn(&GroupScore) -> f64| rounded(groups.iter().map(part).sum());
                Tally {
                    score: total(|group| group.score),
                    max_score: total(|group| group.max_score),
                    accepted,
                    groups,
                }
            }
            Self::Legacy(data) => data.tally(outcomes)?,
            Self::Modern(secret) => secret.tally(outcomes)?,
        })
    }

    /// Whether a failure of test `earlier` costs all that a failure of test `later` could.
    pub fn overshadows(&self, earlier: usize, later: usize) -> bool {
        match self {
            Self::PassFail => true,
            Self::Subtasks(subtasks) => subtasks
                .iter()
                .all(|it| it.overshadows(subtasks, earlier, later)),
            Self::Legacy(data) => data.overshadows(earlier, later),
            Self::Modern(secret) => secret.overshadows(earlier, later),
        }
    }
}

#[cfg(test)]
mod tests;
