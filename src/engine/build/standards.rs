//! Builds a source under the first standard that accepts it, and tells its faults from the toolchain's.

use std::sync::Arc;
use std::time::Duration;

use super::Program;
use super::attempt::{self, Attempt};
use super::failure::Failure;
use super::surroundings::Surroundings;
use super::{crates, warm};
use crate::engine::job::Job;
use crate::engine::language::file_names::FileNames;
use crate::engine::language::{Language, Source};
use crate::engine::libraries::Libraries;
use crate::engine::request::Request;
use crate::error::{Error, Result, own_result};
use crate::hash::Hasher;
use crate::sandbox::{Limits, Run};
use crate::text;
use crate::units::ByteSize;

/// The program, or the compiler's message.
pub type Built = Result<Program, String>;

impl Request {
    pub fn build(&self, source: &Source) -> Result<Built> {
        if source.debug_build().is_some() {
            return self.build_for_debugging(source);
        }
        self.build_as(source, Attempt::First)
    }

    /// Equal sources are built once, also when they arrive together.
    pub(super) fn build_as(&self, source: &Source, first: Attempt) -> Result<Built> {
        let contents = source.hash();
        // A message names the file.
        let name = Hasher::default()
            .add(contents.as_bytes())
            .add([source.pinned.into(), source.debug.into()])
            .add(&source.shown_name)
            .finish()
            .to_string();
        let contents = contents.to_string();
        let _held = self.engine.builds.hold(&contents, &self.cancellation)?;
        if let Some(message) = self.rejections.known(&name) {
            return Ok(Err(message));
        }
        let built = self.build_under_any_standard(source, first)?;
        Ok(built.inspect_err(|message| self.rejections.put(&name, message.clone())))
    }

    /// Only a normal build can tell that a source does not compile.
    fn build_for_debugging(&self, source: &Source) -> Result<Built> {
        self.prove_debugging(&source.language)?;
        let message = match self.build_as(source, Attempt::First)? {
            Ok(program) => return Ok(Ok(program)),
            Err(message) => message,
        };
        match self.build(&Source {
            debug: false,
            ..source.clone()
        })? {
            Ok(_) => Err(Error::judge(format!(
                "{} compiles, but not as a debug build\n{message}",
                source.shown_name
            ))),
            rejected => Ok(rejected),
        }
    }

    fn build_under_any_standard(&self, source: &Source, first: Attempt) -> Result<Built> {
        let stated = crates::in_stated_edition(source, &self.engine.languages);
        let source = stated.as_ref().unwrap_or(source);
        let failure = match self.build_once(source, first)? {
            Ok(program) => {
                self.check_loading(source, &program)?;
                return Ok(Ok(program));
            }
            Err(failure) => failure,
        };
        // A toolchain that cannot build anything here is not the contestant's fault.
        self.prove(&source.language)?;
        self.prove_flags(source)?;
        failure.remember(self);
        let trimmed = source.trimmed();
        if let Some(trimmed) = &trimmed {
            match self.build_once(trimmed, Attempt::Fallback)? {
                Ok(program) => return Ok(Ok(program)),
                Err(failure) => failure.remember(self),
            }
        }
        if !source.pinned && source.flags.is_empty() && !failure.hit_limit {
            for source in std::iter::once(source).chain(&trimmed) {
                if let Some(program) = self.build_under_fallbacks(source)? {
                    return Ok(Ok(program));
                }
            }
        }
        Ok(Err(failure.explain(source)))
    }

    /// A standard that the compiler does not know fails like any other attempt, and is passed over.
    fn build_under_fallbacks(&self, source: &Source) -> Result<Option<Program>> {
        for id in &source.language.fallbacks {
            let language = Arc::clone(self.engine.languages.named(id)?);
            if own_result(self.toolchain(&language))?.is_err() {
                continue;
            }
            match self.build_once(
                &Source {
                    language,
                    ..source.clone()
                },
                Attempt::Fallback,
            )? {
                Ok(program) => return Ok(Some(program)),
                Err(failure) if failure.hit_limit => break,
                Err(failure) => failure.remember(self),
            }
        }
        Ok(None)
    }

    fn build_once(&self, source: &Source, attempt: Attempt) -> Result<Result<Program, Failure>> {
        let toolchain = self.toolchain(&source.language)?;
        self.vet(&toolchain.grants)?;
        self.vet(&self.engine.includes)?;
        self.vet(&source.libraries)?;
        let surroundings = Surroundings::of(self, source)?;
        let includes = match source.libraries.is_empty() {
            true => self.includes.clone(),
            false => Libraries::new([&source.libraries[..], &self.engine.includes].concat()),
        };
        let build = match attempt::build(self, source, &toolchain, attempt)? {
            Ok(build) => build,
            Err(failure) => return Ok(Err(failure)),
        };
        Ok(Ok(Program {
            language: Arc::clone(&source.language),
            warmth: warm::warmth(self, source, &toolchain, &build)?,
            toolchain,
            build,
            main: source.main.clone(),
            entry: source.entry.clone(),
            includes,
            surroundings,
            file_names: FileNames::of(source),
            is_debug_build: source.debug_build().is_some(),
            is_unbuffered: source.is_unbuffered,
        }))
    }

    /// Builds one of a problem's own programs, whose failure to compile is the judge's.
    pub fn build_trusted(&self, source: &Source, role: &str) -> Result<Program> {
        let built = self.build(source).map_err(|error| error.within(role))?;
        built.map_err(|message| Error::judge(format!("{role} does not compile:\n{message}")))
    }

    /// Builds and runs the language's `hello` program in the sandbox.
    pub fn prove(&self, language: &Arc<Language>) -> Result<()> {
        if language.hello.is_empty() {
            // A jar runs on the same runtime as a source of its family.
            let family = self.engine.languages.find(language.family());
            let family = family.filter(|it| language.is_packed && !it.is_packed);
            return family.map_or(Ok(()), |it| self.prove(it));
        }
        self.prove_once(language, &language.id, || {
            let fault = |cause: String| {
                let (name, id) = (&language.name, &language.id);
                Error::judge(format!(
                    "{name} does not work in the sandbox; if it lacks a path, add that to `reads` under \
                     [{id}] in a --languages file. A program that prints `hello` failed: {cause}"
                ))
            };
            self.say_hello(language, false)?.map_err(fault)
        })
    }

    /// A flag that the compiler does not know would fail everybody. A complaint about a line of `hello` shows
    /// that the flags work, however strict they are. A submitter's own flags fail nobody else.
    fn prove_flags(&self, like: &Source) -> Result<()> {
        let Source {
            language, flags, ..
        } = like;
        if flags.is_empty() || language.hello.is_empty() || language.is_steered {
            return Ok(());
        }
        let name = format!("{} {flags:?}", language.id);
        self.proofs.once(&name, &self.cancellation, || {
            let mut hello = Source::from_text(language, "hello", &language.hello);
            hello.flags.clone_from(flags);
            match self.build_once(&hello, Attempt::First)? {
                Err(failure)
                    if !failure
                        .message
                        .contains(&format!("{}:", hello.main.display())) =>
                {
                    Err(Error::judge(format!(
                        "nothing in {} builds with the flags `{}`:\n{}",
                        language.name,
                        flags.join(" "),
                        failure.message
                    )))
                }
                _ => Ok(()),
            }
        })
    }

    /// A sanitizer that is missing or cannot start would otherwise look like the program's own fault.
    fn prove_debugging(&self, language: &Arc<Language>) -> Result<()> {
        let Some(debug) = language
            .debug
            .as_ref()
            .filter(|_| !language.hello.is_empty())
        else {
            return Ok(());
        };
        self.prove_once(language, &format!("{} --debug", language.id), || {
            let Err(cause) = self.say_hello(language, true)? else {
                return Ok(());
            };
            self.prove(language)?;
            let advice = match &*debug.install {
                "" => String::new(),
                install => format!("; they need {install}"),
            };
            Err(Error::judge(format!(
                "debug builds of {} do not work here{advice}\nA program that prints `hello` failed: {cause}",
                language.name
            )))
        })
    }

    /// The engine keeps a success for as long as the toolchain stays the same, and the request a failure.
    fn prove_once(
        &self,
        language: &Language,
        name: &str,
        prove: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.proofs.once(name, &self.cancellation, || {
            let fingerprint = self.toolchain(language)?.fingerprint;
            let is_current = |proved: &_| *proved == fingerprint;
            let prove = || prove().map(|()| fingerprint);
            let proofs = &self.engine.proofs;
            proofs
                .get(name, &self.cancellation, is_current, prove)
                .map(drop)
        })
    }

    /// The inner error says how the language's `hello` program failed.
    fn say_hello(&self, language: &Arc<Language>, debug: bool) -> Result<Result<(), String>> {
        let hello = Source {
            debug,
            ..Source::from_text(language, "hello", &language.hello)
        };
        let program = match self.build_once(&hello, Attempt::First)? {
            Ok(program) => program,
            Err(failure) => return Ok(Err(failure.message)),
        };
        // A language may run its source from the working directory.
        let source = (hello.main.clone(), language.hello.as_bytes().into());
        let (run, limits) = self.run_briefly(&program, |job| job.files_in.push(source))?;
        Ok(match run.exit_code(&limits) {
            Ok(0)
                if run
                    .stdout
                    .slice(0, 5)
                    .is_ok_and(|printed| printed == b"hello") =>
            {
                Ok(())
            }
            _ => Err(format!(
                "it {}\n{}",
                run.ending,
                text::visible_lines(&run.stderr, 10, 200)
            )),
        })
    }

    pub(super) fn run_briefly(
        &self,
        program: &Program,
        change: impl FnOnce(&mut Job),
    ) -> Result<(Run, Limits)> {
        let limits = Limits::new(
            Duration::from_secs(10),
            ByteSize::mib(512),
            ByteSize::mib(1),
            1,
        );
        let mut job = program.job(limits, None::<&str>);
        job.is_fresh = true;
        change(&mut job);
        Ok((self.run(&job)?.run, limits))
    }
}
