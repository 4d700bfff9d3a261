//! The phase that runs fresh inputs side by side, and finds the first in order that fails.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::budget::{SearchBudget, if_finished};
use super::inputs::Inputs;
use super::record::Findings;
use super::target::{Target, Tested};
use crate::blob::Blob;
use crate::engine::Batcher;
use crate::error::Result;
use crate::judge::RetryPolicy;
use crate::parallel;
use crate::problem::Test;

/// Without a layout nothing can be shrunk, and under a validator little, so the search then goes on for a
/// smaller failure among this many runs.
const RUNS_FOR_SMALLER: u64 = 200;

pub fn generate(target: Target, mut inputs: Inputs, mut budget: SearchBudget) -> Result<Findings> {
    let problem = target.judge.tools.problem;
    let is_shrinkable = problem.format.is_some() && problem.validators.is_empty();
    let mut batcher = target.judge.batcher(target.compiled);
    inputs.answerer.use_batches();
    let mut found = Findings::default();
    while !budget.is_over() && !inputs.is_exhausted() {
        let Some(mut tests) = if_finished(inputs.batch(&budget))? else {
            break;
        };
        while !tests.is_empty() && budget.runs_left() > 0 {
            if let Some(failure) = &found.failure {
                let drawn = tests.len();
                tests.retain(|test| test.input.size() < failure.test.input.size());
                budget.spend((drawn - tests.len()) as u64);
            }
            tests.truncate(usize::try_from(budget.runs_left()).unwrap_or(usize::MAX));
            let (ran, failure) =
                first_failure(target, &mut batcher, &mut tests, &mut inputs, &budget)?;
            budget.spend(ran as u64);
            tests
                .drain(..ran)
                .try_for_each(|test| found.tried.note(&test))?;
            if failure.is_none() {
                break;
            }
            budget.leave_at_most(if is_shrinkable { 0 } else { RUNS_FOR_SMALLER });
            found.failure = failure;
        }
    }
    if found.failure.is_none() {
        if_finished(inputs.require_variety())?;
    }
    found.tried.left_out = inputs.left_out();
    Ok(Findings {
        runs: budget.spent(),
        is_exhausted: inputs.is_exhausted(),
        generated: inputs.generated,
        ..found
    })
}

/// Returns how many tests were run, up to and including the first failure, and that failure.
/// It rests on ordinary runs of both programs. If a batch of either has misled, all the tests are gone
/// through again without it, since it may have hidden a failure too.
fn first_failure(
    target: Target,
    batcher: &mut Option<Batcher>,
    tests: &mut [Test],
    inputs: &mut Inputs,
    budget: &SearchBudget,
) -> Result<(usize, Option<Tested>)> {
    loop {
        let mut steps = steps(target, batcher.as_ref(), tests, budget);
        let last = steps.pop_if(|step| !matches!(step, Ok(Step::Passed)));
        let passed = steps.len();
        let failure = match if_finished(last.transpose()).map(Option::flatten) {
            Ok(None | Some(Step::Passed)) => return Ok((passed, None)),
            Ok(Some(Step::BatchMisled)) => {
                *batcher = None;
                continue;
            }
            Ok(Some(Step::Failed(failure))) => Ok(*failure),
            Err(error) if error.is_from_outside() => return Err(error),
            // A wrong answer from a batch can also be what the checker failed on.
            Err(error) => Err(error),
        };
        match if_finished(inputs.confirm(tests, passed))? {
            None => return Ok((passed, None)),
            Some(true) => return Ok((passed + 1, Some(failure?))),
            Some(false) => {}
        }
    }
}

enum Step {
    Passed,
    Failed(Box<Tested>),
    /// The output from a batch was wrong, and that of an ordinary run was right.
    BatchMisled,
}

/// Goes through the tests once, up to the first that does not simply pass.
fn steps(
    target: Target,
    batcher: Option<&Batcher>,
    tests: &[Test],
    budget: &SearchBudget,
) -> Vec<Result<Step>> {
    let inputs: Vec<&Blob> = tests.iter().map(|test| &test.input).collect();
    let outputs = batcher.map_or_else(|| vec![None; tests.len()], |it| it.outputs(&inputs));
    let first_failed = AtomicUsize::new(usize::MAX);
    let step = |index: usize| {
        let (test, output) = (&tests[index], outputs[index].as_ref());
        if output.is_some_and(|output| target.judge.accepts(target.compiled, test, output)) {
            return Ok(Step::Passed);
        }
        let tested = target.test(test.clone(), &IfEarliest(&first_failed, index))?;
        Ok(match output {
            _ if tested.has_failed() => {
                first_failed.fetch_min(index, Relaxed);
                Step::Failed(Box::new(tested))
            }
            Some(_) => Step::BatchMisled,
            None => Step::Passed,
        })
    };
    parallel::map_until(
        (0..tests.len()).take_while(|_| budget.has_time()),
        |index| step(index).inspect(|_| target.judge.tools.request.events.step()),
        |step| !matches!(step, Step::Passed),
    )
}

/// A timeout matters while no earlier test has failed.
struct IfEarliest<'a>(&'a AtomicUsize, usize);

impl RetryPolicy for IfEarliest<'_> {
    fn timeout_matters(&self) -> bool {
        self.1 < self.0.load(Relaxed)
    }

    fn timeout_confirmed(&self) {
        self.0.fetch_min(self.1, Relaxed);
    }
}
