//! Loads a `problem.toml`.

mod depends;
mod loader;
mod plan;
mod submissions;

use std::path::Path;

use toml::{Spanned, Value};

use self::loader::Loader;
use super::model::{Problem, ProgramFile, Reference, Tests};
use super::spec::{self, Allowances, Text};
use crate::check::{Checker, Comparison, Protocol};
use crate::engine::Io;
use crate::error::{Error, Result};
use crate::sandbox::Limits;
use crate::text::Encoding;
use crate::units::{ByteSize, parse_duration};
use crate::{reference, text};

pub const SPEC: &str = "problem.toml";
const LARGEST_SPEC: ByteSize = ByteSize::mib(4);

/// `encoding` is the command line's, which wins over the spec's own.
pub fn load(path: &Path, id: String, encoding: Encoding) -> Result<Problem> {
    let bytes = text::read_bytes(path, LARGEST_SPEC)?;
    let is_foreign = text::is_foreign(&bytes);
    let encoding = encoding.or(own_encoding(&bytes));
    let text = encoding.decode(&bytes);
    let mut problem = Loader::new(path, &text, encoding)
        .problem(id)
        .map_err(|error| {
            if !is_foreign {
                return error;
            }
            Error {
                message: format!("{error}\n{}", encoding.hint("the spec")),
                ..error
            }
        })?;
    problem.has_foreign_spec = is_foreign;
    Ok(problem)
}

/// The spec's `encoding`, which is needed before the spec can be parsed.
fn own_encoding(spec: &[u8]) -> Encoding {
    let stated = |line: &str| {
        line.parse::<toml::Table>()
            .ok()?
            .get("encoding")?
            .as_str()?
            .parse()
            .ok()
    };
    let text = String::from_utf8_lossy(spec);
    text.lines()
        .filter(|line| line.trim_start().starts_with("encoding"))
        .find_map(stated)
        .unwrap_or_default()
}

/// Reads arbitrary bytes as a spec in a folder that does not exist. It must never panic.
pub fn fuzz_spec(data: &[u8]) {
    let text = text::decode(data);
    let _ = Loader::new(
        Path::new("/nonexistent/problem.toml"),
        &text,
        Encoding::default(),
    )
    .problem(String::new());
}

/// A checker that has a name, in a spec or after `--checker`.
pub fn named_checker(name: &str) -> Option<Checker<ProgramFile>> {
    Some(match name {
        "lines" => Checker::Compare(Comparison::Lines),
        "tokens" => Checker::Compare(Comparison::TOKENS),
        "words" => Checker::Compare(Comparison::WORDS),
        "exact" => Checker::Compare(Comparison::Exact),
        _ => {
            let builtin = reference::find(name.strip_prefix("builtin:")?)?;
            match builtin.check {
                Some(check) => Checker::Builtin(check, builtin.standalone_check),
                None => Checker::Compare(Comparison::Lines),
            }
        }
    })
}

impl Loader<'_> {
    fn problem(&self, id: String) -> Result<Problem> {
        let spec = self.file.parse()?;
        if let Some(format) = spec.format.as_ref().filter(|format| *format.get_ref() != 1) {
            return Err(self.fault(format, "there is no such format; write 1"));
        }
        let format = self.format(&spec, &[])?;
        let plan = self.plan(&spec, format.as_ref())?;
        let mut problem = Problem::new(id, self.folder.to_owned(), Tests::Planned(plan));
        let (limits, usual) = (&spec.limits, problem.limits);
        problem.limits = Limits::new(
            self.quantity(&limits.time, parse_duration)?
                .unwrap_or(usual.time),
            self.quantity(&limits.memory, str::parse)?
                .unwrap_or(usual.memory),
            self.quantity(&limits.output, str::parse)?
                .unwrap_or(usual.output),
            self.number(&limits.processes, 1..=256)?
                .unwrap_or(usual.processes),
        );
        let generous = problem.judge_time.max(problem.limits.time * 10);
        problem.judge_time = self
            .quantity(&limits.judge_time, parse_duration)?
            .unwrap_or(generous);
        problem.allowances = limits.allowances == Allowances::Baekjoon;
        if let Some(checker) = &spec.checker {
            (problem.checker, problem.checker_stated) = (self.checker(checker)?, true);
        }
        if let Some(name) = &spec.encoding {
            name.get_ref()
                .parse::<Encoding>()
                .map_err(|cause| self.fault(name, &cause))?;
        }
        if let Some(io) = &spec.io {
            let spec::Io { input, output } = io.get_ref();
            problem.io = Io::new(
                input.as_deref().unwrap_or("stdin"),
                output.as_deref().unwrap_or("stdout"),
            )
            .map_err(|cause| self.fault(io, &cause))?;
        }
        problem.encoding = self.encoding;
        problem.submissions = self.submissions(&spec)?;
        problem.uses = spec.languages.clone().into_iter().collect();
        problem.interactor = spec
            .interactor
            .as_ref()
            .map(|program| self.program(program))
            .transpose()?;
        problem.validators = spec
            .input
            .validator
            .iter()
            .map(|program| self.program(program))
            .collect::<Result<_>>()?;
        problem.reference = spec
            .reference
            .as_ref()
            .map(|name| self.reference(name))
            .transpose()?;
        Ok(Problem {
            title: spec.title,
            format,
            ..problem
        })
    }

    fn program(&self, program: &spec::Program) -> Result<ProgramFile> {
        if program.protocol == Protocol::Cms {
            return Err(self.fault(
                &program.program,
                r#"only a checker has the "cms" protocol; write "testlib" or "kattis""#,
            ));
        }
        Ok(ProgramFile::new(
            self.path(program.program.get_ref(), &program.program)?,
            program.protocol,
        ))
    }

    fn reference(&self, name: &Text) -> Result<Reference> {
        let Some(id) = name.get_ref().strip_prefix("builtin:") else {
            return self.path(name.get_ref(), name).map(Reference::Program);
        };
        let ids = || {
            reference::ALL
                .iter()
                .map(|builtin| builtin.id)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let unknown = || {
            self.fault(
                name,
                &format!(
                    "there is no built-in reference `{id}`; choose from {}",
                    ids()
                ),
            )
        };
        reference::find(id)
            .map(Reference::Builtin)
            .ok_or_else(unknown)
    }

    fn checker(&self, value: &Spanned<Value>) -> Result<Checker<ProgramFile>> {
        let checker = match value.get_ref().clone().try_into() {
            Ok(spec::Checker::Named(name)) => named_checker(&name),
            Ok(spec::Checker::Float { float }) => (0.0..f64::INFINITY)
                .contains(&float)
                .then(|| Checker::Compare(Comparison::float(float))),
            Ok(spec::Checker::Program { program, protocol }) => {
                Some(Checker::Programs(vec![ProgramFile::new(
                    self.path(&program, value)?,
                    protocol,
                )]))
            }
            Err(_) => None,
        };
        checker.ok_or_else(|| {
            let keys = value.get_ref().as_table().into_iter().flat_map(|table| table.keys()).map(String::as_str);
            let known = ["lines", "tokens", "words", "exact", "float", "program", "protocol"];
            let mut slips = keys.chain(value.get_ref().as_str()).filter(|word| !known.contains(word));
            let help = match slips.find_map(|word| text::nearest(word, known)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => r#"write "lines", "tokens", "words", "exact", "builtin:ID", { float = 1e-6 } or { program = "check.cpp", protocol = "testlib", "kattis" or "cms" }"#.into(),
            };
            self.file.error(value.span(), "this is not a checker", Some(&help))
        })
    }
}

#[cfg(test)]
mod tests;
