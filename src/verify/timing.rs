//! Finds the times between which one submission's label holds, by judging its measured runs again under
//! other limits. Nothing is run here.

use serde::{Deserialize, Serialize};

use crate::judge::{SubmissionResult, TestResult};
use crate::problem::{Scoring, Verdict};

/// The times are the submission's own, so they are to be compared with a limit and its allowance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The label fails if the submission gets less time than this.
    pub needs: Option<Measured>,
    /// The label fails if the submission gets this much time.
    pub exceeds: Option<Measured>,
    /// The allowance: it gets the limit times `factor`, plus `extra_ms`.
    pub factor: f64,
    pub extra_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measured {
    pub ms: u64,
    /// A run was stopped, so the true time may be longer.
    pub cut_off: bool,
    /// Tests that were not run may take longer.
    pub tests_left: bool,
}

impl Timing {
    /// The time that the submission gets under a limit.
    pub fn allowed(&self, limit_ms: u64) -> f64 {
        limit_ms as f64 * self.factor + self.extra_ms as f64
    }

    /// The least limit under which the submission gets this time.
    pub fn limit_for(&self, time: Measured) -> u64 {
        (time.ms.saturating_sub(self.extra_ms) as f64 / self.factor).ceil() as u64
    }

    /// Returns `None` if no limit makes the label hold, since it fails for another reason.
    pub(super) fn of(
        result: &SubmissionResult,
        scoring: &Scoring,
        (factor, extra_ms): (f64, u64),
        label_holds: impl Fn(&SubmissionResult) -> bool,
    ) -> Option<Self> {
        if result.tests.is_empty()
            || result
                .tests
                .iter()
                .any(|it| it.verdict == Some(Verdict::Je))
        {
            return None;
        }
        let limit = result.limits.time_ms;
        let holds = |time: &u64| label_holds(&judged_again(result, scoring, *time));
        // A verdict changes only where the limit passes the time of a test.
        let mut times: Vec<u64> = result
            .tests
            .iter()
            .filter_map(|it| time_of(it, limit))
            .collect();
        times.push(0);
        times.sort_unstable();
        times.dedup();
        // A label that fails now is tried with more time, and then with less.
        let now = times.partition_point(|&time| time <= limit) - 1;
        let spread = (0..times.len()).rev().step_by(times.len().div_ceil(32));
        let inside = [now]
            .into_iter()
            .chain(spread)
            .chain([0])
            .find(|&at| holds(&times[at]))?;
        let first = times[..inside].partition_point(|time| !holds(time));
        let past = inside + times[inside..].partition_point(holds);

        let measured = |ms: u64| {
            let within = || {
                let timed_out = result
                    .tests
                    .iter()
                    .filter(|it| it.verdict == Some(Verdict::Tle));
                timed_out.filter(|it| time_of(it, limit) <= Some(ms))
            };
            Measured {
                ms,
                cut_off: within().any(|it| it.exit_code != Some(0) || it.cpu_ms <= limit as f64),
                tests_left: within().next().is_some()
                    && result.tests.iter().any(|it| it.verdict.is_none()),
            }
        };
        Some(Self {
            needs: (first > 0).then(|| measured(times[first])),
            exceeds: times.get(past).copied().map(measured),
            factor,
            extra_ms,
        })
    }
}

/// The time that a test took, on the side of the limit that its verdict says. A program that sleeps
/// times out with hardly any CPU time.
fn time_of(test: &TestResult, limit_ms: u64) -> Option<u64> {
    let time = (test.cpu_ms.ceil() as u64).max(1);
    Some(match test.verdict? {
        Verdict::Tle => time.max(limit_ms + 1),
        _ => time.min(limit_ms),
    })
}

/// The result with this much time for each test. A test whose outcome is unknown counts as passed.
fn judged_again(result: &SubmissionResult, scoring: &Scoring, time_ms: u64) -> SubmissionResult {
    let mut again = result.clone();
    for test in &mut again.tests {
        if time_of(test, result.limits.time_ms) > Some(time_ms) {
            (test.verdict, test.award) = (Some(Verdict::Tle), None);
        } else if matches!(test.verdict, None | Some(Verdict::Tle)) {
            (test.verdict, test.award) = (Some(Verdict::Ac), None);
        }
    }
    again.conclude(scoring);
    again
}
