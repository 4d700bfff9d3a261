//! The results of submissions that have not been run.

use super::judging::Judge;
use super::record::SubmissionResult;
use super::submission::Submission;
use crate::error::Error;
use crate::problem::Problem;
use crate::sandbox::{Isolation, Limits};
use crate::suite::Suite;

/// All that is known about a submission before it is read.
pub fn blank(judge: &Judge, suite: &Suite, submission: &Submission) -> SubmissionResult {
    let isolation = judge.tools.request.isolation().unwrap_or(Isolation::Off);
    let mut result = unjudged(judge.tools.problem, judge.limits, isolation, submission);
    result.suite_hash = judge.suite_hash(suite);
    if let Ok(tally) = suite.scoring.tally(&[]) {
        (result.max_score, result.groups) = (tally.max_score, tally.groups);
    }
    result
}

/// JE for everybody, when the judge failed before any could be run.
pub fn grade_nothing(
    problem: &Problem,
    isolation: Isolation,
    submissions: &[Submission],
    error: &Error,
) -> Vec<SubmissionResult> {
    let fail = |submission| {
        let mut result = unjudged(problem, problem.limits, isolation, submission);
        result.fail(error.message.clone());
        result
    };
    submissions.iter().map(fail).collect()
}

fn unjudged(
    problem: &Problem,
    limits: Limits,
    isolation: Isolation,
    submission: &Submission,
) -> SubmissionResult {
    SubmissionResult {
        problem: problem.id.clone(),
        title: problem.title.clone(),
        submission: submission.name.clone(),
        file: String::new(),
        language: String::new(),
        language_name: String::new(),
        isolation,
        limits: limits.into(),
        base_limits: None,
        debug: submission.debug,
        interactive: problem.interactor.is_some(),
        suite_hash: String::new(),
        submission_hash: String::new(),
        likeness: None,
        verdict: None,
        skipped: None,
        unrunnable: false,
        message: String::new(),
        hints: Vec::new(),
        score: Some(0.0),
        max_score: 100.0,
        groups: Vec::new(),
        tests: Vec::new(),
    }
}
