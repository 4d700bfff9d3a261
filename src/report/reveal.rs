//! Removes from the results whatever could tell a reader what a hidden test holds.

use std::cmp::Reverse;
use std::mem;

use crate::judge::SubmissionResult;
use crate::results::Results;

/// Which tests' inputs and answers a report shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Reveal {
    /// Every test
    All,
    /// Only the samples
    Samples,
    /// No test
    None,
}

impl Reveal {
    pub(super) fn apply(self, results: &mut Results) {
        match results {
            Results::Grade(grading) => grading
                .results
                .iter_mut()
                .for_each(|result| self.hide(result, None)),
            Results::Verify(verification) => {
                for check in verification
                    .problems
                    .iter_mut()
                    .flat_map(|problem| &mut problem.checks)
                {
                    if let Some(result) = &mut check.result {
                        self.hide(result, Some(&mut check.message));
                    }
                }
            }
        }
    }

    fn shows(self, sample: bool) -> bool {
        self == Self::All || (self == Self::Samples && sample)
    }

    /// `remark` is a further message that may quote the tests' own.
    pub(super) fn hide(self, result: &mut SubmissionResult, remark: Option<&mut String>) {
        let shown = result
            .first_failure()
            .is_some_and(|it| self.shows(it.sample) && it.message == result.message);
        let mut secrets = Vec::new();
        for test in result
            .tests
            .iter_mut()
            .filter(|test| !self.shows(test.sample))
        {
            // A program can copy its input to standard error, or spell it out in how it ends.
            (
                test.input,
                test.diff,
                test.stderr,
                test.exit_code,
                test.signal,
            ) = Default::default();
            test.finding = None;
            let secret = mem::take(&mut test.message);
            if let Some(verdict) = test.verdict.filter(|_| test.failed()) {
                test.message = verdict.meaning().into();
                secrets.extend((!secret.is_empty()).then_some((secret, verdict.meaning())));
            }
        }
        // One message may begin with another, and replacing the shorter first would leave the rest.
        secrets.sort_by_key(|(secret, _)| Reverse(secret.len()));
        for message in remark
            .into_iter()
            .chain((!shown).then_some(&mut result.message))
        {
            for (secret, meaning) in &secrets {
                if message.contains(secret) {
                    *message = message.replace(secret, meaning);
                }
            }
        }
    }
}
