//! Turns a failing test into a counterexample: it is made sure of, and made small.

use std::time::Duration;

use super::record::Counterexample;
use super::shrink::{Failure, repeats, shrink};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::judge::{CompiledSubmission, Judge};
use crate::problem::Verdict;

/// The most output that a report holds.
const OUTPUT_KEPT: u64 = 1 << 20;

/// `_generated` holds a few outputs of the generator, if the problem has no layout.
pub fn refine(
    judge: &Judge,
    compiled: &CompiledSubmission,
    failure: Failure,
    patience: Duration,
    _generated: &[Blob],
) -> Result<Counterexample> {
    let found_bytes = failure.test.input.size();
    // After Ctrl-C nothing more can be run, and the best so far stands.
    let steady =
        |failure: &Failure| repeats(judge, compiled, &compiled.limits, failure).unwrap_or(true);
    let (Failure { test, judged }, minimal, flaky) = if steady(&failure) {
        let (smallest, finished) = shrink(judge, compiled, failure, patience)?;
        let flaky = smallest.judged.verdict != Verdict::Tle && !steady(&smallest);
        (smallest, finished, flaky)
    } else {
        (failure, false, true)
    };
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
    let record = judged.record(&test);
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
        flaky,
        minimal,
        found_bytes,
        bytes,
    })
}
