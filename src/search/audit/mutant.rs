//! Puts a program through the tests and, if it passes them, through fresh inputs.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::blob::Hash;
use crate::error::{Error, Result};
use crate::judge::{CompiledSubmission, Judge, each_in_order};
use crate::problem::{Test, Verdict};
use crate::program::Source;
use crate::sandbox::Limits;
use crate::search::mutate::Mutation;
use crate::search::shrink::{Failure, lenient, repeats, shrink};
use crate::suite::Suite;

const SHRINK_TIME: Duration = Duration::from_secs(10);

/// A source as it stands, or one of its mutants.
pub struct Mutant<'a> {
    pub tally: usize,
    pub source: &'a Source,
    pub mutation: Option<Mutation>,
}

pub enum MutantOutcome {
    NotCompiled,
    Caught,
    NoDifference,
    Hole(Box<(CompiledSubmission, Failure)>),
}

pub struct Auditor<'a> {
    judge: &'a Judge<'a>,
    /// The tests, with those that lately caught a mutant first.
    tests: Mutex<Vec<&'a Test>>,
    fresh: Vec<Test>,
    /// The builds of the sources as they stand.
    originals: Mutex<HashSet<Hash>>,
}

/// A run in a language that needs an allowance costs some fifty native ones, so it gets a smaller share.
pub fn is_slow(source: &Source) -> bool {
    source.language.allowance.is_some()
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
    pub fn outcomes<'s>(
        &self,
        stage: &str,
        mutants: &'s [Mutant<'s>],
    ) -> Result<Vec<(&'s Mutant<'s>, MutantOutcome)>> {
        let events = &self.judge.tools.host.events;
        events.stage(stage, mutants.len());
        let outcomes: Vec<Mutex<Option<Result<MutantOutcome>>>> =
            mutants.iter().map(|_| Mutex::default()).collect();
        each_in_order(self.judge, mutants.len(), |index| {
            *outcomes[index]
                .lock()
                .unwrap_or_else(PoisonError::into_inner) = Some(self.outcome(&mutants[index]));
            events.step();
        });
        let finished = |outcome: Mutex<Option<Result<MutantOutcome>>>| {
            outcome
                .into_inner()
                .ok()?
                .filter(|outcome| !outcome.as_ref().is_err_and(Error::is_interrupt))
        };
        mutants
            .iter()
            .zip(outcomes)
            .filter_map(|(mutant, outcome)| {
                Some(finished(outcome)?.map(|outcome| (mutant, outcome)))
            })
            .collect()
    }

    fn outcome(&self, mutant: &Mutant) -> Result<MutantOutcome> {
        let changed = mutant.mutation.as_ref().map(|mutation| {
            mutant
                .source
                .with_main_text(mutation.apply(&mutant.source.main_text()))
        });
        let Ok(compiled) = self
            .judge
            .build(changed.as_ref().unwrap_or(mutant.source))?
        else {
            return Ok(MutantOutcome::NotCompiled);
        };
        let mut originals = self
            .originals
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if changed.is_none() {
            originals.insert(compiled.program.contents());
        } else if originals.contains(&compiled.program.contents()) {
            return Ok(MutantOutcome::NoDifference);
        }
        drop(originals);

        let tests = self
            .tests
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        for test in tests {
            if self
                .failure(&compiled, &compiled.limits, test, changed.is_none())?
                .is_some()
            {
                let mut order = self.tests.lock().unwrap_or_else(PoisonError::into_inner);
                order.sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(MutantOutcome::Caught);
            }
        }
        // A test that fails only now and then, or only just on time, would close no hole.
        let limits = lenient(compiled.limits);
        for test in self
            .fresh
            .iter()
            .take(
                self.fresh
                    .len()
                    .div_ceil(if is_slow(mutant.source) { 10 } else { 1 }),
            )
        {
            let Some(failure) = self.failure(&compiled, &limits, test, false)? else {
                continue;
            };
            if repeats(self.judge, &compiled, &limits, &failure)? {
                let (smallest, _) = shrink(self.judge, &compiled, failure.clone(), SHRINK_TIME)?;
                let steady = if repeats(self.judge, &compiled, &limits, &smallest)? {
                    smallest
                } else {
                    failure
                };
                return Ok(MutantOutcome::Hole(Box::new((compiled, steady))));
            }
        }
        Ok(MutantOutcome::NoDifference)
    }

    fn failure(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        retry: bool,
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
