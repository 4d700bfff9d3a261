//! A problem's own programs, each built when it is first needed.

use std::path::Path;
use std::sync::OnceLock;

use crate::blob::Blob;
use crate::check::{self, Case, Checker, Decision, Protocol, Tool};
use crate::error::{Context, Error, Result};
use crate::problem::{Labelled, Problem, ProgramFile, Reference, Test, Tests};
use crate::program::{Host, Languages, Reading, Source};
use crate::sandbox::Limits;
use crate::text::Encoding;
use crate::units::ByteSize;

pub struct ProblemTools<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    /// The machine's languages, with the problem's choices for extensions.
    languages: Result<Languages>,
    checker: OnceLock<Result<Checker>>,
    interactor: OnceLock<Result<Option<Tool>>>,
    validators: OnceLock<Result<Vec<Tool>>>,
    reference: OnceLock<Result<Tool>>,
}

fn built<T>(cell: &OnceLock<Result<T>>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(build).as_ref().map_err(Error::clone)
}

impl<'a> ProblemTools<'a> {
    pub fn new(host: &'a Host, problem: &'a Problem) -> Self {
        let (checker, interactor, validators, reference) = Default::default();
        let languages = host.languages.clone().using(&problem.uses);
        Self {
            host,
            problem,
            languages,
            checker,
            interactor,
            validators,
            reference,
        }
    }

    pub fn languages(&self) -> Result<&Languages> {
        self.languages.as_ref().map_err(Error::clone)
    }

    /// Of the files that are not UTF-8.
    pub fn encoding(&self) -> Encoding {
        self.host.encoding.or(self.problem.encoding)
    }

    /// A checker, interactor, validator or generator.
    pub fn source(&self, path: &Path, language: Option<&str>) -> Result<Source> {
        let constants = Some(&self.problem.constants);
        Source::read(
            path,
            self.languages()?,
            Reading {
                trusted: true,
                constants,
                language,
                encoding: self.encoding(),
                is_legal: self.problem.is_legal,
                ..Reading::default()
            },
        )
    }

    /// A solution, with what the package adds to it. Its constants go only into its example submissions,
    /// since in a contestant's code `{{n}}` means what the language says.
    pub fn solution(&self, path: &Path, reading: Reading) -> Result<Source> {
        let Problem {
            id,
            folder,
            include,
            constants,
            ..
        } = self.problem;
        let home = std::path::absolute(path)
            .ok()
            .and_then(|path| path.parent()?.canonicalize().ok());
        let examples = folder.join("submissions").canonicalize().ok();
        let own = home
            .zip(examples)
            .is_some_and(|(home, examples)| home.starts_with(examples));
        // An example submission has the language that its package gives it, however it is named.
        let labelled_language = || {
            let real = path.canonicalize().ok().filter(|_| own)?;
            let is_it = |it: &&Labelled| it.path.canonicalize().is_ok_and(|other| other == real);
            self.problem
                .submissions
                .iter()
                .find(is_it)?
                .language
                .as_deref()
        };
        let include = include.as_deref().map(|include| (include, constants));
        let reading = Reading {
            include,
            constants: own.then_some(constants),
            encoding: self.encoding(),
            problem: Some((id, folder)),
            is_legal: self.problem.is_legal,
            language: reading.language.or_else(labelled_language),
            ..reading
        };
        Source::read(path, self.languages()?, reading)
    }

    pub fn tool(&self, kind: &str, path: &Path, protocol: Protocol) -> Result<Tool> {
        self.build(kind, path, protocol, self.source(path, None))
    }

    fn build(
        &self,
        kind: &str,
        path: &Path,
        protocol: Protocol,
        source: Result<Source>,
    ) -> Result<Tool> {
        let role = format!(
            "the {kind} {}",
            path.file_name().unwrap_or_default().to_string_lossy()
        );
        let usual = self.problem.limits;
        let memory = ByteSize(usual.memory.0 * 2).max(ByteSize::mib(2048));
        let limits = Limits::new(
            self.problem.judge_time,
            memory,
            usual.output.max(ByteSize::mib(512)),
            usual.processes.max(16),
        );
        let source = source.map_err(|error| error.within(&role))?;
        let program = self.host.build_trusted(&source, &role)?;
        Ok(Tool {
            program,
            source_hash: source.hash(),
            protocol,
            role,
            limits,
            files: source.working_files(),
        })
    }

    /// Builds them side by side. A failure shows when the program is first used.
    pub fn build_all(&self) {
        rayon::scope(|scope| {
            scope.spawn(|_| _ = self.checker());
            scope.spawn(|_| _ = self.interactor());
            scope.spawn(|_| _ = self.validators());
            scope.spawn(|_| _ = self.reference());
        });
    }

    fn validators(&self) -> Result<&Vec<Tool>> {
        built(&self.validators, || {
            self.problem
                .validators
                .iter()
                .map(|file| self.file_tool("validator", file))
                .collect()
        })
    }

    fn file_tool(&self, kind: &str, file: &ProgramFile) -> Result<Tool> {
        self.build(
            kind,
            &file.path,
            file.protocol,
            self.source(&file.path, file.language.as_deref()),
        )
    }

    pub fn checker(&self) -> Result<&Checker> {
        built(&self.checker, || {
            self.problem
                .checker
                .try_map(|file| self.file_tool("checker", file))
        })
    }

    pub fn interactor(&self) -> Result<Option<&Tool>> {
        let build = || {
            self.problem
                .interactor
                .as_ref()
                .map(|file| self.file_tool("interactor", file))
                .transpose()
        };
        built(&self.interactor, build).map(Option::as_ref)
    }

    /// Whether an interaction leaves a record that a checker then judges, as testlib has it.
    pub fn checks_record(&self) -> bool {
        self.problem
            .interactor
            .as_ref()
            .is_some_and(|it| it.protocol == Protocol::Testlib)
            && (self.problem.checker.is_custom() || self.problem.checker_stated)
    }

    pub fn check(&self, case: &Case, output: &Blob) -> Result<Decision> {
        self.checker()?
            .check(self.host, case, output, self.encoding())
    }

    /// Judges what an interactor recorded.
    pub fn check_record(&self, case: &Case, record: &Blob) -> Result<Decision> {
        let is_empty = |blob: &Blob| blob.size().is_ok_and(|size| size == 0);
        let unanswered = self.problem.reference.is_none() && is_empty(case.answer);
        if unanswered && !self.problem.checker.is_custom() && !is_empty(record) {
            return Err(Error::judge(
                "the checker has no answer to compare the interactor's record with; \
                 name a `reference`, or remove `checker`",
            ));
        }
        self.check(case, record)
    }

    /// What is wrong with an input, if anything.
    pub fn complaint(&self, input: &Blob) -> Result<Option<String>> {
        if let Some(Err(violation)) = self
            .problem
            .format
            .as_ref()
            .map(|format| input.bytes().map(|bytes| format.validate(&bytes)))
            .transpose()
            .doing("read the input")?
        {
            return Ok(Some(violation.to_string()));
        }
        self.validators_complaint(input)
    }

    /// As [`complaint`](Self::complaint), for an input that is known to fit the layout.
    pub fn validators_complaint(&self, input: &Blob) -> Result<Option<String>> {
        self.test_complaint(&Test {
            input: input.clone(),
            ..Test::default()
        })
    }

    /// What the validators say of a test, given its flags, arguments and files.
    pub fn test_complaint(&self, test: &Test) -> Result<Option<String>> {
        for (index, validator) in self.validators()?.iter().enumerate() {
            let flags = test
                .validator_flags
                .get(index)
                .map_or(&[][..], Vec::as_slice);
            let arguments = [flags, &test.arguments].concat();
            let complaint =
                validator.validate(self.host, &test.input, &arguments, test.files.as_deref())?;
            if complaint.is_some() {
                return Ok(complaint);
            }
        }
        Ok(None)
    }

    /// The reference program. In an imported package, the first accepted submission that builds stands in.
    pub fn reference(&self) -> Result<&Tool> {
        built(&self.reference, || {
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
                    Protocol::default(),
                    self.solution(path, reading),
                )
            };
            let accepted = self
                .problem
                .submissions
                .iter()
                .filter(|submission| submission.is_right());
            let stand_in = || {
                accepted.clone().find_map(|it| {
                    build(&it.path, it.language.as_deref(), it.entry.as_deref()).ok()
                })
            };
            match (&self.problem.reference, &self.problem.tests) {
                (Some(Reference::Program(path)), _) => build(path, None, None),
                (_, Tests::Given { .. }) => stand_in().ok_or_else(|| {
                    Error::usage("this needs a reference solution, and the tests come with none")
                }),
                _ => Err(Error::usage(
                    "this needs a reference solution; name one with `reference = \"FILE\"` in problem.toml",
                )),
            }
        })
    }

    /// The reference's answer. An interactive problem has one only for a checker to read.
    pub fn answer(&self, input: &Blob) -> Result<Blob> {
        if let Some(interactor) = self.interactor()? {
            let answerable = self.problem.reference.is_some() || self.problem.checker.is_custom();
            return if self.checks_record() && answerable {
                self.record(interactor, input)
            } else {
                Ok(Blob::default())
            };
        }
        match &self.problem.reference {
            Some(Reference::Builtin(builtin)) => {
                (builtin.solve)(&input.bytes().doing("read the input")?)
                    .map(Blob::from)
                    .doing("get the built-in reference's answer")
            }
            _ => self.reference()?.produce(self.host, &[], input),
        }
    }

    fn record(&self, interactor: &Tool, input: &Blob) -> Result<Blob> {
        let reference = self.reference()?;
        let unknown = Blob::default();
        let case = Case::new(input, &unknown);
        let command = reference.command(None::<&str>);
        let talk = check::interact(
            self.host,
            interactor,
            &case,
            &mut reference.lease(self.host, None)?,
            &command,
            &reference.limits,
        )?;
        if let Some(message) = talk.decision?.complaint() {
            return Err(Error::judge(format!(
                "the interactor rejects {}: {message}",
                reference.role
            )));
        }
        reference.succeeded(&talk.run).map(|()| talk.record)
    }
}
