//! Scores as 2025-09 ICPC packages define them: `secret` holds tests, or one level of groups.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tally::{GroupScore, Outcome, Tally, at_most, rounded, verdict_of};
use crate::check::Score;
use crate::problem::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub tests: Range<usize>,
    /// If there are any, they hold all of `tests`.
    pub groups: Vec<Group>,
    pub aggregation: Aggregation,
    /// `None` is unbounded.
    pub max_score: Option<f64>,
    /// The tests of the groups in `require_pass`, and of those that they require in turn.
    pub requires: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

fn passes(tests: &Range<usize>, outcomes: &[Outcome]) -> bool {
    verdict_of(tests.clone(), outcomes) == Some(Verdict::Ac)
}

impl Group {
    pub(super) fn tally(&self, outcomes: &[Outcome]) -> Result<Tally, String> {
        let score = rounded(self.score(outcomes)?);
        let report = |group: &Group| {
            let score = if self.is_unlocked(outcomes) {
                rounded(group.score(outcomes)?)
            } else {
                0.0
            };
            let verdict = verdict_of(group.tests.clone(), outcomes);
            Ok(GroupScore {
                name: group.name.clone(),
                verdict,
                score,
                max_score: group.max_score.unwrap_or(score),
            })
        };
        let groups: Vec<GroupScore> = self
            .groups
            .iter()
            .map(report)
            .collect::<Result<_, String>>()?;
        let max_score = self.max_score.unwrap_or_else(|| {
            self.combine(groups.iter().map(|group| group.max_score))
                .max(score)
        });
        Ok(Tally {
            score,
            max_score,
            accepted: score > 0.0 || passes(&(0..self.tests.end), outcomes),
            groups,
        })
    }

    fn is_unlocked(&self, outcomes: &[Outcome]) -> bool {
        self.requires.iter().all(|tests| passes(tests, outcomes))
    }

    fn combine(&self, scores: impl Iterator<Item = f64>) -> f64 {
        if self.aggregation == Aggregation::Min {
            scores.reduce(f64::min).unwrap_or(0.0)
        } else {
            scores.sum()
        }
    }

    fn score(&self, outcomes: &[Outcome]) -> Result<f64, String> {
        if !self.is_unlocked(outcomes) {
            return Ok(0.0);
        }
        let scores: Vec<f64> = if self.groups.is_empty() {
            self.tests
                .clone()
                .map(|test| self.test_score(outcomes.get(test).copied().flatten()))
                .collect::<Result<_, _>>()?
        } else {
            self.groups
                .iter()
                .map(|group| group.score(outcomes))
                .collect::<Result<_, _>>()?
        };
        let score = match self.aggregation {
            Aggregation::PassFail => {
                let passed = passes(&self.tests, outcomes)
                    && self.groups.iter().all(|group| group.is_unlocked(outcomes));
                self.max_score.filter(|_| passed).unwrap_or(0.0)
            }
            _ => self.combine(scores.into_iter()),
        };
        at_most(self.max_score, score, &format!("the group {}", self.name))
    }

    fn test_score(&self, outcome: Outcome) -> Result<f64, String> {
        let Some((Verdict::Ac, awarded)) = outcome else {
            return Ok(0.0);
        };
        let name = &self.name;
        let sharers = if self.aggregation == Aggregation::Sum {
            self.tests.len()
        } else {
            1
        };
        match (awarded, self.max_score.map(|max| max / sharers as f64)) {
            (Some(_), _) if self.aggregation == Aggregation::PassFail => Err(format!(
                "the checker scored a test of {name}, which is a pass-fail group"
            )),
            (Some(Score::Points(points)), _) if points < 0.0 => Err(format!(
                "the checker gave a test of {name} the negative score {points}"
            )),
            (Some(Score::Points(points)), worth) => {
                at_most(worth, points, &format!("a test of {name}"))
            }
            (Some(Score::Share(share)), Some(worth)) => Ok(share * worth),
            (None, Some(worth)) => Ok(worth),
            (_, None) => Err(format!(
                "the checker wrote no score.txt for a test of {name}, which is unbounded"
            )),
        }
    }

    fn is_zeroed_by(&self, test: usize) -> bool {
        let by_a_group = || self.groups.iter().any(|group| group.is_zeroed_by(test));
        self.requires.iter().any(|tests| tests.contains(&test))
            || match self.aggregation {
                Aggregation::Sum => false,
                Aggregation::Min if !self.groups.is_empty() => by_a_group(),
                _ => self.tests.contains(&test),
            }
    }

    pub(super) fn overshadows(&self, earlier: usize, later: usize) -> bool {
        earlier.max(later) < self.tests.start
            || self.is_zeroed_by(earlier)
            || self
                .groups
                .iter()
                .any(|group| group.tests.contains(&later) && group.is_zeroed_by(earlier))
    }
}
