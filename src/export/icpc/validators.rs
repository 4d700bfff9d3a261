//! Writes the input validators and the output validator, and knows their arguments.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::Folder;
use super::version::Version;
use super::yaml;
use crate::check::{Checker, Comparison};
use crate::error::Result;
use crate::export::files::Files;
use crate::export::judging::{self, Judging};
use crate::export::validator;
use crate::input::ValidatorProtocol;
use crate::problem::{Problem, Test};
use crate::suite::ProblemTools;

/// DOMjudge takes validators in several folders only if one file lies above them all, as this one does.
const DERIVED: &str = "constraints.cpp";

pub struct Validators {
    pub version: Version,
    /// The groups that the derived validator knows, if there is one.
    groups: Option<Vec<String>>,
    /// The names of the problem's own input validators.
    own: Vec<String>,
    pub judging: Judging,
}

impl Validators {
    pub fn add(
        files: &mut Files,
        tools: &ProblemTools,
        version: Version,
        is_scored: bool,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let problem = tools.problem;
        let groups = validator::source(problem, ValidatorProtocol::Kattis).map(|source| {
            files.add_text(format!("input_validators/{DERIVED}"), source);
            Vec::from_iter(validator::groups(problem).iter().map(|it| it.name.clone()))
        });
        let mut own = Vec::new();
        let mut add = |folder: &str, program: &[judging::File]| {
            for file in program {
                let path = Path::new(folder).join(&file.path);
                files
                    .executables
                    .extend(file.executable.then(|| path.clone()));
                files.add(path, file.bytes.clone().into());
            }
        };
        // A legacy package gives all validators the same arguments, here those meant for the derived one.
        let drops_arguments = version == Version::Legacy && !validator::groups(problem).is_empty();
        for (number, program) in (1..).zip(&problem.validators) {
            let wrapped = judging::input_validator(tools, program, drops_arguments)?;
            let name = format!("validator{number}");
            add(&format!("input_validators/{name}"), &wrapped.files);
            notes.extend(wrapped.losses);
            own.push(name);
        }
        let mut judging = judging::judging(tools, version == Version::Legacy && is_scored)?;
        add(version.output_validator_folder(), &judging.files);
        notes.append(&mut judging.losses);
        if let (Version::Modern, flags @ [_, ..]) = (version, strictness(problem)) {
            let settings = format!("output_validator_args: {}\n", yaml::value(flags));
            files.add_text("data/valid_output/test_group.yaml", settings);
        }
        if groups.is_none() && own.is_empty() {
            notes
                .push("an input validator, which the format asks for: the problem has none".into());
        }
        Ok(Self {
            version,
            groups,
            own,
            judging,
        })
    }

    /// The lines of YAML that give the validators their arguments for a test of a group.
    pub fn settings(&self, folder: &Folder, test: &Test) -> String {
        let mut input = BTreeMap::new();
        let is_known = |group: &&String| self.groups.iter().flatten().any(|it| it == *group);
        if let Some(group) = folder.subtask.as_ref().filter(is_known) {
            input.insert(DERIVED, vec!["--group".into(), group.clone()]);
        }
        for (name, flags) in self.own.iter().zip(test.validator_flags.iter()) {
            if !flags.is_empty() {
                input.insert(name, flags.clone());
            }
        }
        let output = self
            .judging
            .arguments(test, folder.scores_tests, folder.worth);
        let line = |validator: &str, words: &[String]| match self.version {
            _ if words.is_empty() => String::new(),
            Version::Modern => format!("{validator}_args: {}\n", yaml::value(words)),
            Version::Legacy => format!("{validator}_flags: {}\n", yaml::value(words.join(" "))),
        };
        let is_alone = self.own.len() + usize::from(self.groups.is_some()) == 1;
        let input = match input.values().next() {
            None => String::new(),
            Some(only) if is_alone || self.version == Version::Legacy => {
                line("input_validator", only)
            }
            Some(_) => {
                let each = (input.iter())
                    .map(|(name, list)| format!("  {name}: {}\n", yaml::value(&list[..])));
                format!("input_validator_args:\n{}", String::from_iter(each))
            }
        };
        input + &line("output_validator", &output)
    }
}

/// The exported comparison needs no flags. But unless BAPCtools finds these in `data/valid_output`, it
/// expects the comparison to forgive case and spaces.
fn strictness(problem: &Problem) -> &'static [&'static str] {
    match problem.checker {
        _ if problem.interactor.is_some() => &[],
        Checker::Compare(Comparison::Lines | Comparison::Exact | Comparison::ExactLines)
        | Checker::Builtin(..) => &["case_sensitive", "space_change_sensitive"],
        Checker::Match(_) => &["case_sensitive"],
        Checker::Compare(comparison) if comparison == Comparison::TOKENS => &["case_sensitive"],
        _ => &[],
    }
}
