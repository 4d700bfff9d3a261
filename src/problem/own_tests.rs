//! Picks a source's own tests from a folder that holds those of several, such as `A_1.in` and `B_1.in`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::model::{Problem, Test, Tests};
use super::{data, entries, format};
use crate::engine::Request;
use crate::error::{Error, Result};

/// Drops the loose tests that are named after another source beside the submissions, and says so.
pub fn keep_own_tests(
    request: &Request,
    problem: &mut Problem,
    submissions: &[PathBuf],
) -> Result<()> {
    let (Tests::Given { tests, .. }, None) = (&mut problem.tests, format::of(&problem.folder))
    else {
        return Ok(());
    };
    let foreign = |submission: &PathBuf| {
        foreign_tests(request, &problem.folder, tests, submission).unwrap_or_default()
    };
    let mut choices: BTreeSet<Vec<String>> = submissions.iter().map(foreign).collect();
    let left_out = choices.pop_first().unwrap_or_default();
    if !choices.is_empty() {
        return Err(Error::usage(format!(
            "the tests in {} are named after different sources; grade one source at a time, or choose tests with --test",
            problem.folder.display()
        )));
    }
    if !left_out.is_empty() {
        request.events.warn(format!(
            "left out, as named after another source: {}; `grade --test '*'` runs all",
            data::listed(&left_out)
        ));
        tests.retain(|test| !left_out.contains(&test.name));
    }
    Ok(())
}

fn foreign_tests(
    request: &Request,
    folder: &Path,
    tests: &[Test],
    submission: &Path,
) -> Option<Vec<String>> {
    let submission = submission.canonicalize().ok().filter(|it| it.is_file())?;
    let (home, folder) = (submission.parent()?, folder.canonicalize().ok()?);
    if folder != home && folder.parent() != Some(home) {
        return None;
    }
    let stem = |path: &PathBuf| Some(path.file_stem()?.to_str()?.to_lowercase());
    let mut sources = entries(home).ok()?;
    sources.retain(|path| request.engine.languages.of_file(path).is_some());
    // Tests that are named after their generator, or like anybody's tests, are for every solution.
    let usual = [
        "test", "tests", "sample", "example", "random", "input", "case",
    ];
    let stems: Vec<String> = sources
        .iter()
        .filter_map(stem)
        .filter(|it| !it.starts_with("gen") && !usual.contains(&it.as_str()))
        .collect();
    let owner = |test: &Test| longest_start(&test.name.to_lowercase(), &stems);
    let owners: BTreeSet<&String> = tests.iter().filter_map(owner).collect();
    // `A_brute.cpp` has the tests of `A.cpp`.
    let own = longest_start(&stem(&submission)?, owners.iter().copied());
    // Tests that are all named after one solution may well be meant for its rivals too.
    if own.is_none() && owners.len() < 2 {
        return None;
    }
    // Beside the attempts `1.cpp` and `2.cpp`, the tests `1` and `2` are merely numbered.
    let is_numbered = |test: &Test| test.name.len() <= 2 && test.name.parse::<u8>().is_ok();
    let is_foreign =
        |test: &&Test| owner(test).is_some_and(|it| Some(it) != own) && !is_numbered(test);
    Some(
        tests
            .iter()
            .filter(is_foreign)
            .map(|test| test.name.clone())
            .collect(),
    )
}

/// The longest of the stems with which `name` starts, up to the end of a word or a number.
fn longest_start<'a>(
    name: &str,
    stems: impl IntoIterator<Item = &'a String>,
) -> Option<&'a String> {
    let fits = |stem: &&String| {
        name.strip_prefix(stem.as_str()).is_some_and(|rest| {
            let goes_on = |kind: fn(char) -> bool| stem.ends_with(kind) && rest.starts_with(kind);
            !goes_on(char::is_alphabetic) && !goes_on(char::is_numeric)
        })
    };
    stems.into_iter().filter(fits).max_by_key(|stem| stem.len())
}
