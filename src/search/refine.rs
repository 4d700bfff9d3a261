//! Turns a failing test into a counterexample: it is made sure of, and made small.

use std::time::{Duration, Instant};

use super::answers::test_of;
use super::guessed_layout::{GuessedLayout, guess_layout};
use super::record::{Counterexample, Shrinking};
use super::shrink::{Failure, Purpose, Shrink, repeats};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::{Format, ShrinkEnding};
use crate::judge::{CompiledSubmission, Judge};
use crate::problem::{Test, Verdict};

/// The most output that a report holds.
const OUTPUT_KEPT: u64 = 1 << 20;
/// The runs that follow shrinking may go on for this long after its time is up.
const GRACE: Duration = Duration::from_millis(600);
/// The most time to wait for an answer that the verdict does not need.
const ANSWER_TIME: Duration = Duration::from_secs(2);

/// `generated` holds a few outputs of the generator, if the problem has no layout.
pub fn refine(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    patience: Duration,
    generated: &[Blob],
) -> Result<Counterexample> {
    let found = failure.test.input.clone();
    // Once runs are cut off, by Ctrl-C or by the deadline, the best so far stands.
    let steady =
        |failure: &Failure| repeats(judge, compiled, &compiled.limits, failure).unwrap_or(true);
    if !steady(&failure) {
        return described(failure, found.size(), Shrinking::Skipped, true);
    }
    let deadline = Instant::now() + patience;
    let (mut best, shrinking) = shrunk(judge, compiled, failure, deadline, generated)?;
    let mut flaky = false;
    if best.test.input.hash().ok() != found.hash().ok() {
        let (cancellation, end) = (&judge.tools.host.sandbox.cancellation, deadline + GRACE);
        flaky = best.judged.verdict != Verdict::Tle && !cancellation.until(end, || steady(&best));
        let end = end.min(Instant::now() + ANSWER_TIME);
        best.test = cancellation.until(end, || answered(judge, best.test));
    }
    described(best, found.size(), shrinking, flaky)
}

fn shrunk(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    deadline: Instant,
    generated: &[Blob],
) -> Result<(Failure, Shrinking)> {
    let shrink = |format: &Format, failure| {
        let shrink = Shrink {
            judge,
            compiled,
            format,
            deadline,
            purpose: Purpose::Show,
        };
        shrink.run(failure)
    };
    if let Some(format) = &judge.tools.problem.format {
        let (best, ending) = shrink(format, failure)?;
        let shrinking = match ending {
            ShrinkEnding::Minimal => Shrinking::Minimal,
            ShrinkEnding::Blocked => Shrinking::Blocked,
            ShrinkEnding::Stopped => Shrinking::Stopped,
        };
        return Ok((best, shrinking));
    }
    let is_over = || Instant::now() >= deadline || judge.tools.host.is_cancelled();
    let Some(GuessedLayout { format, input }) =
        guess_layout(&failure.test.input, generated, is_over)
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
        _ if best.test.input.hash().ok() != input.hash().ok() => (best, Shrinking::Guessed),
        ShrinkEnding::Stopped => (failure, Shrinking::Stopped),
        _ => (failure, Shrinking::Guessed),
    })
}

/// Adds the reference's answer to a test that failed without one, if the reference can give it.
fn answered(judge: &Judge, test: Test) -> Test {
    if !test.is_unanswered || !judge.tools.has_answers().unwrap_or(false) {
        return test;
    }
    let answer = judge.tools.answer(&test.input).ok();
    test_of(judge, test.input, answer)
}

fn described(
    Failure { test, judged }: Failure,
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
