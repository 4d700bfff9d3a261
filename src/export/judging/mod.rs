//! A problem's checker, interactor and input validators, as the programs of an ICPC package.

mod commands;
mod comparison;
mod file;
mod libraries;
mod scripts;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use file::File;
use scripts::Part;

use crate::check::{Checker, Comparison, Dialect, Protocol};
use crate::engine::{EXECUTABLE, Source, Syntax};
use crate::error::{Error, Result};
use crate::problem::{ProgramFile, Test, Tests};
use crate::suite::ProblemTools;

/// How a package judges an output.
#[derive(Default)]
pub struct Judging {
    /// Those of `output_validator/`. There are none if the default validator decides.
    pub files: Vec<File>,
    pub interactive: bool,
    /// What could not be carried over, as sentences.
    pub losses: Vec<String>,
    /// It tells the judge each test's score in points, as a legacy package must.
    pub writes_scores: bool,
    /// A program may give a part of a test's score in a way that the adapter translates.
    adapts_scores: bool,
    /// Its points are a share of the test's, whatever the test is worth.
    gives_shares: bool,
}

impl Judging {
    fn full_points(&self, test: &Test) -> Option<f64> {
        self.gives_shares.then_some(1.0).or(test.full_points)
    }

    /// The output validator's arguments. `is_scored` says that the test's group is not pass-fail, and so can take
    /// a score. `worth` is what the test earns, if that must be written.
    pub fn arguments(&self, test: &Test, is_scored: bool, worth: Option<f64>) -> Vec<String> {
        let mut arguments = test.checker_flags.to_vec();
        if self.adapts_scores {
            if let Some(points) = self.full_points(test) {
                arguments.extend(["full_points".into(), points.to_string()]);
            }
            arguments.extend(is_scored.then(|| "partial_scores".into()));
            arguments.extend(worth.iter().flat_map(|it| ["worth".into(), it.to_string()]));
        }
        arguments
    }
}

/// The files of one folder in `input_validators/`.
pub struct InputValidator {
    pub files: Vec<File>,
    /// What could not be carried over, as sentences.
    pub losses: Vec<String>,
}

/// `needs_points` says that the judge takes a part of a score only as points, and not as a share.
pub fn judging(tools: &ProblemTools, needs_points: bool) -> Result<Judging> {
    let problem = tools.problem;
    let mut judging = Judging {
        interactive: problem.interactor.is_some(),
        ..Judging::default()
    };
    let mut parts = Vec::new();
    if let Some(file) = &problem.interactor {
        if file.protocol == Protocol::Cms {
            return Err(Error::usage(
                "an interactor under the CMS protocol cannot be exported",
            ));
        }
        parts.push(Part {
            is_interactor: true,
            ..part(tools, "interactor", file, &mut judging.losses)?
        });
    }
    if !judging.interactive || tools.checks_record() {
        parts.extend(checkers(tools, &mut judging.losses)?);
    }
    judging.adapts_scores = parts.iter().any(|part| part.protocol != Protocol::Kattis);
    judging.gives_shares = parts.iter().any(|it| it.dialect == Some(Dialect::Hydro));
    let points: Vec<_> = match &problem.tests {
        Tests::Given { tests, .. } => tests.iter().map(|it| judging.full_points(it)).collect(),
        Tests::Planned(_) => Vec::new(),
    };
    if problem.unbuffers_solutions {
        (judging.losses).push("solutions must flush their own output".into());
    }
    let rejects_with_a_share = parts.iter().any(|part| part.protocol == Protocol::Cms)
        || (judging.adapts_scores && points.iter().any(Option::is_some));
    // Such a file is a fault of the judge in a group that takes no score, so the adapter must see to it.
    let names = |file: &str| parts.iter().any(|part| part.is_kattis_naming(file));
    let accepts_with_a_share = names("score_multiplier");
    judging.adapts_scores |= accepts_with_a_share || names("score.txt");
    let has_shares = needs_points && (rejects_with_a_share || accepts_with_a_share);
    judging.writes_scores = has_shares && !judging.interactive;
    if has_shares && judging.interactive {
        // DOMjudge does not know `validation: custom interactive score`.
        (judging.losses).push("the interactor's partial scores; `--to icpc` carries them".into());
    } else if rejects_with_a_share {
        judging.losses.push(
            "a package cannot both reject an output and score it, so a partly right output is either \
             accepted with its part of the score, or wrong with none in a pass-fail group"
                .into(),
        );
    }
    if !parts.is_empty() {
        // Points that all tests share go in the script, for judges that pass no arguments.
        let shared = points
            .first()
            .filter(|first| points.iter().all(|it| it == *first));
        judging.files = match &parts[..] {
            [part] if !judging.adapts_scores => scripts::kattis_program(part),
            _ => scripts::output_validator(&parts, shared.copied().flatten()),
        };
    }
    Ok(judging)
}

pub fn input_validator(
    tools: &ProblemTools,
    file: &ProgramFile,
    drops_arguments: bool,
) -> Result<InputValidator> {
    let mut losses = Vec::new();
    let files = scripts::input_validator(
        &part(tools, "validator", file, &mut losses)?,
        drops_arguments,
    );
    Ok(InputValidator { files, losses })
}

/// There are none if the default validator decides.
fn checkers(tools: &ProblemTools, losses: &mut Vec<String>) -> Result<Vec<Part>> {
    let text = match &tools.problem.checker {
        Checker::IcpcDefault => return Ok(Vec::new()),
        // DOMjudge takes flags only from a key of the legacy format, and would silently compare without
        // them. So the default validator serves only where it needs none.
        Checker::Compare(comparison)
            if *comparison == Comparison::WORDS && !tools.checks_record() =>
        {
            return Ok(Vec::new());
        }
        Checker::Compare(comparison) => {
            if *comparison == Comparison::ExactLines {
                losses.push(
                    "the strict comparison: the package forgives spaces at the ends of lines"
                        .into(),
                );
            }
            comparison::validator(*comparison)
        }
        Checker::Match(matcher) => {
            losses.push(format!(
                "the checker `{}`: the package compares tokens, and so rejects some right outputs",
                matcher.name()
            ));
            comparison::validator(Comparison::TOKENS)
        }
        Checker::Builtin(_, standalone) => standalone
            .ok_or_else(|| Error::usage("this built-in checker cannot be exported"))?
            .into(),
        Checker::Programs(files) => {
            let numbered = |(index, file)| match index {
                0 => part(tools, "checker", file, losses),
                _ => part(tools, &format!("checker{}", index + 1), file, losses),
            };
            return files.iter().enumerate().map(numbered).collect();
        }
    };
    Ok(vec![Part {
        name: "checker".into(),
        source: Source::from_text(
            tools.request.engine.languages.named("cpp")?,
            "checker.cpp",
            text,
        ),
        protocol: Protocol::Kattis,
        dialect: None,
        is_interactor: false,
    }])
}

fn part(
    tools: &ProblemTools,
    name: &str,
    file: &ProgramFile,
    losses: &mut Vec<String>,
) -> Result<Part> {
    let role = format!(
        "the {name} {}",
        file.path.file_name().unwrap_or_default().display()
    );
    let mut source = tools
        .source(&file.path, file.language.as_deref())
        .map_err(|error| error.within(&role))?;
    // Only a build tells which standard the source needs.
    let language = Arc::clone(&tools.request.build_trusted(&source, &role)?.language);
    source.language = Arc::clone(&language);
    if let Some(unknown) = commands::unportable_name(&source) {
        return Err(Error::usage(format!(
            "{role} cannot be exported, since the commands of {} need `{{{unknown}}}` from this machine",
            language.name
        )));
    }
    let libraries = &tools.request.engine.includes;
    if language.syntax == Some(Syntax::C) {
        let left_out = libraries::add_headers(&mut source, libraries)?;
        losses.extend(
            left_out
                .iter()
                .map(|header| format!("{role} includes {header}, which is not in the package")),
        );
    } else if !libraries.is_empty() {
        losses.push(format!("{role} goes without the libraries of --include"));
    }
    if file.dialect.is_some() && name != "validator" {
        losses.push(format!(
            "{role} is read by the plain rules of its protocol, so what only its own judge makes of its points and messages is lost"
        ));
    }
    if file.is_unbuffered {
        losses.push(format!("{role} must flush its own output"));
    }
    if language.id == EXECUTABLE {
        losses.push(format!(
            "{role} has no source, so it runs only on a machine like this one"
        ));
    } else if !["gcc", "g++", "python3", "bash"].contains(&commands::tool(&language)) {
        losses.push(format!(
            "{role} needs `{}` on the judge's search path",
            commands::tool(&language)
        ));
    }
    Ok(Part {
        name: name.into(),
        source,
        protocol: file.protocol,
        dialect: file.dialect,
        is_interactor: false,
    })
}
