//! Chooses the labelled submissions that a package can hold, and writes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::names;
use crate::engine::{Source, Syntax};
use crate::error::{Result, own_result};
use crate::export::files::Files;
use crate::judge::{Judge, Submission};
use crate::problem::{Labelled, Reference, Rule};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};
use crate::verify::{Options, Status, check_labels, reference_submission};

pub struct Candidate {
    pub label: Labelled,
    /// With its driver, so that it is a whole program.
    pub source: Source,
}

/// Where a submission goes, and the lines of `submissions.yaml` about that folder and about itself.
#[derive(Default)]
pub struct Place {
    pub folder: &'static str,
    pub folder_rule: String,
    pub settings: String,
}

/// The reference, unless it is among the labelled submissions, and then those. One that a package cannot
/// hold is named in `notes`, and leaves a gap.
pub fn candidates(tools: &ProblemTools, notes: &mut Vec<String>) -> Result<Vec<Option<Candidate>>> {
    let problem = tools.problem;
    let reference = reference_submission(tools)?.map(|submission| {
        let path = match &problem.reference {
            Some(Reference::Program(path)) => path.clone(),
            _ => "reference.rs".into(),
        };
        (
            submission,
            Labelled::new("accepted", path, Rule::requiring(&[])),
        )
    });
    let labelled = problem.submissions.iter();
    let labelled = labelled.map(|label| (Submission::labelled(label), label.clone()));
    let mut candidates = Vec::new();
    for (submission, label) in reference.into_iter().chain(labelled) {
        let linked =
            (submission.source(tools)).and_then(|source| Ok(tools.linker()?.link(&source)?.source));
        let source = own_result(linked)?
            .map_err(|error| error.message)
            .and_then(fit_for_a_package);
        let source = source.inspect_err(|reason| notes.push(format!("{}: {reason}", label.name)));
        candidates.push(source.ok().map(|source| Candidate { label, source }));
    }
    Ok(candidates)
}

fn fit_for_a_package(source: Source) -> Result<Source, String> {
    if source.language.is_packed {
        return Err("a package holds only sources".into());
    }
    let mut names = source
        .files
        .keys()
        .flatten()
        .map(|name| name.to_string_lossy());
    match names.find(|name| is_folder(&source) && names::legal(name) != *name) {
        Some(name) => Err(format!(
            "the format does not allow the name of its file `{name}`"
        )),
        None => Ok(source),
    }
}

/// Java's compiler insists on the names of files, so they stay as they are, in a folder.
fn is_folder(source: &Source) -> bool {
    source.files.len() > 1 || source.language.syntax == Some(Syntax::Java)
}

/// Judges those that may rely on something that a package does not give them, and keeps the ones whose
/// labels hold. `tools` must describe the problem as a package has it.
pub fn keep_sound(
    candidates: Vec<Option<Candidate>>,
    is_in_doubt: impl Fn(&Source) -> bool,
    tools: &ProblemTools,
    suite: &Suite,
    limits: Limits,
    notes: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    let doubts = candidates
        .iter()
        .map(|it| it.as_ref().is_some_and(|it| is_in_doubt(&it.source)));
    if !doubts.clone().any(|is_in_doubt| is_in_doubt) {
        return Ok(candidates.into_iter().flatten().collect());
    }
    let options = Options {
        strict: false,
        full: false,
        shard: None,
        only: Vec::new(),
    };
    let (mut doubts, judge) = (doubts, Judge::new(tools, limits)?);
    let checks = check_labels(&judge, suite, &options, || doubts.next() == Some(true))?;
    let mut kept = Vec::new();
    for (candidate, check) in candidates.into_iter().zip(checks) {
        let Some(candidate) = candidate else { continue };
        let name = &candidate.label.name;
        let reason = check.message.lines().next().unwrap_or_default();
        match check.status {
            _ if !is_in_doubt(&candidate.source) => {}
            Status::Passed => {}
            Status::Failed => {
                notes.push(format!(
                    "{name}, whose label does not hold in a package: {reason}"
                ));
                continue;
            }
            _ => notes.push(format!(
                "proof that the label of {name} holds in a package: {reason}"
            )),
        }
        kept.push(candidate);
    }
    Ok(kept)
}

pub fn add(files: &mut Files, placed: Vec<(Candidate, Place)>, notes: &mut Vec<String>) {
    if !placed.iter().any(|(_, place)| place.folder == "accepted") {
        notes.push("an accepted submission, which the format asks for".into());
    }
    let (mut taken, mut entries) = (BTreeSet::new(), BTreeMap::new());
    for (Candidate { label, source }, place) in placed {
        let folder = place.folder;
        let stem = names::legal(&label.path.file_stem().unwrap_or_default().to_string_lossy());
        let ending = match source.main.extension() {
            Some(ending) if !is_folder(&source) => {
                format!(".{}", ending.to_string_lossy().replace("c++", "cpp"))
            }
            _ => String::new(),
        };
        let mut name = format!("{folder}/{stem}{ending}");
        let mut repeats = 1;
        while !taken.insert(name.to_lowercase()) {
            repeats += 1;
            name = format!("{folder}/{stem}_{repeats}{ending}");
        }
        let path = Path::new("submissions").join(&name);
        for (file, contents) in &source.files {
            let path = if is_folder(&source) {
                path.join(file)
            } else {
                path.clone()
            };
            files.add(path, contents.clone().into());
        }
        entries.extend([
            (folder.to_owned(), place.folder_rule),
            (name, place.settings),
        ]);
    }
    entries.retain(|_, lines| !lines.is_empty());
    if !entries.is_empty() {
        let entry = |(name, settings)| format!("{name}:\n{settings}");
        let text = entries.into_iter().map(entry).collect();
        files.add_text("submissions/submissions.yaml", text);
    }
}
