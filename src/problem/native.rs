//! Loads a `problem.toml`.

mod depends;
mod loader;
mod plan;
mod settings;
mod submissions;

use std::path::Path;

use self::loader::Loader;
pub use self::settings::WrittenSettings;
use super::model::{Problem, ProgramFile, Reference, Tests};
use super::spec::{self, Allowances, Text};
use crate::check::Protocol;
use crate::engine::Io;
use crate::error::{Context, Error, Result};
use crate::sandbox::Limits;
use crate::text::Encoding;
use crate::units::{ByteSize, parse_duration};
use crate::{reference, text};

pub const SPEC: &str = "problem.toml";
const LARGEST_SPEC: ByteSize = ByteSize::mib(4);

/// `encoding` is the command line's, which wins over the spec's own.
pub fn load(path: &Path, id: String, encoding: Encoding) -> Result<Problem> {
    let bytes = text::read_bytes(path, LARGEST_SPEC)?;
    crate::lfs::refuse_pointer(&bytes).reading(path)?;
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
    super::validator_tests::find(&mut problem)?;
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
        let written = WrittenSettings {
            time: &None,
            memory: &None,
            checker: &spec.checker,
            drivers: &spec.drivers,
            function: &spec.function,
            flags: &spec.flags,
        };
        written
            .read(self.file.path, self.file.text)?
            .apply(&mut problem);
        problem.own_harness = Some(problem.harness.clone());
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
}

#[cfg(test)]
mod tests;
