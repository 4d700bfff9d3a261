//! Groups of tests that each earn points, and that may share tests or depend on each other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::tally::{GroupScore, Outcome, rounded, verdict_of};
use crate::check::Score;
use crate::problem::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Vec<usize>,
    #[serde(default, skip_serializing_if = "Aggregation::is_all_or_nothing")]
    pub aggregation: Aggregation,
    /// It earns nothing unless all tests of these subtasks, and of those that they depend on, are accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<usize>,
    /// Among those tests, one that the checker has given a share counts as accepted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial_passes: bool,
}

/// How the shares that tests earn, each from 0 to 1, make the share that their subtask earns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    /// A partly right output earns nothing.
    #[default]
    AllOrNothing,
    Min,
    Max,
    Product,
    /// The tests all weigh the same.
    Mean,
    /// There is one weight for each test.
    Weighted(Vec<f64>),
}

impl Aggregation {
    pub(super) fn adds_up_tests(&self) -> bool {
        matches!(self, Self::Mean | Self::Weighted(_))
    }

    fn is_all_or_nothing(&self) -> bool {
        *self == Self::AllOrNothing
    }
}

impl Subtask {
    /// An all-or-nothing subtask that depends on no other.
    pub fn new(name: String, points: f64, tests: Vec<usize>) -> Self {
        Self {
            name,
            points,
            tests,
            aggregation: Aggregation::default(),
            depends: Vec::new(),
            partial_passes: false,
        }
    }

    /// A subtask in which each test earns its own points.
    pub fn summed(name: String, tests: Vec<usize>, points: Vec<f64>) -> Self {
        let total = rounded(points.iter().sum());
        Self {
            aggregation: Aggregation::Weighted(points),
            ..Self::new(name, total, tests)
        }
    }

    /// The tests of all subtasks that this one depends on, directly or not.
    pub fn required_tests(&self, all: &[Self]) -> BTreeSet<usize> {
        let (mut tests, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = self.depends.clone();
        while let Some(index) = pending.pop() {
            if let Some(other) = all.get(index).filter(|_| seen.insert(index)) {
                tests.extend(&other.tests);
                pending.extend(&other.depends);
            }
        }
        tests
    }

    pub(super) fn score(&self, all: &[Self], outcomes: &[Outcome]) -> GroupScore {
        let mut required = self.required_tests(all);
        required.retain(|&test| {
            let is_partial = matches!(outcomes.get(test), Some(Some((Verdict::Wa, Some(_)))));
            !(self.partial_passes && is_partial)
        });
        let required = verdict_of(required, outcomes);
        let own = verdict_of(self.tests.iter().copied(), outcomes);
        let (verdict, share) = match required {
            Some(Verdict::Ac) => (own, self.share(outcomes)),
            Some(_) => (required, 0.0),
            // A failure of its own settles it, however the required tests would have ended.
            None => (own.filter(|verdict| *verdict != Verdict::Ac), 0.0),
        };
        let score = if share == 1.0 {
            self.points
        } else {
            rounded(self.points * share)
        };
        GroupScore {
            name: self.name.clone(),
            verdict,
            score,
            max_score: self.points,
        }
    }

    fn share(&self, outcomes: &[Outcome]) -> f64 {
        let shares = self
            .tests
            .iter()
            .map(|&test| match outcomes.get(test).copied().flatten() {
                Some((Verdict::Ac | Verdict::Wa, Some(Score::Share(share)))) => share,
                Some((Verdict::Ac, _)) => 1.0,
                _ => 0.0,
            });
        match &self.aggregation {
            Aggregation::AllOrNothing => {
                f64::from(verdict_of(self.tests.iter().copied(), outcomes) == Some(Verdict::Ac))
            }
            Aggregation::Min => shares.fold(1.0, f64::min),
            Aggregation::Max => shares.fold(0.0, f64::max),
            Aggregation::Product => shares.product(),
            Aggregation::Mean => shares.sum::<f64>() / self.tests.len().max(1) as f64,
            Aggregation::Weighted(weights) => {
                let earned: f64 = shares
                    .zip(weights)
                    .map(|(share, weight)| share * weight)
                    .sum();
                let total: f64 = weights.iter().sum();
                if total > 0.0 { earned / total } else { 0.0 }
            }
        }
    }

    /// Whether test `later` cannot change this subtask's score once test `earlier` has failed.
    pub(super) fn overshadows(&self, all: &[Self], earlier: usize, later: usize) -> bool {
        let required = self.required_tests(all);
        let is_lost = required.contains(&earlier)
            || (self.aggregation.is_all_or_nothing() && self.tests.contains(&earlier));
        is_lost || !(self.tests.contains(&later) || required.contains(&later))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Scoring;

    const RIGHT: Outcome = Some((Verdict::Ac, None));
    const HALF: Outcome = Some((Verdict::Wa, Some(Score::Share(0.5))));
    const WRONG: Outcome = Some((Verdict::Wa, None));

    #[test]
    fn each_aggregation_counts_partly_right_outputs_in_its_own_way() {
        for (aggregation, score) in [
            (Aggregation::AllOrNothing, 0.0),
            (Aggregation::Min, 30.0),
            (Aggregation::Max, 60.0),
            (Aggregation::Product, 15.0),
            (Aggregation::Mean, 40.0),
            (Aggregation::Weighted(vec![4.0, 1.0, 1.0]), 50.0),
        ] {
            let subtask = Subtask {
                aggregation,
                ..Subtask::new("a".into(), 60.0, vec![0, 1, 2])
            };
            assert_eq!(
                subtask.score(&[], &[RIGHT, HALF, HALF]).score,
                score,
                "{subtask:?}"
            );
            assert_eq!(subtask.score(&[], &[RIGHT; 3]).score, 60.0);
            assert_eq!(subtask.score(&[], &[]).score, 0.0);
        }
    }

    #[test]
    fn a_failure_costs_every_subtask_that_depends_on_it() {
        let after = |test, depends| Subtask {
            depends,
            ..Subtask::new("a".into(), 10.0, vec![test])
        };
        let chain = vec![
            after(0, vec![]),
            after(1, vec![0]),
            after(2, vec![1]),
            after(3, vec![]),
        ];
        let scoring = Scoring::Subtasks(chain);
        assert_eq!(
            scoring.tally(&[WRONG, RIGHT, RIGHT, RIGHT]).unwrap().score,
            10.0
        );
        assert!(scoring.overshadows(0, 2) && !scoring.overshadows(0, 3));
        let summed = Scoring::Subtasks(vec![Subtask::summed(
            "a".into(),
            vec![0, 1],
            vec![1.0, 2.0],
        )]);
        assert!(!summed.overshadows(0, 1));
    }

    #[test]
    fn a_plain_subtask_keeps_its_json() {
        let json = r#"{"name":"a","points":5.0,"tests":[0]}"#;
        let subtask = Subtask::new("a".into(), 5.0, vec![0]);
        assert_eq!(serde_json::to_string(&subtask).unwrap(), json);
        assert_eq!(serde_json::from_str::<Subtask>(json).unwrap(), subtask);
    }
}
