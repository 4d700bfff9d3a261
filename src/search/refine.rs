//! Turns a failing test into a counterexample: it is made sure of, and made small.

use std::time::{Duration, Instant};

use super::budget::if_finished;
use super::guessed_layout::{GuessedLayout, guess_layout};
use super::record::{Counterexample, Shrinking};
use super::shrink::{Purpose, Shrink};
use super::target::{Target, Tested, if_possible, test_of};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::{Format, ShrinkEnding};
use crate::judge::Judge;
use crate::problem::{Test, Verdict};

/// The most output that a report holds.
const OUTPUT_KEPT: u64 = 1 << 20;
/// The runs that follow shrinking may go on for this long after its time is up.
const GRACE: Duration = Duration::from_millis(600);
/// The most time to wait for an answer that the verdict does not need.
const ANSWER_TIME: Duration = Duration::from_secs(2);

/// `generated` holds a few outputs of the generator, if the problem has no layout.
pub fn refine(
    target: Target,
    failure: Tested,
    patience: Duration,
    generated: &[Blob],
) -> Result<Counterexample> {
    let found = failure.test.input.clone();
    let is_flaky = |failure: &Tested| {
        if_finished(target.fails_again(failure)).map(|again| again == Some(false))
    };
    if is_flaky(&failure)? {
        return described(target, failure, found.size(), Shrinking::Skipped, true);
    }
    let deadline = Instant::now() + patience;
    let (mut best, shrinking) = shrunk(target, failure, deadline, generated)?;
    let mut flaky = false;
    if !best.has_input(&found)? {
        let (request, end) = (&target.judge.tools.request, deadline + GRACE);
        flaky = best.judged.verdict != Verdict::Tle && request.until(end, || is_flaky(&best))?;
        let end = end.min(Instant::now() + ANSWER_TIME);
        let answered = request.until(end, || answered(target.judge, &best.test));
        best.test = if_finished(answered)?.flatten().unwrap_or(best.test);
    }
    described(target, best, found.size(), shrinking, flaky)
}

fn shrunk(
    target: Target,
    failure: Tested,
    deadline: Instant,
    generated: &[Blob],
) -> Result<(Tested, Shrinking)> {
    let shrink = |format: &Format, failure| {
        let shrink = Shrink {
            target,
            format,
            deadline,
            purpose: Purpose::Show,
        };
        shrink.run(failure)
    };
    if let Some(format) = &target.judge.tools.problem.format {
        let (best, ending) = shrink(format, failure)?;
        let shrinking = match ending {
            ShrinkEnding::Minimal => Shrinking::Minimal,
            ShrinkEnding::Blocked => Shrinking::Blocked,
            ShrinkEnding::Stopped => Shrinking::Stopped,
        };
        return Ok((best, shrinking));
    }
    let is_over = || Instant::now() >= deadline || target.judge.tools.request.is_cancelled();
    let Some(GuessedLayout { format, input }) =
        guess_layout(&failure.test.input, generated, is_over)?
    else {
        let shrinking = if is_over() {
            Shrinking::Stopped
        } else {
            Shrinking::Skipped
        };
        return Ok((failure, shrinking));
    };
    // The tidied input is only a starting point: it was never run, so it is never the result.
    let mut start = failure.clone();
    start.test.input = input.clone();
    let (best, ending) = shrink(&format, start)?;
    Ok(match ending {
        _ if !best.has_input(&input)? => (best, Shrinking::Guessed),
        ShrinkEnding::Stopped => (failure, Shrinking::Stopped),
        _ => (failure, Shrinking::Guessed),
    })
}

/// Adds the reference's answer to a test that failed without one, if the reference can give it.
fn answered(judge: &Judge, test: &Test) -> Result<Option<Test>> {
    if !test.is_unanswered || if_possible(judge.tools.has_answers())? != Some(true) {
        return Ok(None);
    }
    let answer = if_possible(judge.tools.answer(&test.input))?;
    Ok(Some(test_of(judge, test.input.clone(), answer)))
}

fn described(
    target: Target,
    Tested { test, judged }: Tested,
    found_bytes: u64,
    shrinking: Shrinking,
    flaky: bool,
) -> Result<Counterexample> {
    let text = |blob: &Blob, limit| {
        blob.slice(0, limit)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .doing("read the output")
    };
    let bytes = test.input.slice(0, u64::MAX).doing("read the input")?;
    let output = judged
        .run
        .as_ref()
        .map(|run| text(&run.stdout, OUTPUT_KEPT))
        .transpose()?
        .unwrap_or_default();
    let verdict = judged.verdict;
    let record = judged.clone().record(&test);
    let dialogue = (target.judge).dialogue(target.compiled, &target.limits, &test, &judged.message);
    // It was shrunk under a doubled limit, which the message would quote.
    let message = if verdict == Verdict::Tle {
        verdict.meaning().into()
    } else {
        record.message
    };
    Ok(Counterexample {
        input: String::from_utf8_lossy(&bytes).into_owned(),
        expected: text(&test.answer, u64::MAX)?,
        answered: !test.is_unanswered,
        output,
        verdict,
        message,
        stderr: record.stderr,
        dialogue,
        finding: record.finding,
        test,
        judged,
        flaky,
        minimal: shrinking == Shrinking::Minimal,
        shrinking,
        found_bytes,
        bytes,
    })
}
