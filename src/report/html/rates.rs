//! How many submissions pass each test, and which tests that makes doubtful.

use super::grid::GridRow;
use crate::problem::Verdict;

/// Fewer failures than this say nothing about a test.
const MANY: usize = 3;

#[derive(Default)]
pub struct PassRate<'a> {
    pub test: &'a str,
    pub passed: usize,
    /// Those that got a verdict on it which is not the judge's fault.
    pub ran: usize,
    /// Those that fail it and pass every other test.
    only_failure_of: usize,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Doubt {
    NobodyPasses,
    /// At least half of those who pass all the other tests fail this one.
    OnlyFailure {
        pass_the_rest: usize,
    },
}

impl PassRate<'_> {
    /// Only nobody is 0 and only everybody is 100, however large the class.
    pub fn percent(&self) -> String {
        match (self.passed, self.ran) {
            (_, 0) => String::new(),
            (0, _) => "0".into(),
            (passed, ran) => (passed * 100 / ran).max(1).to_string(),
        }
    }
}

/// One for each test, in their order.
pub fn pass_rates<'a>(rows: &[GridRow<'a>]) -> Vec<PassRate<'a>> {
    let lists = || rows.iter().map(|row| &row.result.tests);
    let longest = lists().max_by_key(|tests| tests.len());
    let mut rates: Vec<_> = (longest.into_iter().flatten())
        .map(|test| PassRate {
            test: &test.name,
            ..PassRate::default()
        })
        .collect();
    let mut accepted = 0;
    for row in rows.iter().filter(|row| !row.result.tests.is_empty()) {
        let not_passed = row.result.tests.len() - row.result.passed();
        accepted += usize::from(not_passed == 0);
        for (rate, test) in rates.iter_mut().zip(&row.result.tests) {
            match test.verdict {
                None | Some(Verdict::Je) => continue,
                Some(Verdict::Ac) => rate.passed += 1,
                Some(_) => rate.only_failure_of += usize::from(not_passed == 1),
            }
            rate.ran += 1;
        }
    }
    let has_other_tests = rates.len() > 1;
    for rate in &mut rates {
        if rate.passed == 0 && rate.ran >= MANY {
            rate.doubt = Some(Doubt::NobodyPasses);
        } else if has_other_tests && rate.only_failure_of >= MANY.max(accepted) {
            let pass_the_rest = rate.only_failure_of + accepted;
            rate.doubt = Some(Doubt::OnlyFailure { pass_the_rest });
        }
    }
    rates
}

/// The doubtful tests, in words.
pub fn doubts(rates: &[PassRate]) -> Vec<String> {
    let unpassed: Vec<_> = (rates.iter())
        .filter(|rate| rate.doubt == Some(Doubt::NobodyPasses))
        .map(|rate| rate.test)
        .collect();
    let mut sentences = match unpassed[..] {
        [] => Vec::new(),
        [test] => vec![format!(
            "Nobody passes the test {test}. It may be faulty: check its input and its answer."
        )],
        _ if unpassed.len() == rates.len() => vec![
            "Nobody passes any test. Check that the tests, the comparison and the limits are this problem's.".into(),
        ],
        _ => vec![format!(
            "Nobody passes the tests {}. They may be faulty: check their inputs and their answers.",
            unpassed.join(", ")
        )],
    };
    for rate in rates {
        if let Some(Doubt::OnlyFailure { pass_the_rest }) = rate.doubt {
            sentences.push(format!(
                "The test {} is the only failure of {} of the {pass_the_rest} submissions that pass all the rest. \
                 It may be faulty, or just the hard case: check its input and its answer.",
                rate.test, rate.only_failure_of
            ));
        }
    }
    sentences
}
