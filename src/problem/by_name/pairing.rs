//! Puts each input with its answer.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;

use super::naming::{self, Evidence, Named, Role};
use crate::error::{Error, Result};
use crate::event::Events;
use crate::problem::data::listed;
use std::path::PathBuf;

/// A file that is named like part of a test.
pub struct Found {
    pub path: PathBuf,
    /// Relative to the problem's folder.
    pub shown: String,
    pub named: Named,
}

#[derive(Default)]
pub struct Pair<'a> {
    pub inputs: Vec<&'a Found>,
    pub answers: Vec<&'a Found>,
    /// What a program printed when it last ran, which some editors keep beside the answer.
    outputs: Vec<&'a Found>,
}

impl Pair<'_> {
    pub fn names(&self) -> impl Iterator<Item = String> {
        let files = self.inputs.iter().chain(&self.answers);
        files.map(|file| file.shown.clone())
    }
}

/// The error for tests that have several inputs or several answers.
pub fn ambiguity(mut names: Vec<String>) -> Error {
    names.sort_by(|a, b| natord::compare(a, b));
    Error::usage(format!(
        "cannot tell which of {} belong together; keep one input and one answer for each test",
        listed(&names)
    ))
}

pub fn pair_up(found: &[Found]) -> BTreeMap<String, Pair<'_>> {
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    let (unmarked, marked): (Vec<&Found>, Vec<&Found>) = found
        .iter()
        .partition(|file| file.named.evidence == Evidence::Unmarked);
    for file in marked {
        let pair = pairs.entry(key(file)).or_default();
        match file.named.role {
            Role::Input => pair.inputs.push(file),
            Role::Answer => pair.answers.push(file),
            Role::Output => pair.outputs.push(file),
        }
    }
    // Where one test has both kinds, a lone output is no answer either: a program would be compared with itself.
    if !pairs
        .values()
        .any(|pair| !pair.answers.is_empty() && !pair.outputs.is_empty())
    {
        pairs
            .values_mut()
            .for_each(|pair| pair.answers.append(&mut pair.outputs));
    }
    add_unmarked_inputs(unmarked, &mut pairs);
    pairs
}

fn key(file: &Found) -> String {
    file.named.test.to_lowercase()
}

/// Files such as `001.dat` are inputs only if one with that extension has an answer that lacks an input.
fn add_unmarked_inputs<'a>(mut files: Vec<&'a Found>, pairs: &mut BTreeMap<String, Pair<'a>>) {
    let extension = |file: &Found| {
        file.path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
    };
    files.retain(|file| {
        pairs
            .get(&key(file))
            .is_none_or(|pair| pair.inputs.is_empty())
    });
    // `1000` and `1000.out` are more often two builds of a solution.
    let is_answered = |file: &Found| {
        let fits =
            |answer: &&Found| answer.named.role == Role::Answer || !extension(file).is_empty();
        pairs
            .get(&key(file))
            .is_some_and(|pair| pair.answers.iter().any(fits))
    };
    let proven: HashSet<OsString> = files
        .iter()
        .filter(|it| is_answered(it))
        .map(|it| extension(it))
        .collect();
    for file in files
        .into_iter()
        .filter(|file| proven.contains(&extension(file)))
    {
        pairs.entry(key(file)).or_default().inputs.push(file);
    }
}

/// Every input with its answer if it has one, or an error that names all inputs that have several.
pub fn complete_pairs<'a>(
    found: &'a [Found],
    events: &Events,
) -> Result<Vec<(&'a Found, Option<&'a Found>)>> {
    let (mut complete, mut ambiguous, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    let mut outputs = Vec::new();
    for (test, pair) in pair_up(found) {
        outputs.extend(pair.outputs.iter().map(|file| file.shown.clone()));
        let names = pair.names();
        match (&pair.inputs[..], &pair.answers[..]) {
            ([input], [answer]) => complete.push((*input, Some(*answer))),
            ([], _) => unused.extend(names.filter(|_| naming::has_digit(&test))),
            (inputs, [])
                if inputs
                    .iter()
                    .all(|input| input.named.evidence == Evidence::Doubtful) =>
            {
                unused.extend(names)
            }
            ([input], []) => complete.push((*input, None)),
            _ => ambiguous.extend(names),
        }
    }
    if !ambiguous.is_empty() {
        return Err(ambiguity(ambiguous));
    }
    if complete.is_empty() {
        return Err(Error::usage(
            "there are no tests; name them like 1.in and 1.out",
        ));
    }
    if !unused.is_empty() {
        unused.sort_by(|a, b| natord::compare(a, b));
        events.warn(format!(
            "left out, for lack of a matching input or answer: {}",
            listed(&unused)
        ));
    }
    if !outputs.is_empty() {
        events.warn(format!(
            "left out, as a program's own output beside the answers: {}",
            listed(&outputs)
        ));
    }
    Ok(complete)
}
