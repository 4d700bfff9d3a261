//! Writes the labelled submissions, and what `submissions.yaml` expects of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{names, yaml};
use crate::engine::{Source, Syntax};
use crate::error::Result;
use crate::export::files::Files;
use crate::judge::{Judge, Submission};
use crate::problem::{Labelled, Reference, Rule, ScoreRule, Verdict};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};
use crate::verify::{Options, Status, check_labels, reference_submission};

/// A submission that may go into the package.
pub struct Candidate {
    label: Labelled,
    /// Or why it cannot be read.
    source: Result<Source>,
    /// It may rely on something that a package does not give it.
    is_in_doubt: bool,
}

/// The reference, unless it is among the labelled submissions, and then those.
pub fn candidates(tools: &ProblemTools) -> Result<Vec<Candidate>> {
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
    let candidate = |(submission, label): (Submission, Labelled)| {
        // With its driver it is a whole program, whose label holds in the package too.
        let source =
            (submission.source(tools)).and_then(|source| Ok(tools.linker()?.link(&source)?.source));
        let has_allowance = source
            .as_ref()
            .is_ok_and(|it| it.language.allowance.is_some());
        Candidate {
            label,
            source,
            is_in_doubt: problem.io.has_files() || (problem.allowances && has_allowance),
        }
    };
    Ok(reference
        .into_iter()
        .chain(labelled)
        .map(candidate)
        .collect())
}

/// Judges those in doubt as a package would, which is how `tools` must describe the problem, and keeps
/// the ones whose labels hold.
pub fn keep_sound(
    candidates: Vec<Candidate>,
    tools: &ProblemTools,
    suite: &Suite,
    limits: Limits,
    notes: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    if !candidates.iter().any(|it| it.is_in_doubt) {
        return Ok(candidates);
    }
    let options = Options {
        strict: false,
        full: false,
        shard: None,
        only: Vec::new(),
    };
    let mut doubts = candidates.iter().map(|it| it.is_in_doubt);
    let judge = Judge::new(tools, limits)?;
    let checks = check_labels(&judge, suite, &options, || doubts.next() == Some(true))?;
    let mut kept = Vec::new();
    for (candidate, check) in candidates.into_iter().zip(checks) {
        let name = &candidate.label.name;
        let reason = check.message.lines().next().unwrap_or_default();
        match check.status {
            _ if !candidate.is_in_doubt => {}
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

/// Returns how many were added.
pub fn add(files: &mut Files, candidates: &[Candidate], notes: &mut Vec<String>) -> usize {
    let (mut taken, mut entries) = (BTreeSet::new(), BTreeMap::new());
    for Candidate { label, source, .. } in candidates {
        let source = match source {
            Ok(source) if !source.language.is_packed => source,
            Ok(_) => {
                notes.push(format!("{}: a package holds only sources", label.name));
                continue;
            }
            Err(error) => {
                notes.push(format!("{}: {error}", label.name));
                continue;
            }
        };
        let (folder, folder_rule, mut settings) = expectations(label);
        // Java's compiler insists on the names of files, so they stay as they are, in a folder.
        let is_java = source.language.syntax == Some(Syntax::Java);
        let is_folder = source.files.len() > 1 || is_java;
        let stem = names::legal(&label.path.file_stem().unwrap_or_default().to_string_lossy());
        let ending = match source.main.extension() {
            Some(ending) if !is_folder => {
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
            let path = if is_folder {
                path.join(file)
            } else {
                path.clone()
            };
            files.add(path, contents.clone().into());
        }
        if is_java && source.entry != "Main" {
            settings += &format!("  entrypoint: {}\n", yaml::value(&*source.entry));
        } else if is_folder && source.main.extension().is_some_and(|it| it == "py") {
            settings += &format!(
                "  entrypoint: {}\n",
                yaml::value(source.main.to_string_lossy())
            );
        }
        if source.language.id == "python2" {
            settings += "  language: python2\n";
        }
        entries.insert(folder.to_owned(), folder_rule);
        if !settings.is_empty() {
            entries.insert(name, settings);
        }
    }
    if !entries.contains_key("accepted") {
        notes.push("an accepted submission, which the format asks for".into());
    }
    if !entries.is_empty() {
        let entry = |(name, settings)| format!("{name}:\n{settings}");
        let text = entries.into_iter().map(entry).collect();
        files.add_text("submissions/submissions.yaml", text);
    }
    taken.len()
}

/// The format's verdicts, which have none for too much memory or output.
fn codes(verdicts: &[Verdict]) -> Vec<&'static str> {
    let code = |verdict: &Verdict| match verdict {
        Verdict::Ac => "AC",
        Verdict::Wa => "WA",
        Verdict::Tle => "TLE",
        _ => "RTE",
    };
    Vec::from_iter(BTreeSet::from_iter(verdicts.iter().map(code)))
}

/// Its folder, that folder's rule, and what is expected of it alone.
fn expectations(label: &Labelled) -> (&'static str, String, String) {
    let list = |key: &str, codes: &[&str]| format!("  {key}: [{}]\n", codes.join(", "));
    let any = Verdict::OF_A_RUN;
    let rule = label.rules.first();
    let required = codes(rule.map_or(&[], |rule| &rule.required));
    let permitted = codes(rule.map_or(&any, |rule| &rule.permitted));
    let mut own = match &label.score {
        Some(ScoreRule::Within(range)) if range.start() == range.end() => {
            format!("  score: {:?}\n", range.start())
        }
        Some(ScoreRule::Within(range)) => {
            format!("  score: [{:?}, {:?}]\n", range.start(), range.end())
        }
        _ => String::new(),
    };
    let (folder, required) = match required[..] {
        _ if label.is_right() => return ("accepted", list("permitted", &["AC"]), own),
        [] if label.score.is_some() => ("partially_accepted", Vec::new()),
        [] => {
            own += &list("permitted", &permitted);
            ("mixed", Vec::new())
        }
        ["WA"] => ("wrong_answer", required),
        ["TLE"] => ("time_limit_exceeded", required),
        ["RTE"] => ("run_time_error", required),
        ["RTE", "TLE"] => ("brute_force", required),
        _ => ("rejected", vec!["RTE", "TLE", "WA"]),
    };
    // `verify` proves a label by the first failure, whereas the format's own rule is about every test.
    let mut rule = list("permitted", &codes(&any));
    if !required.is_empty() {
        rule += &list("required", &required);
    }
    (folder, rule, own)
}
