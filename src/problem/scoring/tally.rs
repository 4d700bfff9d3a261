//! The values and the arithmetic that every kind of scoring shares.

use serde::{Deserialize, Serialize, Serializer};

use crate::check::Score;
use crate::problem::Verdict;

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
pub fn verdict_of(tests: impl IntoIterator<Item = usize>, outcomes: &[Outcome]) -> Option<Verdict> {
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
pub fn rounded(score: f64) -> f64 {
    if score.abs() < 1e6 {
        (score * 1e8).round() / 1e8 + 0.0
    } else {
        score
    }
}

/// Refuses a score that a checker cannot have meant.
pub fn at_most(max: Option<f64>, score: f64, scorer: &str) -> Result<f64, String> {
    match max {
        _ if !score.is_finite() => Err(format!("{scorer} has a score too large to add up")),
        // Checkers print few decimals, which may round a full score up.
        Some(max) if score > max + 1e-6 * max.abs().max(1.0) => Err(format!(
            "{scorer} scored {score}, over its maximum of {max}"
        )),
        _ => Ok(max.map_or(score, |max| score.min(max))),
    }
}

pub fn whole_or_null<S: serde::Serializer>(
    score: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match score {
        Some(score) => whole_if_possible(score, serializer),
        None => serializer.serialize_none(),
    }
}
