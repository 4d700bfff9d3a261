//! Reads a plain folder of inputs and answers as a problem.

mod naming;

use std::collections::{BTreeMap, VecDeque};
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use self::naming::{Evidence, Named, Role};
use super::data::{self, listed};
use super::model::{Problem, Test, Tests};
use super::scoring::Scoring;
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::program::is_clutter;
use crate::text;
use crate::units::ByteSize;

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
struct Pair<'a> {
    inputs: Vec<&'a Found>,
    answers: Vec<&'a Found>,
}

pub fn holds(folder: &Path) -> bool {
    let mut found = Vec::new();
    // What was seen before a limit or an unreadable folder is enough to go by.
    let _ = list(folder, GLANCE_DEPTH, GLANCE_ENTRIES, &mut found);
    pair_up(&found).iter().any(|(test, pair)| match (pair.inputs.first(), pair.answers.is_empty()) {
        // `input.txt` and `output.txt` beside a solution are its author's scratch files.
        (Some(_), false) => !test.is_empty(),
        (Some(input), true) => input.named.evidence == Evidence::Clear && naming::has_digit(test),
        (None, _) => false,
    })
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    check_features(folder, events)?;
    let mut found = Vec::new();
    list(folder, MOST_DEPTH, MOST_ENTRIES, &mut found)?;
    let mut pairs = complete_pairs(&found, events).map_err(|error| error.within(folder.display()))?;
    pairs.sort_by(|(a, _), (b, _)| natord::compare(&a.named.test, &b.named.test));
    let shared = shared_folder(&pairs);
    let tests = data::read_all(&pairs, |(input, answer)| {
        let name = &input.named.test[shared..];
        let lower = input.shown.to_lowercase();
        Ok(Test {
            name: if name.is_empty() { input.shown.clone() } else { name.into() },
            input: data::read(&input.path)?,
            answer: data::read(&answer.path)?,
            sample: lower.contains("sample") || lower.contains("example"),
            ..Test::default()
        })
    })?;
    Ok(Problem::new(id, folder.to_owned(), Tests::Given { tests, scoring: Scoring::PassFail }))
}

/// Collects the files that are named like tests, the shallowest first.
fn list(folder: &Path, most_depth: usize, most_entries: usize, found: &mut Vec<Found>) -> Result<()> {
    // A Polygon package has look-alikes elsewhere, which exercise its checker and validator.
    let polygon = folder.join("problem.xml").is_file() && folder.join("tests").is_dir();
    let start =
        if polygon { (folder.join("tests"), "tests/".into()) } else { (folder.to_owned(), String::new()) };
    let mut pending = VecDeque::from([start]);
    let mut room = most_entries;
    while let Some((current, prefix)) = pending.pop_front() {
        let past_limit = |what: String| {
            Error::usage(format!("{} {what}; give the folder that holds only the tests", folder.display()))
        };
        if prefix.matches('/').count() > most_depth {
            return Err(past_limit(format!("nests more than {most_depth} folders deep")));
        }
        let entries =
            current.read_dir().and_then(|all| all.take(room + 1).collect::<io::Result<Vec<DirEntry>>>());
        let entries = entries.reading(&current)?;
        let is_another_problem =
            |entry: &DirEntry| ["problem.yaml", "problem.toml"].iter().any(|it| entry.file_name() == *it);
        if !prefix.is_empty() && entries.iter().any(is_another_problem) {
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
                found.push(Found { path, shown, named });
            }
        }
    }
    Ok(())
}

fn pair_up(found: &[Found]) -> BTreeMap<String, Pair<'_>> {
    let is_polygon = |file: &Found| file.named.evidence == Evidence::Polygon;
    let polygon = found.iter().any(|file| is_polygon(file) && file.named.role == Role::Answer);
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    for file in found.iter().filter(|file| polygon || !is_polygon(file)) {
        let pair = pairs.entry(file.named.test.to_lowercase()).or_default();
        match file.named.role {
            Role::Input => pair.inputs.push(file),
            Role::Answer => pair.answers.push(file),
        }
    }
    pairs
}

/// Every input with its one answer, or an error that names all inputs that have none or several.
fn complete_pairs<'a>(found: &'a [Found], events: &Events) -> Result<Vec<(&'a Found, &'a Found)>> {
    let (mut complete, mut unanswered, mut ambiguous, mut unused) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (test, pair) in pair_up(found) {
        let names = pair.inputs.iter().chain(&pair.answers).map(|file| file.shown.clone());
        match (&pair.inputs[..], &pair.answers[..]) {
            ([input], [answer]) => complete.push((*input, *answer)),
            ([], _) => unused.extend(names.filter(|_| naming::has_digit(&test))),
            (inputs, []) if inputs.iter().all(|input| input.named.evidence == Evidence::Doubtful) => {
                unused.extend(names)
            }
            (_, []) => unanswered.extend(names),
            _ => ambiguous.extend(names),
        }
    }
    for names in [&mut unanswered, &mut ambiguous, &mut unused] {
        names.sort_by(|a, b| natord::compare(a, b));
    }
    let mut faults = Vec::new();
    if !unanswered.is_empty() {
        faults.push(format!(
            "no answer for {}; add each one's answer, or move the input away",
            listed(&unanswered)
        ));
    }
    if !ambiguous.is_empty() {
        faults.push(format!(
            "cannot tell which of {} belong together; keep one input and one answer for each test",
            listed(&ambiguous)
        ));
    }
    if faults.is_empty() && complete.is_empty() {
        faults.push("there are no tests; name them like 1.in and 1.out".into());
    }
    if !faults.is_empty() {
        return Err(Error::usage(faults.join("\n")));
    }
    if !unused.is_empty() {
        events.warn(format!("left out, for lack of a matching input or answer: {}", listed(&unused)));
    }
    Ok(complete)
}

/// The length of the folders that all names start with, such as `test/`.
fn shared_folder(pairs: &[(&Found, &Found)]) -> usize {
    let first = pairs.first().map_or("", |(input, _)| &input.named.test);
    let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.find(|&end| pairs.iter().all(|(input, _)| input.named.test.starts_with(&first[..end]))).unwrap_or(0)
}

/// Looks for signs that comparing standard output with the answers is not how these tests are judged.
fn check_features(folder: &Path, events: &Events) -> Result<()> {
    let settings = |name: &str| {
        let path = folder.join(name);
        if path.is_file() { text::read(&path, ByteSize::mib(16)) } else { Ok(String::new()) }
    };
    let (polygon, cms) = (settings("problem.xml")?, settings("task.yaml")?);
    let names_a_file =
        |value: &str| !matches!(value.trim().trim_matches(['"', '\'']), "" | "stdin" | "stdout");
    let attributes = ["input-file=\"", "output-file=\""]
        .into_iter()
        .filter_map(|key| polygon.split(key).nth(1)?.split('"').next());
    let keys = cms
        .lines()
        .filter_map(|line| line.strip_prefix("infile:").or(line.strip_prefix("outfile:"))?.split('#').next());
    if attributes.chain(keys).any(names_a_file) {
        return Err(Error::usage(format!(
            "the problem.xml or task.yaml in {} asks for named-file input and output, which is not supported; \
             to judge programs that use the standard streams, give the folder with only the tests",
            folder.display()
        )));
    }
    if polygon.contains("<interactor") || folder.join("interactor.cpp").is_file() {
        return Err(Error::usage(format!(
            "{} has an interactor, which loose tests do not support; describe the problem in a problem.toml",
            folder.display()
        )));
    }
    let checkers = ["check.cpp", "checker.cpp", "checker.cc", "check.py", "checker.py"];
    if let Some(checker) = checkers.iter().find(|name| folder.join(name).is_file()) {
        events.warn(format!("the tests come with {checker}, which is used only if --checker names it"));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
