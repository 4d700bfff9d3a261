//! Puts a program through the tests and, if it passes them, through fresh inputs.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::engine::Source;
use crate::error::Result;
use crate::hash::Hash;
use crate::judge::{CompiledSubmission, Judge, Retry};
use crate::parallel;
use crate::problem::Test;
use crate::search::budget::if_finished;
use crate::search::mutate::Mutation;
use crate::search::shrink::{Purpose, Shrink};
use crate::search::target::{Target, Tested};
use crate::suite::Suite;

const SHRINK_TIME: Duration = Duration::from_secs(10);

/// A solution with one change, or with none.
pub struct Mutant<'a> {
    /// The solution's position among those that are audited.
    pub solution: usize,
    pub source: &'a Source,
    pub mutation: Option<Mutation>,
}

pub enum MutantOutcome {
    NotCompiled,
    Caught,
    NoDifference,
    /// It passes the tests, and fails on this input.
    Hole(Box<(CompiledSubmission, Tested)>),
}

pub struct Auditor<'a> {
    judge: &'a Judge<'a>,
    /// The tests, with those that lately caught a mutant first.
    tests: Mutex<Vec<&'a Test>>,
    fresh: Vec<Test>,
    /// The builds of the solutions as they stand.
    originals: Mutex<HashSet<Hash>>,
}

/// A run in a language that needs an allowance costs some fifty native ones, so it gets a smaller share.
pub fn is_slow(source: &Source) -> bool {
    source.language.allowance.is_some()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Auditor<'a> {
    pub fn new(judge: &'a Judge<'a>, suite: &'a Suite, fresh: Vec<Test>) -> Self {
        Self {
            judge,
            tests: Mutex::new(suite.tests.iter().collect()),
            fresh,
            originals: Mutex::default(),
        }
    }

    /// Returns the outcomes in order. After Ctrl-C they end at the first that was not finished.
    pub fn outcomes<'m>(
        &self,
        stage: &str,
        mutants: Vec<Mutant<'m>>,
    ) -> Result<Vec<(Mutant<'m>, MutantOutcome)>> {
        let request = self.judge.tools.request;
        request.events.stage(stage, mutants.len());
        let mutants = mutants.into_iter().take_while(|_| !request.is_cancelled());
        let judged = |mutant| {
            let outcome = self.outcome(&mutant)?;
            request.events.step();
            Ok((mutant, outcome))
        };
        let outcomes = parallel::map_until(mutants, judged, |_| false).into_iter();
        outcomes
            .filter_map(|it| if_finished(it).transpose())
            .collect()
    }

    fn outcome(&self, mutant: &Mutant) -> Result<MutantOutcome> {
        let original = mutant.source;
        let changed = mutant
            .mutation
            .as_ref()
            .map(|mutation| original.with_main_text(mutation.apply(&original.main_text())));
        let Ok(compiled) = self.judge.build(changed.as_ref().unwrap_or(original))? else {
            return Ok(MutantOutcome::NotCompiled);
        };
        if changed.is_none() {
            locked(&self.originals).insert(compiled.program.contents());
        } else if locked(&self.originals).contains(&compiled.program.contents()) {
            return Ok(MutantOutcome::NoDifference);
        }
        let target = Target::new(self.judge, &compiled);
        let retry = if changed.is_none() {
            Retry::Always
        } else {
            Retry::Never
        };
        if self.is_caught(target, retry)? {
            return Ok(MutantOutcome::Caught);
        }
        let share = self
            .fresh
            .len()
            .div_ceil(if is_slow(original) { 10 } else { 1 });
        Ok(match steady_failure(target, &self.fresh[..share])? {
            Some(failure) => MutantOutcome::Hole(Box::new((compiled, failure))),
            None => MutantOutcome::NoDifference,
        })
    }

    fn is_caught(&self, target: Target, retry: Retry) -> Result<bool> {
        let tests = locked(&self.tests).clone();
        for test in tests {
            if target.test(test.clone(), &retry)?.has_failed() {
                locked(&self.tests).sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Returns the first of `tests` that fails every time, shrunk. One that fails only now and then, or only
/// just on time, would close no hole.
fn steady_failure(target: Target, tests: &[Test]) -> Result<Option<Tested>> {
    let lenient = target.lenient();
    for test in tests {
        let tested = lenient.test(test.clone(), &Retry::Never)?;
        if !tested.has_failed() || !lenient.fails_again(&tested)? {
            continue;
        }
        let Some(format) = &target.judge.tools.problem.format else {
            return Ok(Some(tested));
        };
        let shrink = Shrink {
            target,
            format,
            deadline: Instant::now() + SHRINK_TIME,
            purpose: Purpose::Pin,
        };
        let (smallest, _) = shrink.run(tested.clone())?;
        let is_steady = lenient.fails_again(&smallest)?;
        return Ok(Some(if is_steady { smallest } else { tested }));
    }
    Ok(None)
}
