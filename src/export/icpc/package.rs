//! Puts the parts of a package together.

use super::legacy_groups::{Tree, share_arguments};
use super::legacy_labels::Labeller;
use super::validators::Validators;
use super::version::Version;
use super::{data, groups, labels, metadata, submissions};
use crate::check::{Checker, Comparison};
use crate::engine::{Request, Source};
use crate::error::Result;
use crate::export::booklet::{self, Chapter};
use crate::export::exercise;
use crate::export::files::Files;
use crate::export::record::Exported;
use crate::judge::derive_time_limit;
use crate::problem::statement::{self, Statement};
use crate::problem::{Problem, Scoring};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};

pub fn package(
    request: &Request,
    mut problem: Problem,
    version: Version,
) -> Result<(Files, Exported)> {
    let (mut files, mut notes) = (Files::default(), Vec::new());
    let tools = ProblemTools::new(request, &problem);
    let (own_suite, limits) = (Suite::open(&tools)?, derive_time_limit(&tools)?);
    let suite = with_public_samples(&problem, &own_suite, version, &mut notes)?;
    let dialogues = statement::dialogues(&problem)?;
    let is_scored = suite.scoring != Scoring::PassFail;
    let validators = Validators::add(&mut files, &tools, version, is_scored, &mut notes)?;
    let tree =
        (version == Version::Legacy).then(|| Tree::new(&suite, validators.judging.writes_scores));
    let tree = tree.transpose()?;
    let folders = match &tree {
        Some(tree) => tree.folders(!dialogues.is_empty()),
        None => groups::folders(&suite, &mut notes)?,
    };
    data::add(&mut files, &tools, &suite, &folders, &validators);
    data::add_dialogues(&mut files, &dialogues, version);
    data::add_validator_tests(&mut files, &tools, version)?;
    metadata::add(
        &mut files,
        &tools,
        limits,
        is_scored,
        &validators,
        &mut notes,
    )?;
    notes.extend(exercise::losses(&problem, &suite));
    let candidates = submissions::candidates(&tools, &mut notes)?;
    drop(tools);

    // From here on the problem is what a package makes of it.
    let had_allowances = std::mem::take(&mut problem.allowances);
    if had_allowances {
        notes.push("the extra time and memory of slower languages".into());
    }
    let had_files = std::mem::take(&mut problem.io).has_files();
    if had_files {
        notes.push("the named input and output files: solutions use the standard streams".into());
    }
    let had_matcher = matches!(problem.checker, Checker::Match(_));
    if had_matcher {
        problem.checker = Checker::Compare(Comparison::TOKENS);
    }
    let tools = ProblemTools::new(request, &problem);
    add_statement(&mut files, &tools, &own_suite, limits, version, &mut notes)?;
    let is_in_doubt = |source: &Source| {
        had_files || had_matcher || (had_allowances && source.language.allowance.is_some())
    };
    let candidates =
        submissions::keep_sound(candidates, is_in_doubt, &tools, &suite, limits, &mut notes)?;
    drop(tools);

    // The candidates hold their drivers already.
    problem.harness.drivers.clear();
    problem.harness.function = None;
    let tools = ProblemTools::new(request, &problem);
    let labeller = tree
        .as_ref()
        .map(|tree| Labeller::new(&tools, &suite, tree, limits));
    let (labeller, mut placed) = (labeller.transpose()?, Vec::new());
    for mut candidate in candidates {
        let place = match &labeller {
            Some(labeller) => labeller.place(&mut candidate)?,
            None => Ok(labels::place(&candidate)),
        };
        match place {
            Ok(place) => placed.push((candidate, place)),
            Err(reason) => notes.push(format!("{}: {reason}", candidate.label.name)),
        }
    }
    let submissions = placed.len();
    submissions::add(&mut files, placed, &mut notes);
    let exported = Exported {
        tests: suite.tests.len(),
        submissions,
        not_carried: notes,
    };
    Ok((files, exported))
}

/// Judges hand out the files of samples, so an interactor's inputs go with the secret tests. So does a sample
/// that cannot lie in one folder with the first.
fn with_public_samples(
    problem: &Problem,
    suite: &Suite,
    version: Version,
    notes: &mut Vec<String>,
) -> Result<Suite> {
    let first = suite.tests.iter().find(|test| test.sample);
    let mut tests = suite.tests.clone();
    for test in tests.iter_mut().filter(|test| test.sample) {
        test.sample = problem.interactor.is_none();
        if test.sample
            && version == Version::Legacy
            && first.is_some_and(|it| !share_arguments(it, test))
        {
            test.sample = false;
            notes.push(format!(
                "{} as a sample, except in problem.html: its validators' arguments differ from the first one's",
                test.name
            ));
        }
    }
    Suite::new(tests, suite.scoring.clone())
}

fn add_statement(
    files: &mut Files,
    tools: &ProblemTools,
    suite: &Suite,
    limits: Limits,
    version: Version,
    notes: &mut Vec<String>,
) -> Result<()> {
    // DOMjudge reads no LaTeX, and adds nothing to this page.
    let chapter = Chapter::new(tools, &suite.tests, limits, notes)?;
    files.add_text("problem.html", booklet::page("", &[chapter])?);
    let latex = Statement::read(tools.problem, tools.encoding())?.latex(&suite.tests);
    let folder = version.statement_folder();
    files.add_text(format!("{folder}/problem.en.tex"), latex.text);
    for (name, bytes) in latex.images {
        files.add(format!("{folder}/{name}"), bytes.into());
    }
    for loss in latex.losses {
        if !notes.contains(&loss) {
            notes.push(loss);
        }
    }
    Ok(())
}
