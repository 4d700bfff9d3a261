//! Checks what a problem judges with: its samples, its imported tests and its checker.

use rayon::prelude::*;

use super::{Check, Status};
use crate::blob::Blob;
use crate::check::Decision;
use crate::error::Result;
use crate::problem::{Plan, Test};
use crate::suite::{Jury, Suite, disagreements};
use crate::text;

fn faults<T: Sync>(items: &[T], fault: impl Fn(&T) -> Result<Option<String>> + Sync) -> Result<Vec<String>> {
    items.par_iter().filter_map(|item| fault(item).transpose()).collect()
}

/// Every output in the spec agrees with the reference.
pub fn samples(jury: &Jury, plan: &Plan) -> Check {
    let given = plan.pinned.iter().filter(|case| case.output.is_some()).count();
    if given == 0 || jury.problem.interactor.is_some() || jury.problem.reference.is_none() {
        return Check::new("samples", Status::Passed, "nothing to compare");
    }
    let summary = format!("the reference agrees with {}", text::count(given, "given output"));
    Check::of_faults("samples", summary, disagreements(jury, plan))
}

/// Every imported input passes the validators.
pub fn given_data(jury: &Jury, suite: &Suite) -> Check {
    let tests = text::count(suite.tests.len(), "test");
    if jury.problem.validators.is_empty() {
        return Check::new("data", Status::Passed, format!("{tests}; no validator to run"));
    }
    let found = faults(&suite.tests, |test| {
        Ok(jury
            .complaint(&test.input, &test.validator_flags)?
            .map(|complaint| format!("{}: {complaint}", test.name)))
    });
    match found {
        Err(error) if error.missing_toolchain => Check::new("data", Status::Skipped, error.message),
        found => Check::of_faults("data", format!("{tests}, valid"), found),
    }
}

/// A custom checker accepts the answers, and rejects empty and garbled output without crashing.
pub fn checker(jury: &Jury, suite: &Suite) -> Check {
    const TRIED: usize = 8;
    if !jury.problem.checker.is_custom() {
        return Check::new("checker", Status::Passed, "a built-in comparison");
    }
    let accepts = |test: &Test, output: &Blob, what: &str| match jury.check(&test.case(), output) {
        Ok(decision) => Ok(matches!(decision, Decision::Accepted(_))),
        Err(error) => Err(error.within(format!("{}, given {what}", test.name))),
    };
    let found = || {
        // An imported answer need not be a valid output, except in a sample.
        let outputs: Vec<&Test> =
            suite.tests.iter().filter(|test| test.sample || jury.problem.reference.is_some()).collect();
        let mut found = faults(&outputs, |test| {
            Ok((!accepts(test, &test.answer, "its answer")?)
                .then(|| format!("{}: it rejects the reference's output", test.name)))
        })?;
        let says_something =
            |test: &&Test| test.answer.slice(0, 4096).is_ok_and(|head| !head.trim_ascii().is_empty());
        let telling: Vec<&Test> = suite.tests.iter().filter(says_something).collect();
        let tried: Vec<&Test> =
            telling.iter().copied().step_by(telling.len().div_ceil(TRIED).max(1)).collect();
        let junk: [(&str, &[u8]); 3] = [
            ("empty output", b""),
            ("garbled text", b"?#! x9-z ]]\n~~ 0x\n"),
            ("binary junk", b"\xff\xfe\x00\x01 \x80\n"),
        ];
        for (what, output) in junk {
            found.extend(faults(&tried, |test| {
                Ok(accepts(test, &output.into(), what)?.then(|| format!("{}: it accepts {what}", test.name)))
            })?);
        }
        Ok(found)
    };
    Check::of_faults("checker", "accepts the answers, rejects empty and garbled output".into(), found())
}
