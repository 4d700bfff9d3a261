//! Reads a plain folder of inputs and answers as a problem.

use std::path::{Path, PathBuf};

use super::by_name::find::{Listing, checker_in, find_tests, list};
use super::by_name::naming::{self, Evidence};
use super::by_name::pairing::{ambiguity, pair_up};
use super::model::{Problem, Test, Tests};
use super::scoring::Scoring;
use super::settings::Settings;
use super::{format, listed};
use crate::error::{Context, Error, Result};
use crate::event::Events;

/// [`holds`] is asked about any folder at all, so it gives up early.
const GLANCE_DEPTH: usize = 4;
const GLANCE_ENTRIES: usize = 30_000;

fn is_problem(folder: &Path) -> bool {
    format::of(folder).is_some()
}

pub fn holds(folder: &Path) -> bool {
    let mut found = Listing::default();
    // What was seen before a limit or an unreadable folder is enough to go by.
    let _ = list(folder, is_problem, GLANCE_DEPTH, GLANCE_ENTRIES, &mut found);
    pair_up(&found.files).iter().any(|(test, pair)| {
        match (pair.inputs.first(), pair.answers.is_empty()) {
            // `input.txt` and `output.txt` beside a solution are its author's scratch files.
            (Some(_), false) => !test.is_empty(),
            (Some(input), true) => {
                input.named.evidence == Evidence::Clear && naming::has_digit(test)
            }
            (None, _) => false,
        }
    })
}

/// An input that was found beside a spec.
pub struct Beside {
    pub name: String,
    pub sample: bool,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// Returns the tests in a spec's folder, except those under the `ignored` folders. If they `are_graded`, they must be
/// as clear as those of a plain folder.
pub fn beside_spec(
    folder: &Path,
    ignored: &[PathBuf],
    are_graded: bool,
    events: &Events,
) -> Result<Vec<Beside>> {
    let mut found = Listing::default();
    // A spec may lie in any folder at all, so a limit only ends the look.
    let is_apart = |folder: &Path| is_problem(folder) || folder.join("manifest.toml").is_file();
    let _ = list(folder, is_apart, GLANCE_DEPTH, GLANCE_ENTRIES, &mut found);
    found
        .files
        .retain(|file| !ignored.iter().any(|it| file.path.starts_with(it)));
    if are_graded {
        found.warn_of_bundles(folder, events);
    }
    let mut pairs = Vec::new();
    for (test, pair) in pair_up(&found.files).iter() {
        let answer = pair.answers.first();
        if let Some(input) = pair.inputs.first()
            && !test.is_empty()
            && (answer.is_some() || input.named.evidence == Evidence::Clear)
        {
            if are_graded && pair.inputs.len().max(pair.answers.len()) > 1 {
                return Err(ambiguity(pair.names().collect()).within(folder.display()));
            }
            pairs.push(Beside {
                name: input.shown.clone(),
                sample: false,
                input: input.path.clone(),
                answer: answer.map(|it| it.path.clone()),
            });
        }
    }
    let is_sample = naming::samples_among(pairs.iter().map(|pair| &*pair.name));
    for pair in &mut pairs {
        pair.sample = is_sample(&pair.name);
    }
    pairs.sort_by(|a, b| natord::compare(&a.name, &b.name));
    Ok(pairs)
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    check_features(folder, events)?;
    let tests = listed::read_tests(
        folder,
        &find_tests(folder, is_problem, events)?,
        "mend or remove the link",
    )?;
    Ok(Problem {
        unnamed_checker: checker_in(folder),
        ..with_defaults(folder, id, tests)
    })
}

pub fn with_defaults(folder: &Path, id: String, tests: Vec<Test>) -> Problem {
    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests,
            scoring: Scoring::PassFail,
        },
    );
    Settings::use_default_time(&mut problem);
    problem
}

/// Looks for signs that comparing standard output with the answers is not how these tests are judged.
fn check_features(folder: &Path, events: &Events) -> Result<()> {
    if folder.join("interactor.cpp").is_file() {
        return Err(Error::usage(format!(
            "{} has an interactor, which loose tests do not support; describe the problem in a problem.toml",
            folder.display()
        )));
    }
    let foreign = [
        "problem.conf",
        "problem.cfg",
        "config.ini",
        "config.json",
        "data.yml",
        "info.toml",
        "task.json",
    ];
    for name in foreign.iter().filter(|name| folder.join(name).is_file()) {
        events.warn(format!(
            "the tests come with {name}, whose limits, checker and scores are not read"
        ));
    }
    let real = folder.canonicalize().reading(folder)?;
    let mut enclosing = real.ancestors().skip(1).take(GLANCE_DEPTH);
    if let Some((problem, format)) = enclosing.find_map(|above| Some((above, format::of(above)?))) {
        events.warn(format!(
            "these tests are inside {}, and are judged without its limits, checker and scores; to apply those, give {}",
            format.name,
            problem.display()
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
