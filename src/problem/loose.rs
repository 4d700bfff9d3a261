//! Reads a plain folder of inputs and answers as a problem.

mod naming;
mod pairing;

use std::collections::VecDeque;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use self::naming::{Evidence, Named};
use self::pairing::{complete_pairs, pair_up};
use super::listed::{self, ListedTest};
use super::model::{Problem, Tests};
use super::scoring::Scoring;
use super::{data, format};
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::program::is_clutter;

const MOST_DEPTH: usize = 16;
const MOST_ENTRIES: usize = 500_000;
/// [`holds`] is asked about any folder at all, so it gives up early.
const GLANCE_DEPTH: usize = 4;
const GLANCE_ENTRIES: usize = 30_000;

struct Found {
    path: PathBuf,
    /// Relative to the problem's folder.
    shown: String,
    named: Named,
}

#[derive(Default)]
struct Listing {
    files: Vec<Found>,
    /// The subfolders that are problems of their own.
    problems: Vec<String>,
}

pub fn holds(folder: &Path) -> bool {
    let mut found = Listing::default();
    // What was seen before a limit or an unreadable folder is enough to go by.
    let _ = list(folder, GLANCE_DEPTH, GLANCE_ENTRIES, &mut found);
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

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    check_features(folder, events)?;
    let tests = listed::read_tests(
        folder,
        &find_tests(folder, events)?,
        "mend or remove the link",
    )?;
    Ok(Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests,
            scoring: Scoring::PassFail,
        },
    ))
}

/// The tests that the names of a folder's files imply, in natural order.
pub fn find_tests(folder: &Path, events: &Events) -> Result<Vec<ListedTest>> {
    let mut found = Listing::default();
    list(folder, MOST_DEPTH, MOST_ENTRIES, &mut found)?;
    if !found.problems.is_empty() {
        found.problems.sort();
        events.warn(format!(
            "left out, as problems of their own: {}",
            data::listed(&found.problems)
        ));
    }
    let mut pairs =
        complete_pairs(&found.files, events).map_err(|error| error.within(folder.display()))?;
    pairs.sort_by(|(a, _), (b, _)| natord::compare(&a.named.test, &b.named.test));
    let shared = shared_folder(&pairs);
    let test = |(input, answer): (&Found, &Found)| {
        let name = &input.named.test[shared..];
        let name = if name.is_empty() {
            input.shown.clone()
        } else {
            name.into()
        };
        let mut listed = ListedTest::new(name, Some(input.path.clone()), Some(answer.path.clone()));
        listed.test.sample = naming::is_sample(&input.shown);
        listed
    };
    Ok(pairs.into_iter().map(test).collect())
}

/// Collects the files that are named like tests, the shallowest first.
fn list(folder: &Path, most_depth: usize, most_entries: usize, found: &mut Listing) -> Result<()> {
    let mut pending = VecDeque::from([(folder.to_owned(), String::new())]);
    let mut room = most_entries;
    while let Some((current, prefix)) = pending.pop_front() {
        let past_limit = |what: String| {
            Error::usage(format!(
                "{} {what}; give the folder that holds only the tests",
                folder.display()
            ))
        };
        if prefix.matches('/').count() > most_depth {
            return Err(past_limit(format!(
                "nests more than {most_depth} folders deep"
            )));
        }
        let entries = current
            .read_dir()
            .and_then(|all| all.take(room + 1).collect::<io::Result<Vec<DirEntry>>>());
        let entries = entries.reading(&current)?;
        if !prefix.is_empty() && format::of(&current).is_some() {
            found.problems.push(prefix);
            continue;
        }
        for entry in entries {
            room = room
                .checked_sub(1)
                .ok_or_else(|| past_limit(format!("holds more than {most_entries} files")))?;
            let (name, path) = (entry.file_name(), entry.path());
            if is_clutter(&name) {
                continue;
            }
            let shown = format!("{prefix}{}", name.to_string_lossy());
            let own_kind = entry.file_type().reading(&path)?;
            // A broken link stays in, so that reading it is an error that names it.
            let kind = if own_kind.is_symlink() {
                path.metadata().map_or(own_kind, |it| it.file_type())
            } else {
                own_kind
            };
            if kind.is_dir() {
                let loops = own_kind.is_symlink()
                    && current
                        .canonicalize()
                        .reading(&current)?
                        .starts_with(path.canonicalize().reading(&path)?);
                if !loops && name != "target" && name != "venv" {
                    pending.push_back((path, shown + "/"));
                }
            } else if let Some(named) = naming::classify(&shown) {
                if !kind.is_file() && !kind.is_symlink() {
                    return Err(Error::usage(format!(
                        "{} is not a regular file; save the test as one",
                        path.display()
                    )));
                }
                found.files.push(Found { path, shown, named });
            }
        }
    }
    Ok(())
}

/// The length of the folders that all names start with, such as `test/`.
fn shared_folder(pairs: &[(&Found, &Found)]) -> usize {
    let first = pairs.first().map_or("", |(input, _)| &input.named.test);
    let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.find(|&end| {
        pairs
            .iter()
            .all(|(input, _)| input.named.test.starts_with(&first[..end]))
    })
    .unwrap_or(0)
}

/// Looks for signs that comparing standard output with the answers is not how these tests are judged.
fn check_features(folder: &Path, events: &Events) -> Result<()> {
    if folder.join("interactor.cpp").is_file() {
        return Err(Error::usage(format!(
            "{} has an interactor, which loose tests do not support; describe the problem in a problem.toml",
            folder.display()
        )));
    }
    warn_of_unused_checker(folder, events);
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

pub fn warn_of_unused_checker(folder: &Path, events: &Events) {
    let is_checker = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_ascii_lowercase();
        ["check", "checker", "chk", "spj", "correttore"]
            .iter()
            .any(|name| stem == *name)
            && naming::classify(&path.file_name().unwrap_or_default().to_string_lossy()).is_none()
    };
    if let Some(checker) = super::entries(folder)
        .unwrap_or_default()
        .into_iter()
        .find(is_checker)
    {
        let name = checker.file_name().unwrap_or_default().display();
        events.warn(format!(
            "the tests come with {name}, which is used only if --checker names it"
        ));
    }
}

#[cfg(test)]
mod tests;
