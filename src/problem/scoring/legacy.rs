//! The default grader of legacy ICPC packages, where every folder turns its members' results into one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tally::{GroupScore, Outcome, Tally, at_most, rounded, verdict_of};
use crate::check::Score;
use crate::problem::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// All tests beneath it. Those in none of `groups` are its own.
    pub tests: Range<usize>,
    pub groups: Vec<Group>,
    pub grader: Grader,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Grader {
    /// `on_reject: continue`.
    pub carries_on: bool,
    pub accept_score: f64,
    pub reject_score: f64,
    /// The upper end of `range`, if it is finite.
    pub ceiling: Option<f64>,
    /// Whether the checker's `score.txt` replaces `accept_score`.
    pub checker_scores: bool,
    pub mode: Mode,
    pub always_accept: bool,
    pub accept_if_any_accepted: bool,
    /// Only the last member counts. For the root alone.
    pub ignore_sample: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Sum,
    Avg,
    Min,
    Max,
}

#[derive(Clone, Copy)]
enum Member<'a> {
    Test(usize),
    Group(&'a Group),
}

#[derive(Clone, Copy)]
struct Grade {
    accepted: bool,
    score: f64,
}

impl Grader {
    fn counted<'a, T>(&self, results: &'a [T]) -> &'a [T] {
        if self.ignore_sample {
            &results[results.len().saturating_sub(1)..]
        } else {
            results
        }
    }

    fn combine(&self, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
        let count = scores.len().max(1) as f64;
        match self.mode {
            Mode::Sum => scores.sum(),
            Mode::Avg => scores.sum::<f64>() / count,
            Mode::Min => scores.reduce(f64::min).unwrap_or(0.0),
            Mode::Max => scores.reduce(f64::max).unwrap_or(0.0),
        }
    }

    fn grade_test(&self, outcome: Outcome) -> Grade {
        match outcome {
            Some((Verdict::Ac, Some(Score::Points(score)))) if self.checker_scores => Grade {
                accepted: true,
                score,
            },
            Some((Verdict::Ac, Some(Score::Share(share)))) if self.checker_scores => Grade {
                accepted: true,
                score: share * self.accept_score,
            },
            Some((Verdict::Ac, _)) => Grade {
                accepted: true,
                score: self.accept_score,
            },
            _ => Grade {
                accepted: false,
                score: self.reject_score,
            },
        }
    }
}

impl Group {
    pub(super) fn tally(&self, outcomes: &[Outcome]) -> Result<Tally, String> {
        let mut reached = Vec::new();
        // `always_accept` must not reward a submission that does not compile.
        let Grade { accepted, score } = if outcomes.is_empty() {
            Grade {
                accepted: false,
                score: 0.0,
            }
        } else {
            self.grade(outcomes, &mut reached)?
        };
        let subtasks = self
            .groups
            .iter()
            .filter(|group| group.name == "secret")
            .flat_map(|secret| &secret.groups);
        let report = |group: &Group| {
            let score = reached
                .iter()
                .find(|(name, _)| *name == group.name)
                .map_or(0.0, |(_, score)| *score);
            let verdict = verdict_of(group.tests.clone(), outcomes);
            GroupScore {
                name: group.name.clone(),
                verdict,
                score: rounded(score),
                max_score: group.max_score(score),
            }
        };
        Ok(Tally {
            score: rounded(score),
            max_score: self.max_score(score),
            accepted,
            groups: subtasks.map(report).collect(),
        })
    }

    /// Whether there is a best score to compare with.
    pub fn is_bounded(&self) -> bool {
        self.best(true).is_finite()
    }

    fn max_score(&self, score: f64) -> f64 {
        let best = self.best(true);
        rounded(
            if best.is_finite() {
                best
            } else {
                self.best(false)
            }
            .max(score),
        )
    }

    /// The score if all is accepted: with the most that a checker may award, or with `accept_score`.
    fn best(&self, awarded: bool) -> f64 {
        let open = awarded && self.grader.checker_scores;
        let best = |member| match member {
            Member::Test(_) if open => f64::INFINITY,
            Member::Test(_) => self.grader.accept_score,
            Member::Group(group) => group.best(awarded),
        };
        let scores: Vec<f64> = self.members().map(best).collect();
        let best = self
            .grader
            .combine(self.grader.counted(&scores).iter().copied());
        self.grader
            .ceiling
            .filter(|_| open)
            .map_or(best, |ceiling| best.min(ceiling))
    }

    fn members(&self) -> impl Iterator<Item = Member<'_>> {
        self.tests
            .clone()
            .filter_map(|test| match self.group_of(test) {
                Some(group) => (group.tests.start == test).then_some(Member::Group(group)),
                None => Some(Member::Test(test)),
            })
    }

    fn group_of(&self, test: usize) -> Option<&Group> {
        let next = self.groups.partition_point(|group| group.tests.end <= test);
        self.groups
            .get(next)
            .filter(|group| group.tests.contains(&test))
    }

    fn grade<'a>(
        &'a self,
        outcomes: &[Outcome],
        reached: &mut Vec<(&'a str, f64)>,
    ) -> Result<Grade, String> {
        let grader = &self.grader;
        let mut grades = Vec::new();
        for member in self.members() {
            let grade = match member {
                Member::Test(test) => grader.grade_test(outcomes.get(test).copied().flatten()),
                Member::Group(group) => group.grade(outcomes, reached)?,
            };
            grades.push(grade);
            if !grade.accepted && !grader.carries_on {
                break;
            }
        }
        let grades = grader.counted(&grades);
        let accepted = grader.always_accept
            || grades.iter().all(|grade| grade.accepted)
            || (grader.accept_if_any_accepted && grades.iter().any(|grade| grade.accepted));
        let score = if accepted {
            grader.combine(grades.iter().map(|grade| grade.score))
        } else {
            0.0
        };
        let ceiling = grader.ceiling.filter(|_| accepted && grader.checker_scores);
        let score = at_most(ceiling, score, &format!("the group {}", self.name))?;
        reached.push((&self.name, score));
        Ok(Grade { accepted, score })
    }

    /// Whether failing `test` is sure to reject the member that holds it.
    fn loses_member(&self, test: usize) -> bool {
        self.group_of(test)
            .is_none_or(|group| group.is_rejected_by(test))
    }

    fn is_rejected_by(&self, test: usize) -> bool {
        let grader = &self.grader;
        let ignored = grader.ignore_sample
            && self
                .groups
                .last()
                .is_some_and(|last| test < last.tests.start);
        !grader.always_accept
            && !grader.accept_if_any_accepted
            && !ignored
            && self.loses_member(test)
    }

    pub(super) fn overshadows(&self, earlier: usize, later: usize) -> bool {
        self.is_rejected_by(earlier)
            || match self
                .group_of(earlier)
                .filter(|group| group.tests.contains(&later))
            {
                Some(shared) => shared.overshadows(earlier, later),
                None => !self.grader.carries_on && earlier <= later && self.loses_member(earlier),
            }
    }
}
