//! Measures a problem's tests: the bounds they reach, and the mistakes that they would let through.

mod killing_inputs;
mod mutant;
mod record;

use std::collections::BTreeSet;

pub use record::{Audit, Hole, SourceTally};

use super::inputs::Inputs;
use super::mutate::mutations;
use super::shrink::Failure;
use crate::error::{Context, Result};
use crate::judge::{Judge, Submission, grade};
use crate::problem::Test;
use crate::program::Source;
use crate::suite::Suite;
use crate::text;
use crate::verify::reference_submission;
use killing_inputs::killing_inputs;
use mutant::{Auditor, Mutant, MutantOutcome, is_slow};
use record::Dependence;

pub struct AuditOptions {
    pub seed: u64,
    /// Fresh inputs to try on each mutant that passes the tests.
    pub runs: usize,
    /// The most mutants of one source.
    pub mutants: usize,
}

pub fn audit(judge: &Judge, suite: &Suite, options: &AuditOptions) -> Result<Audit> {
    let (tools, problem) = (judge.tools, judge.tools.problem);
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
    let wrong: Vec<Submission> = wrong.into_iter().map(Submission::labelled).collect();
    let mut submissions: Vec<Submission> = reference_submission(tools)?
        .into_iter()
        .chain(right.into_iter().map(Submission::labelled))
        .collect();
    let mutable = submissions.len();
    for (submission, result) in
        std::iter::zip(wrong.iter(), grade(judge, suite, &wrong, None).results)
            .filter(|(_, it)| !it.tests.is_empty())
    {
        let caught_by = result
            .tests
            .iter()
            .filter(|test| test.failed())
            .map(|test| test.name.clone())
            .collect();
        audit.wrong_submissions.push(Dependence {
            submission: submission.name.clone(),
            caught_by,
        });
    }
    let uncaught = |submission: &Submission| {
        audit
            .wrong_submissions
            .iter()
            .any(|it| it.submission == submission.name && it.caught_by.is_empty())
    };
    submissions.extend(wrong.into_iter().filter(uncaught));

    let auditor = Auditor::new(judge, suite, fresh(judge, options)?);
    let mut sources: Vec<(usize, Source)> = Vec::new();
    for (index, submission) in submissions.iter().enumerate() {
        let source = submission
            .source(tools)
            .and_then(|source| tools.host.locate(&source.language).map(|_| source));
        match source {
            Ok(source)
                if sources
                    .iter()
                    .any(|(_, other)| other.hash() == source.hash()) => {}
            Ok(source) => sources.push((index, source)),
            Err(ref error) => tools
                .host
                .events
                .warn(format!("{} is left out: {error}", submission.name)),
        }
    }
    audit.sources = sources
        .iter()
        .map(|(index, _)| SourceTally {
            source: submissions[*index].file_name(problem),
            ..SourceTally::default()
        })
        .collect();

    let unchanged: Vec<Mutant> = sources
        .iter()
        .enumerate()
        .map(|(tally, (_, source))| Mutant {
            tally,
            source,
            mutation: None,
        })
        .collect();
    let (mut mutants, mut holes) = (Vec::new(), Vec::new());
    for (mutant, outcome) in auditor.outcomes("checking the solutions", &unchanged)? {
        let tally = &mut audit.sources[mutant.tally];
        match (outcome, mutant.source.language.syntax) {
            (MutantOutcome::Hole(hole), _) => holes.push((mutant, *hole)),
            (MutantOutcome::NotCompiled, _) => tally.skipped = Some("it does not compile".into()),
            (MutantOutcome::Caught, _) => tally.skipped = Some("it fails the tests".into()),
            (MutantOutcome::NoDifference, _) if sources[mutant.tally].0 >= mutable => {
                tally.skipped = Some("no input breaks it".into())
            }
            (MutantOutcome::NoDifference, None) => {
                tally.skipped = Some(format!("{} is not mutated", mutant.source.language.name))
            }
            (MutantOutcome::NoDifference, Some(syntax)) => {
                let all = mutations(&mutant.source.main_text(), syntax);
                let count = all
                    .len()
                    .min(
                        options
                            .mutants
                            .div_ceil(if is_slow(mutant.source) { 4 } else { 1 }),
                    );
                mutants.extend((0..count).map(|index| Mutant {
                    mutation: Some(all[index * all.len() / count].clone()),
                    ..*mutant
                }));
            }
        }
    }
    for (mutant, outcome) in auditor.outcomes("trying mutants", &mutants)? {
        match outcome {
            MutantOutcome::NotCompiled => {}
            MutantOutcome::Caught => audit.sources[mutant.tally].caught += 1,
            MutantOutcome::NoDifference => audit.sources[mutant.tally].no_difference += 1,
            MutantOutcome::Hole(hole) => holes.push((mutant, *hole)),
        }
    }
    for (mutant, (_, failure)) in &holes {
        let tally = &mut audit.sources[mutant.tally];
        tally.holes += 1;
        audit.holes.push(describe(&tally.source, mutant, failure)?);
    }
    if !judge.tools.host.is_cancelled() {
        audit.killing_inputs = killing_inputs(
            judge,
            &holes.iter().map(|(_, hole)| hole).collect::<Vec<_>>(),
        )?;
    }
    Ok(Audit {
        incomplete: judge.tools.host.is_cancelled(),
        ..audit
    })
}

fn bounds(judge: &Judge, suite: &Suite, audit: &mut Audit) -> Result<()> {
    let Some(format) = &judge.tools.problem.format else {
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
    judge.tools.host.events.stage("making fresh inputs", 0);
    let mut inputs = Inputs::new(judge, options.seed, false)?;
    let mut tests = Vec::new();
    while tests.len() < options.runs && !inputs.is_exhausted() && !judge.tools.host.is_cancelled() {
        for test in inputs.batch(None)? {
            tests.push(Test {
                answer: test.answer.clone().spilled().doing("keep an answer")?,
                ..test
            });
        }
    }
    tests.truncate(options.runs);
    Ok(tests)
}

fn describe(name: &str, mutant: &Mutant, failure: &Failure) -> Result<Hole> {
    let source = mutant.source.main_text();
    let line = mutant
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
            &mutant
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
