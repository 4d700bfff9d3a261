//! From a file to something that runs: languages, compilation and the build cache.

mod build;
mod cache;
mod compile;
mod constants;
mod executable;
mod failure;
mod gather;
mod headers;
mod include;
mod java;
mod language;
mod layers;
mod machine;
mod project;
mod recognise;
mod source;
mod source_text;
pub mod tokens;
mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use cache::{Cache, Entry, files_in};
pub use constants::Constants;
pub use gather::is_clutter;
pub use language::{EXECUTABLE, Language, Languages};
pub use recognise::is_program;
pub use source::{Reading, Source};
pub use tokens::Syntax;
use toolchain::Toolchain;

use crate::blob::{Hash, Hasher};
use crate::error::{Context, Result};
use crate::event::Events;
use crate::sandbox::{Cancellation, Command, Limits, Mode, Sandbox};
use crate::text::Encoding;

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
    includes_hash: OnceLock<Result<Option<Hash>>>,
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
    includes: Vec<PathBuf>,
    includes_hash: Option<Hash>,
}

/// The program, or the compiler's message.
pub type Built = Result<Program, String>;

impl Host {
    pub fn new(options: &HostOptions, events: Events) -> Result<Self> {
        let HostOptions {
            mode,
            languages,
            uses,
            includes,
            encoding,
        } = *options;
        let (sandbox, cache) = (
            Sandbox::new(
                mode,
                events.clone(),
                Cancellation::new().doing("set up the sandbox")?,
            ),
            Cache::open(&events)?,
        );
        sandbox.keep_secret(&cache.root);
        std::env::home_dir()
            .iter()
            .for_each(|home| sandbox.keep_secret(home));
        Ok(Self {
            sandbox,
            languages: Languages::load(languages)?.using(uses)?,
            includes: includes
                .iter()
                .map(|folder| include::resolve(folder))
                .collect::<Result<_>>()?,
            encoding,
            cache,
            events,
            includes_hash: OnceLock::new(),
            toolchains: PerLanguage::new(),
            proofs: PerLanguage::new(),
            headers: PerLanguage::new(),
        })
    }

    pub fn is_cancelled(&self) -> bool {
        self.sandbox.cancellation.is_cancelled()
    }

    /// From now on Ctrl-C ends the runs, and leaves the command to report what it has.
    pub fn cancel_on_signals(&self) -> Result<()> {
        self.sandbox
            .cancellation
            .listen_for_signals()
            .doing("listen for Ctrl-C")
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.once(&language.id, || {
            let used = language
                .uses
                .iter()
                .map(|id| self.toolchain(self.languages.named(id)?));
            Toolchain::find(language, &used.collect::<Result<Vec<_>>>()?).map(Arc::new)
        })
    }

    /// Where the language's real compiler or interpreter is.
    pub fn locate(&self, language: &Language) -> Result<PathBuf> {
        Ok(self.toolchain(language)?.program.clone())
    }

    fn includes_hash(&self) -> Result<Option<Hash>> {
        self.includes_hash
            .get_or_init(|| include::fingerprint(&self.includes))
            .clone()
    }
}

impl Program {
    /// How to run it under these limits.
    pub fn command(
        &self,
        limits: &Limits,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Command {
        // The kernel refuses a heap that the machine could never hold.
        let memory = limits
            .memory
            .as_mib()
            .min(machine::memory().as_mib() * 7 / 8);
        // A runtime needs some memory beside its heap, and the JVM takes no stack above 1 GB.
        let heap = (memory - (memory / 4).min(64)).max(8);
        let jvm_heap = (memory - (memory / 4).min(48 + memory / 64)).max(8);
        let young = (memory / 32).clamp(1, 16);
        let ceiling =
            crate::sandbox::stack_ceiling().map_or(u64::MAX, |ceiling| ceiling.as_kib() * 7 / 8);
        let stack = limits
            .memory
            .as_kib()
            .min(1000 << 10)
            .min(ceiling)
            .max(1024);
        let mut names = self.toolchain.names.clone();
        names
            .set("dir", &self.build.path)
            .set("main", &self.main)
            .set("entry", &self.entry);
        names
            .set("heap_mb", heap.to_string())
            .set("stack_kb", stack.to_string());
        names
            .set("jvm_heap_mb", jvm_heap.to_string())
            .set("young_mb", young.to_string());
        names.set(
            "class_path",
            include::class_path(&self.build.path, &self.includes),
        );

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
            command.grants.extend_from_slice(&self.includes);
            command
                .env
                .extend(include::variable(&self.language, &self.includes));
        }
        if self.language.keep.is_empty() && !self.language.uses.is_empty() {
            command.env.push(self.toolchain.search_path.clone());
        }
        command
    }

    /// Equal for two programs that were built to the same bytes, and have the same libraries.
    pub fn contents(&self) -> Hash {
        match self.includes_hash {
            Some(libraries) => Hasher::default()
                .add(self.build.contents.as_bytes())
                .add(libraries.as_bytes())
                .finish(),
            None => self.build.contents,
        }
    }

    /// Whether the language's runtime reported an uncaught error.
    pub fn crashed(&self, stderr: &[u8]) -> bool {
        let reports = |line: &[u8]| {
            self.language
                .crashes
                .iter()
                .any(|sign| line.starts_with(sign.as_bytes()))
        };
        stderr.split(|&byte| byte == b'\n').any(reports)
    }

    /// Whether the language's runtime reported that it ran out of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.language
            .out_of_memory
            .iter()
            .any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some())
    }
}

/// Values that are worked out once per language, while other threads that need them wait.
struct PerLanguage<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> PerLanguage<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn once(&self, id: &str, make: impl FnOnce() -> T) -> T {
        let cell = Arc::clone(
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(id.into())
                .or_default(),
        );
        cell.get_or_init(make).clone()
    }
}

/// hideseek's folder under an XDG base directory.
fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    Some(
        named
            .or_else(|| Some(std::env::home_dir()?.join(fallback)))?
            .join("hideseek"),
    )
}
