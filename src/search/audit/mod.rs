//! Measures a problem's tests: the bounds they reach, and the mistakes that they would let through.

mod fate;
mod record;
mod remedy;

use std::collections::BTreeSet;

pub use record::{Audit, Hole, SourceTally};

use super::inputs::Inputs;
use super::mutate::mutations;
use super::shrink::Failure;
use crate::error::{Context, Result};
use crate::judge::{Entrant, Judge, grade};
use crate::problem::Test;
use crate::program::Source;
use crate::sandbox::interrupted;
use crate::suite::Suite;
use crate::text;
use crate::verify::reference_entrant;
use fate::{Auditor, Fate, Subject, is_slow};
use record::Dependence;
use remedy::remedy;

pub struct AuditOptions {
    pub seed: u64,
    /// Fresh inputs to try on each mutant that passes the tests.
    pub runs: usize,
    /// The most mutants of one source.
    pub mutants: usize,
}

pub fn audit(judge: &Judge, suite: &Suite, options: &AuditOptions) -> Result<Audit> {
    let (jury, problem) = (judge.jury, judge.jury.problem);
    let mut audit = Audit {
        problem: problem.id.clone(),
        tests: suite.tests.len(),
        ..Audit::default()
    };
    bounds(judge, suite, &mut audit)?;
    let (right, wrong): (Vec<_>, Vec<_>) = problem
        .submissions
        .iter()
        .partition(|submission| submission.is_right());
    let wrong: Vec<Entrant> = wrong.into_iter().map(Entrant::labelled).collect();
    let mut entrants: Vec<Entrant> = reference_entrant(jury)?
        .into_iter()
        .chain(right.into_iter().map(Entrant::labelled))
        .collect();
    let mutable = entrants.len();
    for (entrant, result) in std::iter::zip(wrong.iter(), grade(judge, suite, &wrong, None).results)
        .filter(|(_, it)| !it.tests.is_empty())
    {
        let caught_by = result
            .tests
            .iter()
            .filter(|test| test.failed())
            .map(|test| test.name.clone())
            .collect();
        audit.wrong_submissions.push(Dependence {
            submission: entrant.name.clone(),
            caught_by,
        });
    }
    let uncaught = |entrant: &Entrant| {
        audit
            .wrong_submissions
            .iter()
            .any(|it| it.submission == entrant.name && it.caught_by.is_empty())
    };
    entrants.extend(wrong.into_iter().filter(uncaught));

    let auditor = Auditor::new(judge, suite, fresh(judge, options)?);
    let mut sources: Vec<(usize, Source)> = Vec::new();
    for (index, entrant) in entrants.iter().enumerate() {
        let source = entrant
            .source(jury)
            .and_then(|source| jury.host.locate(&source.language).map(|_| source));
        match source {
            Ok(source)
                if sources
                    .iter()
                    .any(|(_, other)| other.hash() == source.hash()) => {}
            Ok(source) => sources.push((index, source)),
            Err(ref error) => jury
                .host
                .events
                .warn(format!("{} is left out: {error}", entrant.name)),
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
        .map(|(tally, (_, source))| Subject {
            tally,
            source,
            mutation: None,
        })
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
                let count = all
                    .len()
                    .min(
                        options
                            .mutants
                            .div_ceil(if is_slow(subject.source) { 4 } else { 1 }),
                    );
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
        audit.remedy = remedy(
            judge,
            &holes.iter().map(|(_, hole)| hole).collect::<Vec<_>>(),
        )?;
    }
    Ok(Audit {
        incomplete: interrupted(),
        ..audit
    })
}

fn bounds(judge: &Judge, suite: &Suite, audit: &mut Audit) -> Result<()> {
    let Some(format) = &judge.jury.problem.format else {
        return Ok(());
    };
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
            tests.push(Test {
                answer: test.answer.clone().parked().doing("keep an answer")?,
                ..test
            });
        }
    }
    tests.truncate(options.runs);
    Ok(tests)
}

fn describe(name: &str, subject: &Subject, failure: &Failure) -> Result<Hole> {
    let source = subject.source.main_text();
    let line = subject
        .mutation
        .as_ref()
        .map(|mutation| source[..mutation.span.start].matches('\n').count());
    let shown = |text: &str| {
        text::visible(
            line.and_then(|line| text.lines().nth(line))
                .unwrap_or_default()
                .trim()
                .as_bytes(),
            160,
        )
    };
    Ok(Hole {
        source: name.into(),
        line: line.map(|line| line + 1),
        original: shown(&source),
        changed: shown(
            &subject
                .mutation
                .as_ref()
                .map(|mutation| mutation.apply(&source))
                .unwrap_or_default(),
        ),
        input: String::from_utf8_lossy(&failure.test.input.bytes().doing("read an input")?)
            .into_owned(),
        verdict: failure.judged.verdict,
        message: failure.judged.message.clone(),
    })
}
