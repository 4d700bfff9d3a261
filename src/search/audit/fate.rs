//! Puts a program through the tests and, if it passes them, through fresh inputs.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::blob::Hash;
use crate::error::{Error, Result};
use crate::judge::{Contestant, Judge, each_in_order};
use crate::problem::{Test, Verdict};
use crate::program::Source;
use crate::sandbox::Limits;
use crate::search::mutate::Mutation;
use crate::search::shrink::{Failure, lenient, repeats, shrink};
use crate::suite::Suite;

const SHRINK_TIME: Duration = Duration::from_secs(10);

/// A source as it stands, or one of its mutants.
pub struct Subject<'a> {
    pub tally: usize,
    pub source: &'a Source,
    pub mutation: Option<Mutation>,
}

pub enum Fate {
    NotCompiled,
    Caught,
    NoDifference,
    Hole(Box<(Contestant, Failure)>),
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
    pub fn fates<'s>(
        &self,
        stage: &str,
        subjects: &'s [Subject<'s>],
    ) -> Result<Vec<(&'s Subject<'s>, Fate)>> {
        let events = &self.judge.jury.host.events;
        events.stage(stage, subjects.len());
        let fates: Vec<Mutex<Option<Result<Fate>>>> =
            subjects.iter().map(|_| Mutex::default()).collect();
        each_in_order(subjects.len(), |index| {
            *fates[index].lock().unwrap_or_else(PoisonError::into_inner) =
                Some(self.fate(&subjects[index]));
            events.step();
        });
        let finished = |fate: Mutex<Option<Result<Fate>>>| {
            fate.into_inner()
                .ok()?
                .filter(|fate| !fate.as_ref().is_err_and(Error::is_interrupt))
        };
        subjects
            .iter()
            .zip(fates)
            .filter_map(|(subject, fate)| Some(finished(fate)?.map(|fate| (subject, fate))))
            .collect()
    }

    fn fate(&self, subject: &Subject) -> Result<Fate> {
        let changed = subject.mutation.as_ref().map(|mutation| {
            subject
                .source
                .with_main_text(mutation.apply(&subject.source.main_text()))
        });
        let Ok(contestant) = self
            .judge
            .build(changed.as_ref().unwrap_or(subject.source))?
        else {
            return Ok(Fate::NotCompiled);
        };
        let mut originals = self
            .originals
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if changed.is_none() {
            originals.insert(contestant.program.contents());
        } else if originals.contains(&contestant.program.contents()) {
            return Ok(Fate::NoDifference);
        }
        drop(originals);

        let tests = self
            .tests
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        for test in tests {
            if self
                .failure(&contestant, &contestant.limits, test, changed.is_none())?
                .is_some()
            {
                let mut order = self.tests.lock().unwrap_or_else(PoisonError::into_inner);
                order.sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(Fate::Caught);
            }
        }
        // A test that fails only now and then, or only just on time, would close no hole.
        let limits = lenient(contestant.limits);
        for test in self
            .fresh
            .iter()
            .take(
                self.fresh
                    .len()
                    .div_ceil(if is_slow(subject.source) { 10 } else { 1 }),
            )
        {
            let Some(failure) = self.failure(&contestant, &limits, test, false)? else {
                continue;
            };
            if repeats(self.judge, &contestant, &limits, &failure)? {
                let (smallest, _) = shrink(self.judge, &contestant, failure.clone(), SHRINK_TIME)?;
                let steady = if repeats(self.judge, &contestant, &limits, &smallest)? {
                    smallest
                } else {
                    failure
                };
                return Ok(Fate::Hole(Box::new((contestant, steady))));
            }
        }
        Ok(Fate::NoDifference)
    }

    fn failure(
        &self,
        contestant: &Contestant,
        limits: &Limits,
        test: &Test,
        doubt: bool,
    ) -> Result<Option<Failure>> {
        let judged = self.judge.test(contestant, limits, test, &doubt)?;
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
