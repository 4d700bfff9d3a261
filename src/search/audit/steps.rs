//! The steps of an audit, in their order.

use std::collections::BTreeSet;
use std::time::Duration;

use super::killing_inputs::killing_inputs;
use super::mutant::{Auditor, Mutant, MutantOutcome, is_slow};
use super::record::{Audit, Hole, SourceTally};
use super::solutions::{Solution, dependences, solutions};
use crate::error::{Context, Result};
use crate::judge::{CompiledSubmission, Judge};
use crate::problem::Test;
use crate::search::budget::SearchBudget;
use crate::search::climb::Climb;
use crate::search::inputs::Inputs;
use crate::search::mutate::mutations;
use crate::search::sources::InputOptions;
use crate::search::target::{Target, Tested};
use crate::suite::{Spread, Suite};
use crate::text;

pub struct AuditOptions {
    pub seed: u64,
    /// Fresh inputs to try on each mutant that passes the tests.
    pub runs: usize,
    /// The most mutants of one source.
    pub mutants: usize,
    /// How long to climb towards a timeout of each solution that is labelled too slow and passes.
    pub climb: Option<Duration>,
}

impl AuditOptions {
    fn inputs<'a>(&self) -> InputOptions<'a> {
        InputOptions {
            seed: self.seed,
            ..InputOptions::default()
        }
    }
}

pub fn audit(judge: &Judge, suite: &Suite, options: &AuditOptions) -> Result<Audit> {
    let mut audit = Audit {
        problem: judge.tools.problem.id.clone(),
        tests: suite.tests.len(),
        ..Audit::default()
    };
    bounds(judge, suite, &mut audit)?;
    if judge.tools.problem.interactor.is_none() {
        audit.answers = Spread::of(suite.tests.iter().map(|test| &test.answer))?;
    }
    audit.wrong_submissions = dependences(judge, suite)?;
    let auditor = Auditor::new(judge, suite, fresh(judge, options)?);
    let solutions = solutions(judge, &audit.wrong_submissions)?;
    let empty_tally = |solution: &Solution| SourceTally {
        source: solution.file.clone(),
        ..SourceTally::default()
    };
    audit.sources = solutions.iter().map(empty_tally).collect();

    let unchanged = solutions.iter().enumerate();
    let unchanged = unchanged
        .map(|(solution, it)| Mutant {
            solution,
            source: &it.source,
            mutation: None,
        })
        .collect();
    let (mut mutants, mut holes) = (Vec::new(), Vec::new());
    for (original, outcome) in auditor.outcomes("checking the solutions", unchanged)? {
        let skipped = &mut audit.sources[original.solution].skipped;
        match outcome {
            MutantOutcome::Hole(hole) => holes.push((original, *hole)),
            MutantOutcome::NotCompiled => *skipped = Some("it does not compile".into()),
            MutantOutcome::Caught => *skipped = Some("it fails the tests".into()),
            MutantOutcome::NoDifference if !solutions[original.solution].is_right => {
                let solution = &solutions[original.solution];
                match timeout(judge, solution, options)? {
                    Some(hole) => holes.push((original, hole)),
                    None => *skipped = Some("no input breaks it".into()),
                }
            }
            MutantOutcome::NoDifference => match mutants_of(&original, options.mutants) {
                Some(chosen) => mutants.extend(chosen),
                None => {
                    *skipped = Some(format!("{} is not mutated", original.source.language.name))
                }
            },
        }
    }
    for wrong in &mut audit.wrong_submissions {
        let mut broken = holes.iter().map(|(it, _)| &solutions[it.solution]);
        wrong.is_hole = broken.any(|it| it.names.contains(&wrong.submission));
    }
    for (mutant, outcome) in auditor.outcomes("trying mutants", mutants)? {
        match outcome {
            MutantOutcome::NotCompiled => {}
            MutantOutcome::Caught => audit.sources[mutant.solution].caught += 1,
            MutantOutcome::NoDifference => audit.sources[mutant.solution].no_difference += 1,
            MutantOutcome::Hole(hole) => holes.push((mutant, *hole)),
        }
    }
    for (mutant, (_, failure)) in &holes {
        let tally = &mut audit.sources[mutant.solution];
        tally.holes += 1;
        audit.holes.push(describe(&tally.source, mutant, failure)?);
    }
    if !judge.tools.request.is_cancelled() {
        audit.killing_inputs = killing_inputs(
            judge,
            &holes.iter().map(|(_, hole)| hole).collect::<Vec<_>>(),
        )?;
    }
    Ok(Audit {
        incomplete: judge.tools.request.is_cancelled(),
        ..audit
    })
}

/// Climbs to an input on which a solution that is labelled too slow needs twice the limit, so that it
/// times out on any machine.
fn timeout(
    judge: &Judge,
    solution: &Solution,
    options: &AuditOptions,
) -> Result<Option<(CompiledSubmission, Tested)>> {
    let Some(time) = options.climb.filter(|_| solution.is_labelled_slow) else {
        return Ok(None);
    };
    let Ok(compiled) = judge.build(&solution.source)? else {
        return Ok(None);
    };
    judge
        .tools
        .request
        .events
        .stage(format!("slowing down {}", solution.file), 0);
    let inputs = InputOptions {
        submission: Some(&solution.source),
        ..options.inputs()
    };
    let climb = Climb::new(Target::new(judge, &compiled).lenient(), inputs)?;
    let found = climb.run(&SearchBudget::new(judge, Some(time), None))?;
    Ok(found.failure.map(|failure| (compiled, failure)))
}

/// At most `most` mutants, spread evenly over the source. `None` if its language cannot be mutated.
fn mutants_of<'a>(original: &Mutant<'a>, most: usize) -> Option<Vec<Mutant<'a>>> {
    let source = original.source;
    let all = mutations(&source.main_text(), source.language.syntax?);
    let count = all
        .len()
        .min(most.div_ceil(if is_slow(source) { 4 } else { 1 }));
    let mutant = |index: usize| Mutant {
        mutation: Some(all[index * all.len() / count].clone()),
        ..*original
    };
    Some((0..count).map(mutant).collect())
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
    judge.tools.request.events.stage("making fresh inputs", 0);
    if !judge.tools.has_answers()? {
        judge.tools.reference()?;
    }
    let mut inputs = Inputs::new(judge, options.inputs())?;
    let mut tests = Vec::new();
    let budget = SearchBudget::new(judge, None, Some(options.runs as u64));
    while !budget.is_over() && !inputs.is_exhausted() {
        for test in inputs.batch(&budget)? {
            budget.spend(1);
            tests.push(Test {
                answer: test.answer.clone().spilled().doing("keep an answer")?,
                ..test
            });
        }
    }
    tests.truncate(options.runs);
    Ok(tests)
}

fn describe(name: &str, mutant: &Mutant, failure: &Tested) -> Result<Hole> {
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
