//! How tests add up to a score.

mod credit;
pub mod legacy;
pub mod modern;
mod subtasks;
mod tally;

use serde::{Deserialize, Serialize};

pub use self::credit::Credit;
pub use self::subtasks::{Aggregation, Subtask};
use self::tally::verdict_of;
pub use self::tally::{GroupScore, Outcome, Tally, rounded, whole_if_possible, whole_or_null};
use super::verdict::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// 100 if every test is accepted, else 0.
    PassFail,
    /// Each test earns an equal share of 100.
    PerTest,
    /// Groups whose scores are added up.
    Subtasks(Vec<Subtask>),
    /// The default grader of a legacy ICPC package, from its `data` folder down.
    Legacy(legacy::Group),
    /// The `secret` group of a 2025-09 package. The tests before it are samples.
    Modern(modern::Group),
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
            Self::PerTest => {
                let all =
                    Credit::Tests.subtask(String::new(), 100.0, (0..outcomes.len()).collect());
                Tally {
                    score: all.score(&[], outcomes).score,
                    max_score: all.points,
                    accepted,
                    groups: Vec::new(),
                }
            }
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

    /// The same groups, points and dependencies, with each passed test earning its share. Where the
    /// groups' points do not add up to the whole, the tests share 100.
    pub fn crediting_each_test(&self) -> Self {
        let subtasks = match self {
            Self::PassFail | Self::PerTest => None,
            Self::Subtasks(subtasks) => Some(subtasks.iter().map(credit::shared_out).collect()),
            Self::Legacy(data) => credit::legacy_subtasks(data),
            Self::Modern(secret) => credit::modern_subtasks(secret),
        };
        subtasks.map_or(Self::PerTest, Self::Subtasks)
    }

    /// Whether some tests earn points one by one.
    pub fn credits_single_tests(&self) -> bool {
        match self {
            Self::PerTest => true,
            Self::Subtasks(subtasks) => subtasks.iter().any(|it| it.aggregation.adds_up_tests()),
            Self::PassFail | Self::Legacy(_) | Self::Modern(_) => false,
        }
    }

    /// Whether a failure of test `earlier` costs all that a failure of test `later` could.
    pub fn overshadows(&self, earlier: usize, later: usize) -> bool {
        match self {
            Self::PassFail => true,
            Self::PerTest => false,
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
