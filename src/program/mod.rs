//! From a file to something that runs: languages, compilation and the build cache.

mod cache;
mod compile;
mod constants;
mod executable;
mod gather;
mod java;
mod language;
mod recognise;
mod source;
pub mod tokens;
mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub use cache::{Cache, Entry, files_in};
pub use constants::Constants;
pub use gather::is_clutter;
pub use language::{EXECUTABLE, Language, Languages};
pub use recognise::is_program;
pub use source::{Reading, Source};
pub use tokens::Syntax;
use toolchain::Toolchain;

use crate::blob::{Blob, Hash};
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::sandbox::{Command, Limits, Mode, Run, Sandbox};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

/// This machine's means to build and run programs.
pub struct Host {
    pub sandbox: Sandbox,
    pub languages: Languages,
    pub cache: Cache,
    pub events: Events,
    /// Library folders that compilers and interpreters may read and search, as real paths.
    pub includes: Vec<PathBuf>,
    /// Of the user's files that are not UTF-8.
    pub encoding: Encoding,
    toolchains: PerLanguage<Result<Arc<Toolchain>>>,
    proofs: PerLanguage<Result<()>>,
    headers: PerLanguage<Option<Arc<Entry>>>,
}

/// What the command line says about the [`Host`].
pub struct HostOptions<'a> {
    pub mode: Mode,
    /// A file that adds languages or changes the built-in ones.
    pub languages: Option<&'a Path>,
    /// Pairs of an extension and its language.
    pub uses: &'a [(String, String)],
    pub includes: &'a [PathBuf],
    pub encoding: Encoding,
}

/// A program that is ready to run.
pub struct Program {
    pub language: Arc<Language>,
    toolchain: Arc<Toolchain>,
    build: Entry,
    main: PathBuf,
    entry: String,
}

/// The program, or the compiler's message.
pub type Built = Result<Program, String>;

impl Host {
    pub fn new(options: &HostOptions, events: Events) -> Result<Self> {
        let HostOptions { mode, languages, uses, includes, encoding } = *options;
        let (sandbox, cache) = (Sandbox::new(mode, events.clone()), Cache::open(&events)?);
        sandbox.keep_secret(&cache.root);
        std::env::home_dir().iter().for_each(|home| sandbox.keep_secret(home));
        Ok(Self {
            sandbox,
            languages: Languages::load(languages)?.using(uses)?,
            includes: includes
                .iter()
                .map(|folder| folder.canonicalize().reading(folder))
                .collect::<Result<_>>()?,
            encoding,
            cache,
            events,
            toolchains: PerLanguage::new(),
            proofs: PerLanguage::new(),
            headers: PerLanguage::new(),
        })
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.once(&language.id, || {
            let used = language.uses.iter().map(|id| self.toolchain(self.languages.named(id)?));
            Toolchain::find(language, &used.collect::<Result<Vec<_>>>()?).map(Arc::new)
        })
    }

    /// Where the language's real compiler or interpreter is.
    pub fn locate(&self, language: &Language) -> Result<PathBuf> {
        Ok(self.toolchain(language)?.program.clone())
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        let built = self.build_unproved(source)?;
        match &built {
            // A toolchain that cannot build anything here is not the contestant's fault.
            Err(_) => self.prove(&source.language)?,
            Ok(program) if source.language.id == EXECUTABLE => self.check_libraries(source, program)?,
            Ok(_) => {}
        }
        Ok(built)
    }

    fn build_unproved(&self, source: &Source) -> Result<Built> {
        let toolchain = self.toolchain(&source.language)?;
        self.sandbox.vet(&toolchain.grants)?;
        Ok(compile::build(self, source, &toolchain)?.map(|build| Program {
            language: Arc::clone(&source.language),
            toolchain,
            build,
            main: source.main.clone(),
            entry: source.entry.clone(),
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
            return Ok(());
        }
        self.proofs.once(&language.id, || {
            let fault = |cause: String| {
                let (name, id) = (&language.name, &language.id);
                Error::judge(format!(
                    "{name} does not work in the sandbox; if it lacks a path, add that to `reads` under \
                     [{id}] in a --languages file. A program that prints `hello` failed: {cause}"
                ))
            };
            let program = self
                .build_unproved(&Source::from_text(language, "hello", &language.hello))?
                .map_err(fault)?;
            let (run, limits) = self.run_briefly(&program, &[])?;
            match run.exit_code(&limits) {
                Ok(0) if run.stdout.slice(0, 5).is_ok_and(|printed| printed == b"hello") => Ok(()),
                _ => Err(fault(format!("it {}\n{}", run.ending, text::visible_lines(&run.stderr, 10, 200)))),
            }
        })
    }

    fn run_briefly(&self, program: &Program, env: &[&str]) -> Result<(Run, Limits)> {
        let limits = Limits::new(Duration::from_secs(10), ByteSize::mib(512), ByteSize::mib(1), 1);
        let mut command = program.command(&limits, None::<&str>);
        command.env.extend(env.iter().map(|entry| entry.to_string()));
        Ok((self.sandbox.lease()?.run(&command, &Blob::default(), &limits)?, limits))
    }

    /// A binary whose shared libraries are missing would exit with 127 on every test, which is not its verdict.
    fn check_libraries(&self, source: &Source, program: &Program) -> Result<()> {
        let loader = source.files.values().next().and_then(|bytes| executable::loader(bytes).ok()?);
        if !loader.is_some_and(|loader| loader.to_string_lossy().contains("ld-linux")) {
            return Ok(());
        }
        let (run, _) = self.run_briefly(program, &["LD_TRACE_LOADED_OBJECTS=1"])?;
        let listing = [run.stderr, run.stdout.slice(0, 1 << 16).doing("list the libraries")?].concat();
        let lacking = |line: &&str| line.contains("not found") || line.contains("cannot open shared");
        match String::from_utf8_lossy(&listing).lines().find(lacking) {
            None => Ok(()),
            Some(line) => Err(Error::usage(format!(
                "{} needs a shared library that is not in the system's folders ({}); link it with -static",
                source.shown_name,
                text::visible(line.trim().rsplit("files/").next().unwrap_or(line).as_bytes(), 200)
            ))),
        }
    }
}

impl Program {
    /// How to run it under these limits.
    pub fn command(
        &self,
        limits: &Limits,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Command {
        let memory = limits.memory.as_mib();
        // A runtime needs some memory beside its heap, and the JVM takes no stack above 1 GB.
        let heap = (memory - (memory / 4).min(64)).max(8);
        let ceiling = crate::sandbox::stack_ceiling().map_or(u64::MAX, |ceiling| ceiling.as_kib() * 7 / 8);
        let stack = limits.memory.as_kib().min(1000 << 10).min(ceiling).max(1024);
        let mut names = self.toolchain.names.clone();
        names.set("dir", &self.build.path).set("main", &self.main).set("entry", &self.entry);
        names.set("heap_mb", heap.to_string()).set("stack_kb", stack.to_string());

        let mut command = Command {
            argv: names
                .expand(&self.language.run)
                .into_iter()
                .chain(arguments.into_iter().map(Into::into))
                .collect(),
            env: names.environment(&self.language.run_env),
            grants: vec![self.build.path.clone()],
            compiler: false,
        };
        // A language that keeps only its compiler's output does not need the toolchain again.
        if self.language.id != EXECUTABLE
            && (self.language.keep.is_empty() || !self.language.run[0].starts_with("{dir}"))
        {
            command.grants.extend_from_slice(&self.toolchain.grants);
        }
        if self.language.keep.is_empty() && !self.language.uses.is_empty() {
            command.env.push(self.toolchain.search_path.clone());
        }
        command
    }

    /// Equal for two programs that were built to the same bytes.
    pub fn contents(&self) -> Hash {
        self.build.contents
    }

    /// Whether the language's runtime reported an uncaught error.
    pub fn crashed(&self, stderr: &[u8]) -> bool {
        let reports =
            |line: &[u8]| self.language.crashes.iter().any(|sign| line.starts_with(sign.as_bytes()));
        stderr.split(|&byte| byte == b'\n').any(reports)
    }

    /// Whether the language's runtime reported that it ran out of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.language.out_of_memory.iter().any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some())
    }
}

/// Values that are worked out once per language, while other threads that need them wait.
struct PerLanguage<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> PerLanguage<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn once(&self, id: &str, make: impl FnOnce() -> T) -> T {
        let cell =
            Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(id.into()).or_default());
        cell.get_or_init(make).clone()
    }
}

/// hideseek's folder under an XDG base directory.
fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(fallback)))?.join("hideseek"))
}
