//! Puts a program through the tests and, if it passes them, through fresh inputs.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::hash::Hash;
use crate::judge::{CompiledSubmission, Judge, Retry};
use crate::problem::{Test, Verdict};
use crate::program::Source;
use crate::sandbox::Limits;
use crate::search::mutate::Mutation;
use crate::search::shrink::{Failure, lenient, repeats, shrink};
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
    Hole(Box<(CompiledSubmission, Failure)>),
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

    /// In order. After Ctrl-C, only those that were finished.
    pub fn outcomes<'m>(
        &self,
        stage: &str,
        mutants: Vec<Mutant<'m>>,
    ) -> Result<Vec<(Mutant<'m>, MutantOutcome)>> {
        let host = self.judge.tools.host;
        host.events.stage(stage, mutants.len());
        let outcomes: Vec<OnceLock<Result<MutantOutcome>>> =
            mutants.iter().map(|_| OnceLock::new()).collect();
        host.executor.each_in_order(mutants.len(), |index| {
            outcomes[index].get_or_init(|| self.outcome(&mutants[index]));
            host.events.step();
        });
        let mut finished = Vec::new();
        for (mutant, outcome) in mutants.into_iter().zip(outcomes) {
            match outcome.into_inner() {
                Some(Ok(outcome)) => finished.push((mutant, outcome)),
                Some(Err(error)) if !error.is_interrupt() => return Err(error),
                _ => {}
            }
        }
        Ok(finished)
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
        if self.is_caught(
            &compiled,
            if changed.is_none() {
                Retry::Always
            } else {
                Retry::Never
            },
        )? {
            return Ok(MutantOutcome::Caught);
        }
        let share = self
            .fresh
            .len()
            .div_ceil(if is_slow(original) { 10 } else { 1 });
        Ok(
            match self.steady_failure(&compiled, &self.fresh[..share])? {
                Some(failure) => MutantOutcome::Hole(Box::new((compiled, failure))),
                None => MutantOutcome::NoDifference,
            },
        )
    }

    fn is_caught(&self, compiled: &CompiledSubmission, retry: Retry) -> Result<bool> {
        let tests = locked(&self.tests).clone();
        for test in tests {
            if self
                .failure(compiled, &compiled.limits, test, retry)?
                .is_some()
            {
                locked(&self.tests).sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first of `tests` that fails every time, shrunk. One that fails only now and then, or only just
    /// on time, would close no hole.
    fn steady_failure(
        &self,
        compiled: &CompiledSubmission,
        tests: &[Test],
    ) -> Result<Option<Failure>> {
        let limits = lenient(compiled.limits);
        for test in tests {
            let Some(failure) = self.failure(compiled, &limits, test, Retry::Never)? else {
                continue;
            };
            if repeats(self.judge, compiled, &limits, &failure)? {
                let (smallest, _) = shrink(self.judge, compiled, failure.clone(), SHRINK_TIME)?;
                let is_steady = repeats(self.judge, compiled, &limits, &smallest)?;
                return Ok(Some(if is_steady { smallest } else { failure }));
            }
        }
        Ok(None)
    }

    fn failure(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        retry: Retry,
    ) -> Result<Option<Failure>> {
        let judged = self.judge.test(compiled, limits, test, &retry)?;
        match judged.verdict {
            Verdict::Ac => Ok(None),
            Verdict::Je => Err(Error::judge(judged.message)),
            _ => Ok(Some(Failure {
                test: test.clone(),
                judged,
            })),
        }
    }
}
