//! Measures a problem's tests: the bounds they reach, and the mistakes that they would let through.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;

use super::inputs::Inputs;
use super::mutate::{Mutation, mutations};
use super::shrink::{Failure, lenient, repeats, shrink};
use crate::blob::Hash;
use crate::error::{Context, Error, Exit, Result};
use crate::judge::{Contestant, Entrant, Judge, each_in_order, grade};
use crate::problem::{Test, Verdict};
use crate::program::Source;
use crate::sandbox::{Limits, interrupted};
use crate::suite::Suite;
use crate::text;
use crate::verify::reference_entrant;

const SHRINK_TIME: Duration = Duration::from_secs(10);

pub struct AuditOptions {
    pub seed: u64,
    /// Fresh inputs to try on each mutant that passes the tests.
    pub runs: usize,
    /// The most mutants of one source.
    pub mutants: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub problem: String,
    pub tests: usize,
    pub incomplete: bool,
    pub bounds: usize,
    pub unreached_bounds: Vec<String>,
    pub wrong_submissions: Vec<Dependence>,
    pub sources: Vec<SourceTally>,
    pub holes: Vec<Hole>,
    /// The tests that `--harden` added.
    pub pinned: Vec<String>,
    /// A few inputs that between them close every hole.
    #[serde(skip)]
    pub remedy: Vec<Vec<u8>>,
}

#[derive(Debug, Serialize)]
pub struct Dependence {
    pub submission: String,
    pub caught_by: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct SourceTally {
    pub source: String,
    pub caught: usize,
    pub holes: usize,
    pub no_difference: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
}

/// A program that passes every test and is wrong.
#[derive(Debug, Serialize)]
pub struct Hole {
    pub source: String,
    /// None if the source is wrong as it stands.
    pub line: Option<usize>,
    pub original: String,
    pub changed: String,
    pub input: String,
    pub verdict: Verdict,
    pub message: String,
}

impl Audit {
    pub fn exit(&self) -> Exit {
        match () {
            () if self.incomplete => Exit::Interrupted,
            () if self.holes.is_empty() || !self.pinned.is_empty() => Exit::Success,
            () => Exit::Rejected,
        }
    }
}

/// A source as it stands, or one of its mutants.
struct Subject<'a> {
    tally: usize,
    source: &'a Source,
    mutation: Option<Mutation>,
}

enum Fate {
    NotCompiled,
    Caught,
    NoDifference,
    Hole(Box<(Contestant, Failure)>),
}

struct Auditor<'a> {
    judge: &'a Judge<'a>,
    /// The tests, with those that lately caught a mutant first.
    tests: Mutex<Vec<&'a Test>>,
    fresh: Vec<Test>,
    /// The builds of the sources as they stand.
    originals: Mutex<HashSet<Hash>>,
}

pub fn audit(judge: &Judge, suite: &Suite, options: &AuditOptions) -> Result<Audit> {
    let (jury, problem) = (judge.jury, judge.jury.problem);
    let mut audit = Audit { problem: problem.id.clone(), tests: suite.tests.len(), ..Audit::default() };
    bounds(judge, suite, &mut audit)?;
    let (right, wrong): (Vec<_>, Vec<_>) =
        problem.submissions.iter().partition(|submission| submission.is_right());
    let wrong: Vec<Entrant> = wrong.into_iter().map(Entrant::labelled).collect();
    let mut entrants: Vec<Entrant> =
        reference_entrant(jury)?.into_iter().chain(right.into_iter().map(Entrant::labelled)).collect();
    let mutable = entrants.len();
    for (entrant, result) in std::iter::zip(wrong.iter(), grade(judge, suite, &wrong, None).results)
        .filter(|(_, it)| !it.tests.is_empty())
    {
        let caught_by =
            result.tests.iter().filter(|test| test.failed()).map(|test| test.name.clone()).collect();
        audit.wrong_submissions.push(Dependence { submission: entrant.name.clone(), caught_by });
    }
    let uncaught = |entrant: &Entrant| {
        audit.wrong_submissions.iter().any(|it| it.submission == entrant.name && it.caught_by.is_empty())
    };
    entrants.extend(wrong.into_iter().filter(uncaught));

    let auditor = Auditor {
        judge,
        tests: Mutex::new(suite.tests.iter().collect()),
        fresh: fresh(judge, options)?,
        originals: Mutex::default(),
    };
    let mut sources: Vec<(usize, Source)> = Vec::new();
    for (index, entrant) in entrants.iter().enumerate() {
        let source =
            entrant.source(jury).and_then(|source| jury.host.locate(&source.language).map(|_| source));
        match source {
            Ok(source) if sources.iter().any(|(_, other)| other.hash() == source.hash()) => {}
            Ok(source) => sources.push((index, source)),
            Err(ref error) => jury.host.events.warn(format!("{} is left out: {error}", entrant.name)),
        }
    }
    audit.sources = sources
        .iter()
        .map(|(index, _)| SourceTally {
            source: entrants[*index].file_name(problem),
            ..SourceTally::default()
        })
        .collect();

    let unchanged: Vec<Subject> = sources
        .iter()
        .enumerate()
        .map(|(tally, (_, source))| Subject { tally, source, mutation: None })
        .collect();
    let (mut mutants, mut holes) = (Vec::new(), Vec::new());
    for (subject, fate) in auditor.fates("checking the solutions", &unchanged)? {
        let tally = &mut audit.sources[subject.tally];
        match (fate, subject.source.language.syntax) {
            (Fate::Hole(hole), _) => holes.push((subject, *hole)),
            (Fate::NotCompiled, _) => tally.skipped = Some("it does not compile".into()),
            (Fate::Caught, _) => tally.skipped = Some("it fails the tests".into()),
            (Fate::NoDifference, _) if sources[subject.tally].0 >= mutable => {
                tally.skipped = Some("no input breaks it".into())
            }
            (Fate::NoDifference, None) => {
                tally.skipped = Some(format!("{} is not mutated", subject.source.language.name))
            }
            (Fate::NoDifference, Some(syntax)) => {
                let all = mutations(&subject.source.main_text(), syntax);
                let count =
                    all.len().min(options.mutants.div_ceil(if is_slow(subject.source) { 4 } else { 1 }));
                mutants.extend((0..count).map(|index| Subject {
                    mutation: Some(all[index * all.len() / count].clone()),
                    ..*subject
                }));
            }
        }
    }
    for (subject, fate) in auditor.fates("trying mutants", &mutants)? {
        match fate {
            Fate::NotCompiled => {}
            Fate::Caught => audit.sources[subject.tally].caught += 1,
            Fate::NoDifference => audit.sources[subject.tally].no_difference += 1,
            Fate::Hole(hole) => holes.push((subject, *hole)),
        }
    }
    for (subject, (_, failure)) in &holes {
        let tally = &mut audit.sources[subject.tally];
        tally.holes += 1;
        audit.holes.push(describe(&tally.source, subject, failure)?);
    }
    if !interrupted() {
        audit.remedy = remedy(judge, &holes.iter().map(|(_, hole)| hole).collect::<Vec<_>>())?;
    }
    Ok(Audit { incomplete: interrupted(), ..audit })
}

/// A run in a language that needs an allowance costs some fifty native ones, so it gets a smaller share.
fn is_slow(source: &Source) -> bool {
    source.language.allowance.is_some()
}

fn bounds(judge: &Judge, suite: &Suite, audit: &mut Audit) -> Result<()> {
    let Some(format) = &judge.jury.problem.format else { return Ok(()) };
    let mut reached = BTreeSet::new();
    for test in &suite.tests {
        reached.extend(format.reached(&test.input.bytes().doing("read a test")?));
    }
    let bounds = format.bounds();
    audit.bounds = bounds.len();
    audit.unreached_bounds = bounds
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !reached.contains(index))
        .map(|(_, it)| it.description)
        .collect();
    Ok(())
}

/// The inputs that every surviving mutant is tried on.
fn fresh(judge: &Judge, options: &AuditOptions) -> Result<Vec<Test>> {
    judge.jury.host.events.stage("making fresh inputs", 0);
    let mut inputs = Inputs::new(judge, options.seed, false)?;
    let mut tests = Vec::new();
    while tests.len() < options.runs && !inputs.is_exhausted() && !interrupted() {
        for test in inputs.batch(None)? {
            tests.push(Test { answer: test.answer.clone().parked().doing("keep an answer")?, ..test });
        }
    }
    tests.truncate(options.runs);
    Ok(tests)
}

impl Auditor<'_> {
    /// In order. After Ctrl-C, only those that were finished.
    fn fates<'s>(&self, stage: &str, subjects: &'s [Subject<'s>]) -> Result<Vec<(&'s Subject<'s>, Fate)>> {
        let events = &self.judge.jury.host.events;
        events.stage(stage, subjects.len());
        let fates: Vec<Mutex<Option<Result<Fate>>>> = subjects.iter().map(|_| Mutex::default()).collect();
        each_in_order(subjects.len(), |index| {
            *fates[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(self.fate(&subjects[index]));
            events.step();
        });
        let finished = |fate: Mutex<Option<Result<Fate>>>| {
            fate.into_inner().ok()?.filter(|fate| !fate.as_ref().is_err_and(Error::is_interrupt))
        };
        subjects
            .iter()
            .zip(fates)
            .filter_map(|(subject, fate)| Some(finished(fate)?.map(|fate| (subject, fate))))
            .collect()
    }

    fn fate(&self, subject: &Subject) -> Result<Fate> {
        let changed = subject
            .mutation
            .as_ref()
            .map(|mutation| subject.source.with_main_text(mutation.apply(&subject.source.main_text())));
        let Ok(contestant) = self.judge.build(changed.as_ref().unwrap_or(subject.source))? else {
            return Ok(Fate::NotCompiled);
        };
        let mut originals = self.originals.lock().unwrap_or_else(PoisonError::into_inner);
        if changed.is_none() {
            originals.insert(contestant.program.contents());
        } else if originals.contains(&contestant.program.contents()) {
            return Ok(Fate::NoDifference);
        }
        drop(originals);

        let tests = self.tests.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for test in tests {
            if self.failure(&contestant, &contestant.limits, test, changed.is_none())?.is_some() {
                let mut order = self.tests.lock().unwrap_or_else(PoisonError::into_inner);
                order.sort_by_key(|other| !std::ptr::eq(*other, test));
                return Ok(Fate::Caught);
            }
        }
        // A test that fails only now and then, or only just on time, would close no hole.
        let limits = lenient(contestant.limits);
        for test in
            self.fresh.iter().take(self.fresh.len().div_ceil(if is_slow(subject.source) { 10 } else { 1 }))
        {
            let Some(failure) = self.failure(&contestant, &limits, test, false)? else { continue };
            if repeats(self.judge, &contestant, &limits, &failure)? {
                let (smallest, _) = shrink(self.judge, &contestant, failure.clone(), SHRINK_TIME)?;
                let steady =
                    if repeats(self.judge, &contestant, &limits, &smallest)? { smallest } else { failure };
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
        let judged = self.judge.test(&contestant.program, limits, test, &doubt)?;
        match judged.verdict {
            Verdict::Ac => Ok(None),
            Verdict::Je => Err(Error::judge(judged.message)),
            _ => Ok(Some(Failure { test: test.clone(), judged })),
        }
    }
}

fn describe(name: &str, subject: &Subject, failure: &Failure) -> Result<Hole> {
    let source = subject.source.main_text();
    let line = subject.mutation.as_ref().map(|mutation| source[..mutation.span.start].matches('\n').count());
    let shown = |text: &str| {
        text::visible(line.and_then(|line| text.lines().nth(line)).unwrap_or_default().trim().as_bytes(), 160)
    };
    Ok(Hole {
        source: name.into(),
        line: line.map(|line| line + 1),
        original: shown(&source),
        changed: shown(
            &subject.mutation.as_ref().map(|mutation| mutation.apply(&source)).unwrap_or_default(),
        ),
        input: String::from_utf8_lossy(&failure.test.input.bytes().doing("read an input")?).into_owned(),
        verdict: failure.judged.verdict,
        message: failure.judged.message.clone(),
    })
}

/// Greedily picks the input that closes the most holes, until none is open.
fn remedy(judge: &Judge, holes: &[&(Contestant, Failure)]) -> Result<Vec<Vec<u8>>> {
    /// How many inputs are tried on all open holes before the best is taken.
    const CHOICES: usize = 6;
    judge.jury.host.events.stage("choosing inputs", 0);
    let closes = |input: usize, hole: usize| -> Result<bool> {
        let (contestant, test) = (&holes[hole].0, &holes[input].1.test);
        let limits = lenient(contestant.limits);
        let failure = || {
            Ok(Failure {
                judged: judge.test(&contestant.program, &limits, test, &false)?,
                test: test.clone(),
            })
        };
        Ok(input == hole
            || failure().and_then(|it| {
                Ok(it.judged.verdict != Verdict::Ac && repeats(judge, contestant, &limits, &it)?)
            })?)
    };
    let (mut open, mut chosen): (Vec<usize>, _) = ((0..holes.len()).collect(), Vec::new());
    while !open.is_empty() {
        let left_open = |&input: &usize| -> Result<(Vec<usize>, usize)> {
            let left = open
                .par_iter()
                .filter_map(|&hole| closes(input, hole).map(|closed| (!closed).then_some(hole)).transpose());
            Ok((left.collect::<Result<_>>()?, input))
        };
        let choices: Vec<_> =
            open.iter().step_by(open.len().div_ceil(CHOICES)).map(left_open).collect::<Result<_>>()?;
        let Some((left, input)) = choices.into_iter().min_by_key(|(left, _)| left.len()) else { break };
        chosen.push(holes[input].1.test.input.slice(0, u64::MAX).doing("read an input")?);
        open = left;
    }
    Ok(chosen)
}
