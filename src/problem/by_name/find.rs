//! Finds the tests in a folder by the names of its files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{self, Role};
use super::pairing::{Found, complete_pairs};
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::problem::invocation::Invocation;
use crate::problem::listed::ListedTest;
use crate::problem::{Archive, Bounds, compressed, data, entries};
use crate::sources::is_clutter;

const MOST_DEPTH: usize = 16;
const MOST_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Found>,
    /// The subfolders that are problems of their own.
    pub problems: Vec<String>,
    /// The archives that may hold more tests.
    bundles: Vec<String>,
}

impl Listing {
    pub fn warn_of_bundles(&mut self, folder: &Path, events: &Events) {
        self.bundles
            .retain(|name| may_hold_tests(&folder.join(name)));
        self.bundles.sort();
        compressed::warn_of_bundles(folder, &self.bundles, events);
    }
}

/// The tests that the names of a folder's files imply, in natural order.
pub fn find_tests(
    folder: &Path,
    is_problem: fn(&Path) -> bool,
    events: &Events,
) -> Result<Vec<ListedTest>> {
    let mut found = Listing::default();
    list(folder, is_problem, MOST_DEPTH, MOST_ENTRIES, &mut found)?;
    if !found.problems.is_empty() {
        found.problems.sort();
        events.warn(format!(
            "left out, as problems of their own: {}",
            data::listed(&found.problems)
        ));
    }
    found.warn_of_bundles(folder, events);
    let mut pairs =
        complete_pairs(&found.files, events).map_err(|error| error.within(folder.display()))?;
    pairs.sort_by(|(a, _), (b, _)| natord::compare(&a.named.test, &b.named.test));
    let shared = shared_folder(&pairs);
    let is_sample = naming::samples_among(pairs.iter().map(|(input, _)| &*input.shown));
    let test = |(input, answer): (&Found, Option<&Found>)| {
        let name = &input.named.test[shared..];
        let name = if name.is_empty() {
            input.shown.clone()
        } else {
            name.into()
        };
        let stdin = Some(input.path.clone()).filter(|path| !holds_arguments(path));
        let mut listed = ListedTest::new(name, stdin, answer.map(|it| it.path.clone()));
        listed.test.lacks_answer = answer.is_none().then(|| input.shown.clone());
        listed.test.sample = answer.is_some() && is_sample(&input.shown);
        listed.test.invoke_with(&Invocation::beside(&input.path)?);
        Ok(listed)
    };
    pairs.into_iter().map(test).collect()
}

/// Only a zip can be looked into, so any other archive may.
fn may_hold_tests(archive: &Path) -> bool {
    let names = || {
        let file = std::fs::File::open(archive).ok()?;
        Archive::open(file, Bounds::WIDEST, Default::default())
            .ok()?
            .names()
            .ok()
    };
    let is_test = |name: &String| {
        naming::classify(name)
            .is_some_and(|it| it.role != Role::Output && it.evidence == naming::Evidence::Clear)
    };
    names().is_none_or(|names| names.iter().any(is_test))
}

/// A test that has no input is known by its `NAME.args`.
pub fn holds_arguments(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "args")
}

fn add_tests_without_input(files: &mut Vec<Found>) {
    let inputs = files.iter().filter(|it| it.named.role == Role::Input);
    let mut known: HashSet<String> = inputs.map(|it| it.named.test.clone()).collect();
    let stand_in = |answer: &Found| {
        let path = answer.path.with_extension("args");
        (!known.contains(&answer.named.test) && path.is_file()).then_some(())?;
        known.insert(answer.named.test.clone());
        Some(Found {
            path,
            shown: Path::new(&answer.shown)
                .with_extension("args")
                .display()
                .to_string(),
            named: naming::Named {
                role: Role::Input,
                test: answer.named.test.clone(),
                evidence: naming::Evidence::Clear,
            },
        })
    };
    let added: Vec<Found> = files.iter().filter_map(stand_in).collect();
    files.extend(added);
}

/// Collects the files that are named like tests, except in subfolders that are problems themselves.
pub fn list(
    folder: &Path,
    is_problem: fn(&Path) -> bool,
    most_depth: usize,
    most_entries: usize,
    found: &mut Listing,
) -> Result<()> {
    let past_limit = |what: String| {
        Error::usage(format!(
            "{} {what}; give the folder that holds only the tests",
            folder.display()
        ))
    };
    // A fault ends only its own branch, since a caller may go by whatever else can be seen.
    let mut outcome = Ok(());
    let mut walk = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .into_iter();
    for seen in 1.. {
        let Some(entry) = walk.next() else { break };
        if seen > most_entries {
            return Err(past_limit(format!("holds more than {most_entries} files")));
        }
        let (path, kind) = match entry {
            Ok(entry) => (entry.path().to_owned(), Some(entry.file_type())),
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path() {
                // A broken link stays in, so that reading it is an error that names it.
                Some(path) if path.is_symlink() && !path.exists() => (path.to_owned(), None),
                _ => {
                    outcome = outcome.and(Err(error).reading(folder));
                    continue;
                }
            },
        };
        let name = path.file_name().unwrap_or_default();
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        let shown = relative.to_string_lossy().into_owned();
        if !kind.is_some_and(|it| it.is_dir()) {
            if is_clutter(name) {
                continue;
            }
            let plain = compressed::plain_name(&shown).unwrap_or(&shown);
            let Some(named) = naming::classify(plain) else {
                found
                    .bundles
                    .extend(compressed::is_bundle(&shown).then_some(shown));
                continue;
            };
            if kind.is_some_and(|it| !it.is_file()) {
                let message = format!(
                    "{} is not a regular file; save the test as one",
                    path.display()
                );
                outcome = outcome.and(Err(Error::usage(message)));
                continue;
            }
            if let Some(path) = compressed::stands_for(&path) {
                found.files.push(Found {
                    path,
                    shown: plain.into(),
                    named,
                });
            }
        } else if is_clutter(name)
            || name == "target"
            || name == "venv"
            || path.extension().is_some_and(|it| it == "files")
            || is_link_upwards(&path)
        {
            walk.skip_current_dir();
        } else if relative.iter().count() > most_depth {
            outcome = outcome.and(Err(past_limit(format!(
                "nests more than {most_depth} folders deep"
            ))));
            walk.skip_current_dir();
        } else if is_problem(&path) {
            found.problems.push(shown + "/");
            walk.skip_current_dir();
        }
    }
    add_tests_without_input(&mut found.files);
    outcome
}

/// Whether this is a link to a folder above itself, perhaps above the problem too.
fn is_link_upwards(path: &Path) -> bool {
    let is_above = |target: PathBuf| {
        let parent = path.parent().and_then(|parent| parent.canonicalize().ok());
        parent.is_some_and(|parent| parent.starts_with(target))
    };
    path.is_symlink() && path.canonicalize().is_ok_and(is_above)
}

/// The length of the folders that all names start with, such as `test/`.
fn shared_folder(pairs: &[(&Found, Option<&Found>)]) -> usize {
    let first = pairs.first().map_or("", |(input, _)| &input.named.test);
    let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.find(|&end| {
        pairs
            .iter()
            .all(|(input, _)| input.named.test.starts_with(&first[..end]))
    })
    .unwrap_or(0)
}

/// The name of a file in this folder that looks like a checker.
pub fn checker_in(folder: &Path) -> Option<String> {
    let is_checker = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_ascii_lowercase();
        ["check", "checker", "chk", "spj", "correttore"]
            .iter()
            .any(|name| stem == *name)
            && naming::classify(&path.file_name().unwrap_or_default().to_string_lossy()).is_none()
    };
    let checker = entries(folder).ok()?.into_iter().find(is_checker)?;
    Some(checker.file_name()?.to_string_lossy().into())
}
