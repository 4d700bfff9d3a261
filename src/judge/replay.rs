//! Runs a failed test again in a debug build, to find the faulty line. No verdict comes from here.

use std::time::Duration;

use super::judging::Judge;
use super::record::SubmissionResult;
use super::retry::Retry;
use super::submission::Submission;
use crate::engine::Source;
use crate::error::Result;
use crate::problem::{Test, Verdict};
use crate::suite::Suite;
use crate::units::ByteSize;

/// The verdicts that undefined behaviour is likely to explain.
const REPLAYED: [Verdict; 2] = [Verdict::Wa, Verdict::Re];
/// Nobody has asked for the replay, so it must not keep the user waiting.
const LARGEST_INPUT: ByteSize = ByteSize::mib(1);
const TIME: Duration = Duration::from_secs(3);

/// What a debug build finds on a test that the normal build failed with `verdict`.
pub fn replay(judge: &Judge, source: &Source, test: &Test, verdict: Verdict) -> Option<String> {
    let request = judge.tools.request;
    let is_worthwhile = REPLAYED.contains(&verdict)
        && test.input.size() <= LARGEST_INPUT.0
        && source.language.debug.is_some()
        && !source.debug;
    if !is_worthwhile || request.is_cancelled() {
        return None;
    }
    request.events.stage("looking for the faulty line", 0);
    run_with_checks(judge, source, test).unwrap_or_else(|error| {
        if !error.is_interrupt() {
            let cause = error.message.lines().next().unwrap_or_default();
            request
                .events
                .warn(format!("the faulty line was not looked for: {cause}"));
        }
        None
    })
}

fn run_with_checks(judge: &Judge, source: &Source, test: &Test) -> Result<Option<String>> {
    let mut source = source.clone();
    source.debug = true;
    let Ok(compiled) = judge.build(&source)? else {
        return Ok(None);
    };
    let limits = compiled.limits.with_time(TIME);
    Ok(judge.test(&compiled, &limits, test, &Retry::Never)?.finding)
}

/// Replays the first wrong answer and the first crash, which are those that a report shows.
pub fn add_findings(
    judge: &Judge,
    suite: &Suite,
    submission: &Submission,
    result: &mut SubmissionResult,
) {
    for verdict in REPLAYED {
        let mut tests = suite.tests.iter().zip(&mut result.tests);
        if let Some((test, failed)) = tests.find(|(_, it)| it.verdict == Some(verdict))
            && let Ok(source) = submission.source(judge.tools)
            && source.hash().to_string() == result.submission_hash
            && let Some(finding) = replay(judge, &source, test, verdict)
        {
            failed.finding = Some(finding);
        }
    }
}
