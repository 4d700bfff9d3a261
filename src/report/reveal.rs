//! Removes from the results whatever could tell a reader what a hidden test holds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;

use crate::judge::{Skip, SubmissionResult};
use crate::problem::Verdict;
use crate::results::Results;

const JUDGE_FAILED: &str = "the judge failed; --reveal all, or the server's log, shows why";

/// Which tests' names, inputs and answers a report shows.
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
                .for_each(|result| self.hide(result)),
            Results::Verify(verification) => {
                for check in verification
                    .problems
                    .iter_mut()
                    .flat_map(|problem| &mut problem.checks)
                {
                    if let Some(result) = &mut check.result {
                        self.hide_data(result, Some(&mut check.message));
                    }
                }
            }
        }
    }

    fn shows(self, sample: bool) -> bool {
        self == Self::All || (self == Self::Samples && sample)
    }

    pub fn hide(self, result: &mut SubmissionResult) {
        self.hide_data(result, None);
        self.hide_names(result);
        let is_a_tests = result.tests.iter().any(|it| it.message == result.message);
        if self != Self::All && result.verdict == Some(Verdict::Je) && !is_a_tests {
            // A generator, a validator or the reference may have failed on any test, and quoted it.
            result.message = JUDGE_FAILED.into();
        }
    }

    /// A name such as `edge-n-max` spells out the input, so a hidden test is called by its place.
    fn hide_names(self, result: &mut SubmissionResult) {
        let mut aliases = HashMap::new();
        for (test, number) in result.tests.iter_mut().zip(1..) {
            if !self.shows(test.sample) {
                let alias = format!("hidden test {number}");
                aliases.insert(mem::replace(&mut test.name, alias.clone()), alias);
            }
        }
        let rename = |name: &mut String| {
            if let Some(alias) = aliases.get(name) {
                name.clone_from(alias);
            }
        };
        let skips = result.tests.iter_mut().map(|test| &mut test.skipped);
        for skip in skips.chain([&mut result.skipped]) {
            if let Some(Skip::StoppedAfter(name)) = skip {
                rename(name);
            }
        }
        // Some judges' formats make a group of each test. A bare number tells nothing, and may be a subtask's.
        let groups = result.groups.iter_mut().map(|group| &mut group.name);
        groups
            .filter(|name| name.parse::<u64>().is_err())
            .for_each(rename);
        // A hint that names a test also says something about its answer.
        let is_about = |hint: &str, name: &str| {
            [' ', ',']
                .iter()
                .any(|end| hint.contains(&format!("test {name}{end}")))
        };
        result
            .hints
            .retain(|hint| !aliases.keys().any(|name| is_about(hint, name)));
    }

    /// `remark` is a further message that may quote the tests' own.
    fn hide_data(self, result: &mut SubmissionResult, remark: Option<&mut String>) {
        let shown = result
            .first_failure()
            .is_some_and(|it| self.shows(it.sample) && it.message == result.message);
        if result.interactive && self != Self::All {
            result.tests.iter_mut().for_each(|test| test.input.clear());
        }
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
                test.dialogue,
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
