//! Reads an ICPC (Kattis, DOMjudge) problem package in place: legacy, 2025-09 and its drafts.
//!
//! Published packages mix the versions, so a key is honoured wherever its meaning is plain. What would
//! change a verdict and cannot be honoured is refused by name.

mod cases;
mod expectations;
mod glob;
mod groups;
mod languages;
mod limits;
mod links;
mod package;
mod programs;
mod python;
mod submissions;
mod validators;

use std::path::Path;

pub use self::links::Boundary;
use self::package::Package;
use super::model::{Problem, Tests};
use super::scoring::Scoring;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::text;

pub fn holds(folder: &Path) -> bool {
    ["problem.yaml", package::INI]
        .iter()
        .any(|file| folder.join(file).is_file())
        || folder.join("data/secret").is_dir()
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    let package = Package::open(folder, events)?;
    let static_validator = folder.join("static_validator");
    if !package.entries(&static_validator)?.is_empty() {
        let message = "static validators are not supported; remove it to judge by the tests alone";
        return Err(Error::usage(message).within(static_validator.display()));
    }
    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests: Vec::new(),
            scoring: Scoring::PassFail,
        },
    );
    problem.title = match package.title()? {
        Some(title) => title,
        None => text::visible(
            limits::ini_value(&package, "name")?
                .unwrap_or_default()
                .as_bytes(),
            200,
        ),
    };
    if let Some(allowed) = package.settings.get("languages") {
        let codes = allowed.words()?;
        problem.languages = (codes != ["all"]).then(|| {
            codes
                .iter()
                .flat_map(|code| languages::ids_of(code))
                .collect()
        });
    }
    problem.uses = languages::contest_choices(folder, events)?;
    problem.prefers_pypy = languages::prefers_pypy(folder)?;
    problem.harness.include = package.include()?;
    package.name_ignored_folders()?;
    problem.shows_submission = !package.legacy;
    problem.is_legal = Some(package::is_legal);
    problem.constants = package.constants.clone();
    limits::apply(&package, &mut problem)?;
    validators::apply_output(&package, &mut problem)?;
    validators::apply_input(&package, &mut problem)?;
    let (tests, data) = cases::read(&package, &mut problem)?;
    let scoring = groups::scoring(&package, &data, problem.checker.is_custom())?;
    submissions::apply(&package, &tests, &scoring, &mut problem)?;
    problem.tests = Tests::Given { tests, scoring };
    Ok(problem)
}

#[cfg(test)]
mod tests;
