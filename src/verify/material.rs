//! Checks what a problem judges with: its samples, its imported tests and its checker.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Check, Status};
use crate::blob::Blob;
use crate::check::Checker;
use crate::error::Result;
use crate::input::GENERATOR_VERSION;
use crate::problem::statement::Statement;
use crate::problem::{Plan, Scoring, Test};
use crate::suite::{self, GeneratedTests, ProblemTools, Suite, disagreements};
use crate::text;

fn faults<T: Sync>(
    items: &[T],
    fault: impl Fn(&T) -> Result<Option<String>> + Sync,
) -> Result<Vec<String>> {
    items
        .par_iter()
        .filter_map(|item| fault(item).transpose())
        .collect()
}

pub fn warn_of_the_statement(tools: &ProblemTools) {
    let warnings = Statement::read(tools.problem, tools.encoding())
        .map_or_else(|error| vec![error.message], |it| it.warnings());
    for warning in warnings {
        tools
            .request
            .events
            .warn(format!("{}: {warning}", tools.problem.id));
    }
}

/// Every output in the spec agrees with the reference.
pub fn samples(tools: &ProblemTools, plan: &Plan) -> Check {
    let given = plan
        .pinned
        .iter()
        .filter(|case| case.output.is_some())
        .count();
    if given == 0 || tools.problem.interactor.is_some() || tools.problem.reference.is_none() {
        return Check::new("samples", Status::Passed, "nothing to compare");
    }
    let summary = format!(
        "the reference agrees with {}",
        text::count(given, "given output")
    );
    Check::of_faults("samples", summary, disagreements(tools, plan))
}

/// The stored data, if there is any, is what the problem gives today.
pub fn generated_data(tools: &ProblemTools, plan: &Plan, made: &GeneratedTests) -> Check {
    let tests = text::count(made.tests.len(), "test");
    let seeding = Check::of_faults("data", String::new(), suite::seeding_faults(tools, plan));
    if seeding.status != Status::Passed {
        return seeding;
    }
    if !suite::has_data(&plan.folder) {
        return Check::new(
            "data",
            Status::Passed,
            format!("{tests}, valid; none are stored"),
        );
    }
    let drift = suite::drift(tools, made, &plan.folder);
    let mut summary = format!("{tests}, valid and current");
    if made.manifest.generator < GENERATOR_VERSION {
        summary += "; an earlier generator made them, and `hideseek gen` gives stronger ones";
    }
    let mut check = Check::of_faults("data", summary, drift);
    if check.status == Status::Failed {
        check.message += &format!(
            "\nrun `hideseek gen` to renew {}",
            suite::shown_folder(&plan.folder)
        );
    }
    check
}

/// Every imported input passes the validators.
pub fn given_data(tools: &ProblemTools, suite: &Suite) -> Check {
    let tests = text::count(suite.tests.len(), "test");
    if tools.problem.validators.is_empty() {
        return Check::new(
            "data",
            Status::Passed,
            format!("{tests}; no validator to run"),
        );
    }
    let found = faults(&suite.tests, |test| {
        Ok(tools
            .complaint_about(test)?
            .map(|complaint| format!("{}: {complaint}", test.name)))
    });
    match found {
        Err(error) if error.lacks_toolchain() => Check::new("data", Status::Skipped, error.message),
        found => Check::of_faults("data", format!("{tests}, valid"), found),
    }
}

/// A custom checker accepts the answers, and rejects empty and garbled output without crashing.
pub fn checker(tools: &ProblemTools, suite: &Suite) -> Check {
    if !tools.problem.checker.is_custom() {
        return Check::new("checker", Status::Passed, "a built-in comparison");
    }
    let found = || {
        // An imported answer need not be a valid output, except in a sample.
        let outputs: Vec<&Test> = suite
            .tests
            .iter()
            .filter(|test| test.sample || tools.problem.reference.is_some())
            .collect();
        let rejected = faults(&outputs, |test| {
            Ok((!accepts(tools, test, &test.answer, "its answer")?)
                .then(|| format!("{}: it rejects the reference's output", test.name)))
        })?;
        Ok([rejected, accepted_junk(tools, &suite.tests, 8)?].concat())
    };
    Check::of_faults(
        "checker",
        "accepts the answers, rejects empty and garbled output".into(),
        found(),
    )
}

/// Warns if a checker program accepts junk, crashes on it or accepts no answer, since its verdicts then mean little.
pub fn warn_of_a_lax_checker(tools: &ProblemTools, tests: &[Test]) {
    if tools.problem.interactor.is_some() || !matches!(tools.problem.checker, Checker::Programs(_))
    {
        return;
    }
    let fault = match sanity_fault(tools, tests) {
        Ok(fault) => fault,
        Err(error) => (!error.is_interrupt()).then_some(error.message),
    };
    if let Some(fault) = fault {
        tools.request.events.warn(format!(
            "the checker fails a sanity test, so its verdicts may be wrong: {fault}"
        ));
    }
}

fn sanity_fault(tools: &ProblemTools, tests: &[Test]) -> Result<Option<String>> {
    if let Some(fault) = accepted_junk(tools, tests, 2)?.into_iter().next() {
        return Ok(Some(fault));
    }
    let mut rejected = None;
    for test in tests.iter().filter(|test| test.answer.size() > 0).take(3) {
        if accepts(tools, test, &test.answer, "its answer")? {
            return Ok(None);
        }
        rejected.get_or_insert(format!("{}: it rejects the answer itself", test.name));
    }
    Ok(rejected)
}

/// Gives the checker empty and garbled output for about `most` of the tests, and lists what it accepts.
fn accepted_junk(tools: &ProblemTools, tests: &[Test], most: usize) -> Result<Vec<String>> {
    const JUNK: [(&str, &[u8]); 3] = [
        ("empty output", b""),
        ("garbled text", b"?#! x9-z ]]\n~~ 0x\n"),
        ("binary junk", b"\xff\xfe\x00\x01 \x80\n"),
    ];
    let says_something = |test: &&Test| {
        test.answer
            .slice(0, 4096)
            .is_ok_and(|head| !head.trim_ascii().is_empty())
    };
    let telling: Vec<&Test> = tests.iter().filter(says_something).collect();
    let tried: Vec<&Test> = telling
        .iter()
        .copied()
        .step_by(telling.len().div_ceil(most).max(1))
        .collect();
    let mut found = Vec::new();
    for (what, output) in JUNK {
        found.extend(faults(&tried, |test| {
            Ok(accepts(tools, test, &output.into(), what)?
                .then(|| format!("{}: it accepts {what}", test.name)))
        })?);
    }
    Ok(found)
}

fn accepts(tools: &ProblemTools, test: &Test, output: &Blob, what: &str) -> Result<bool> {
    let decision = tools.check(&test.case(), output);
    Ok(decision
        .map_err(|error| error.within(format!("{}, given {what}", test.name)))?
        .is_accepted())
}

/// A failure on a test that is in no group costs no points.
pub fn warn_of_ungrouped_tests(tools: &ProblemTools, suite: &Suite) {
    let Scoring::Subtasks(groups) = &suite.scoring else {
        return;
    };
    let grouped: HashSet<usize> = groups
        .iter()
        .flat_map(|group| group.tests.iter().copied())
        .collect();
    let tests = suite.tests.iter().enumerate();
    let ungrouped: Vec<&Test> = tests
        .filter(|(index, test)| !test.sample && !grouped.contains(index))
        .map(|(_, test)| test)
        .collect();
    if let Some(first) = ungrouped.first() {
        tools.request.events.warn(format!(
            "{}: no group holds {}, such as {}, so failing them costs nothing; widen a group's constraints",
            tools.problem.id,
            text::count(ungrouped.len(), "test"),
            first.name
        ));
    }
}
