//! A problem's own programs, each read once and built when it is first needed.

mod answers;
mod inputs;
mod outputs;
mod solutions;
mod validator_tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use serde::Serialize;

use crate::check::{Checker, Protocol, Tool};
use crate::engine::{Languages, Request, Source, Syntax, source_text};
use crate::error::{Error, Result, own_result};
use crate::problem::{Problem, ProgramFile, Reference, Tests};
use crate::sandbox::Limits;
use crate::sources::{Linker, Reading};
use crate::text::Encoding;
use crate::units::ByteSize;

/// A program's path, language and entry point.
type SourceName = (PathBuf, Option<String>, Option<String>);

pub struct ProblemTools<'a> {
    pub request: &'a Request,
    pub problem: &'a Problem,
    /// The command is a setter's, who can change the spec if its tests would take too long to make.
    pub is_writing_data: bool,
    /// The machine's languages, with the problem's choices for extensions.
    languages: Result<Languages>,
    /// The problem's programs as they were first read, so that saving one meanwhile changes nothing.
    sources: Mutex<HashMap<SourceName, Result<Source>>>,
    linker: OnceLock<Result<Linker>>,
    checker: OnceLock<Result<Checker>>,
    interactor: OnceLock<Result<Option<Tool>>>,
    validators: OnceLock<Result<Vec<Tool>>>,
    reference: OnceLock<Result<Tool>>,
}

/// Keeps a fault of the problem, but not an error from outside, which may be gone by the next call.
fn once<T>(cell: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if cell.get().is_none() {
        let made = own_result(make())?;
        cell.get_or_init(|| made);
    }
    cell.wait().as_ref().map_err(Error::clone)
}

impl<'a> ProblemTools<'a> {
    pub fn new(request: &'a Request, problem: &'a Problem) -> Self {
        let (sources, linker, checker, interactor, validators, reference) = Default::default();
        let languages = request.engine.languages.clone().using(&problem.uses);
        Self {
            request,
            problem,
            is_writing_data: false,
            languages,
            sources,
            linker,
            checker,
            interactor,
            validators,
            reference,
        }
    }

    fn languages(&self) -> Result<&Languages> {
        self.languages.as_ref().map_err(Error::clone)
    }

    /// Of the files that are not UTF-8.
    pub fn encoding(&self) -> Encoding {
        self.request.engine.encoding.or(self.problem.encoding)
    }

    fn read(&self, path: &Path, reading: Reading) -> Result<Source> {
        let reading = Reading {
            encoding: self.encoding(),
            is_legal: self.problem.is_legal,
            ..reading
        };
        let read = || Source::read(path, self.languages()?, reading);
        if !reading.trusted {
            return read();
        }
        let name = (
            path.into(),
            reading.language.map(String::from),
            reading.entry.map(String::from),
        );
        self.sources
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name)
            .or_insert_with(read)
            .clone()
    }

    /// A checker, interactor, validator or generator.
    pub fn source(&self, path: &Path, language: Option<&str>) -> Result<Source> {
        let constants = Some(&self.problem.constants);
        self.read(
            path,
            Reading {
                trusted: true,
                constants,
                language,
                ..Reading::default()
            },
        )
    }

    /// It is taken as a file of this language would be: only a standard or an implementation that is named is kept to.
    pub fn source_from_text(&self, language: &str, text: &str) -> Result<Source> {
        let languages = self.languages()?;
        let named = languages.of_text(language)?;
        let as_file = PathBuf::from("main")
            .with_extension(named.extensions.first().map_or("", String::as_str));
        let is_general = named.id == named.family();
        let chosen = languages
            .of_file(&as_file)
            .filter(|it| is_general && it.family() == named.family());
        let language = chosen.unwrap_or(named);
        let text = source_text::for_toolchain(text.as_bytes(), language, self.encoding());
        let mut source = Source::from_text(language, "", text);
        source.shown_name = source.main.to_string_lossy().into();
        source.pinned = !is_general || languages.is_chosen_for(&as_file);
        Ok(source)
    }

    pub fn generator(&self, path: &Path) -> Result<Tool> {
        self.build("generator", path, self.source(path, None))
    }

    fn build_file(&self, kind: &str, file: &ProgramFile) -> Result<Tool> {
        let mut source = match (&file.text, &file.language) {
            (Some(text), Some(language)) => self.source_from_text(language, text),
            _ => self.source(&file.path, file.language.as_deref()),
        };
        if let Ok(source) = &mut source {
            source.is_unbuffered = file.is_unbuffered;
        }
        let tool = self.build(kind, &file.path, source)?;
        Ok(Tool {
            protocol: file.protocol,
            dialect: file.dialect,
            ..tool
        })
    }

    fn build(&self, kind: &str, path: &Path, source: Result<Source>) -> Result<Tool> {
        let role = format!(
            "the {kind} {}",
            path.file_name().unwrap_or_default().to_string_lossy()
        );
        let usual = self.problem.limits;
        let memory = ByteSize(usual.memory.0 * 2).max(ByteSize::mib(2048));
        let output = usual.output.max(ByteSize::mib(512));
        let limits = Limits::new(
            self.problem.judge_time,
            memory,
            output,
            usual.processes.max(16),
        );
        let source = source.map_err(|error| error.within(&role))?;
        let program = self.request.build_trusted(&source, &role)?;
        Ok(Tool {
            program,
            source_hash: source.hash(),
            protocol: Protocol::default(),
            dialect: None,
            role,
            limits,
            files: source.working_files(),
        })
    }

    /// Builds them side by side, and returns all that decides what they do, as a part of a key. A program
    /// that fails to build is left out: its failure shows when it is first used.
    pub fn build_all(&self) -> Result<impl Serialize + use<>> {
        let ((checker, interactor), (validators, reference)) = rayon::join(
            || rayon::join(|| self.checker(), || self.interactor()),
            || rayon::join(|| self.validators(), || self.reference()),
        );
        let identities =
            |programs: &[Tool]| programs.iter().map(Tool::identity).collect::<Vec<_>>();
        Ok((
            (own_result(checker)?.ok()).map(|it| (it.kind(), identities(it.programs()))),
            own_result(interactor)?.ok().flatten().map(Tool::identity),
            own_result(validators)?.ok().map(|it| identities(it)),
            own_result(reference)?.ok().map(Tool::identity),
            format!("{:?}", self.encoding()),
            self.problem.io.clone(),
        ))
    }

    fn validators(&self) -> Result<&Vec<Tool>> {
        once(&self.validators, || {
            self.problem
                .validators
                .iter()
                .map(|file| self.build_file("validator", file))
                .collect()
        })
    }

    pub fn checker(&self) -> Result<&Checker> {
        once(&self.checker, || {
            self.problem
                .checker
                .try_map(|file| self.build_file("checker", file))
        })
    }

    pub fn interactor(&self) -> Result<Option<&Tool>> {
        if self.problem.interactor.is_some() && self.problem.io.has_files() {
            return Err(Error::usage(format!(
                "an interactor talks on the standard streams, so a solution cannot use the files {}; \
                 pass --io stdin:stdout",
                self.problem.io
            )));
        }
        let build = || {
            self.problem
                .interactor
                .as_ref()
                .map(|file| self.build_file("interactor", file))
                .transpose()
        };
        once(&self.interactor, build).map(Option::as_ref)
    }

    /// The reference program. In an imported package, the first accepted submission that builds stands in.
    pub fn reference(&self) -> Result<&Tool> {
        let build = |path: &Path, language, entry| {
            let reading = Reading {
                language,
                entry,
                trusted: true,
                ..Reading::default()
            };
            self.build(
                "reference",
                path,
                self.solution(path, reading)
                    .and_then(|source| self.linked_reference(&source)),
            )
        };
        once(&self.reference, || {
            match (&self.problem.reference, &self.problem.tests) {
                (Some(Reference::Program(path)), _) => build(path, None, None),
                (_, Tests::Given { .. }) => {
                    for it in self.problem.submissions.iter().filter(|it| it.is_right()) {
                        let built = build(&it.path, it.language.as_deref(), it.entry.as_deref());
                        if let Ok(reference) = own_result(built)? {
                            return Ok(reference);
                        }
                    }
                    Err(Error::usage(
                        "this needs a reference solution, and the tests come with none",
                    ))
                }
                _ => Err(Error::usage(
                    "this needs a reference solution; name one with `reference = \"FILE\"` in problem.toml",
                )),
            }
        })
    }

    /// The main file of the reference that the problem names.
    pub fn reference_text(&self) -> Option<(String, Option<Syntax>)> {
        match self.problem.reference.as_ref()? {
            Reference::Builtin(builtin) => Some((builtin.source.into(), Some(Syntax::Rust))),
            Reference::Program(path) => {
                let source = self.source(path, None).ok()?;
                Some((source.main_text().into(), source.language.syntax))
            }
        }
    }

    /// Whether an interaction leaves a record that a checker then judges, as testlib has it.
    pub fn checks_record(&self) -> bool {
        self.problem
            .interactor
            .as_ref()
            .is_some_and(|it| it.protocol == Protocol::Testlib)
            && (self.problem.checker.is_custom() || self.problem.checker_stated)
    }
}
