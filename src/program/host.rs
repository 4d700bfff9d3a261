//! This machine's means to build and run programs, for the length of one command.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::Cache;
use super::header::Header;
use super::include;
use super::language::{Language, Languages};
use super::rejections::Rejections;
use super::toolchain::Toolchain;
use crate::error::{Context, Result};
use crate::event::Events;
use crate::executor::{Executor, Reuse};
use crate::hash::Hash;
use crate::sandbox::{Cancellation, Mode, Sandbox};
use crate::text::Encoding;

pub struct Host {
    /// Every program is started through it.
    pub executor: Executor,
    pub sandbox: Arc<Sandbox>,
    pub languages: Languages,
    pub cache: Cache,
    pub events: Events,
    /// Library folders that compilers and interpreters may read and search, as real paths.
    pub includes: Vec<PathBuf>,
    /// Of the user's files that are not UTF-8.
    pub encoding: Encoding,
    includes_hash: OnceLock<Result<Option<Hash>>>,
    toolchains: PerLanguage<Result<Arc<Toolchain>>>,
    /// Whether each language's `hello` program works.
    pub(super) proofs: PerLanguage<Result<()>>,
    /// Each language's precompiled header.
    pub(super) headers: PerLanguage<Option<Arc<Header>>>,
    pub(super) rejections: Rejections,
}

/// What the command line says about the [`Host`].
pub struct HostOptions<'a> {
    pub mode: Mode,
    pub workers: usize,
    pub reuse: Reuse,
    /// A file that adds languages or changes the built-in ones.
    pub languages: Option<&'a Path>,
    /// Pairs of an extension and its language.
    pub uses: &'a [(String, String)],
    pub includes: &'a [PathBuf],
    pub encoding: Encoding,
}

impl Host {
    pub fn new(options: &HostOptions, events: Events) -> Result<Self> {
        let cancellation = Cancellation::new().doing("set up the sandbox")?;
        let sandbox = Arc::new(Sandbox::new(options.mode, events.clone(), cancellation));
        let cache = Cache::open(&events)?;
        sandbox.keep_secret(&cache.root);
        std::env::home_dir()
            .iter()
            .for_each(|home| sandbox.keep_secret(home));
        Ok(Self {
            executor: Executor::new(
                Arc::clone(&sandbox),
                options.workers,
                cache.outcomes(),
                options.reuse,
            )?,
            sandbox,
            languages: Languages::load(options.languages)?.using(options.uses)?,
            includes: options
                .includes
                .iter()
                .map(|folder| include::resolve(folder))
                .collect::<Result<_>>()?,
            encoding: options.encoding,
            cache,
            events,
            includes_hash: OnceLock::new(),
            toolchains: PerLanguage::new(),
            proofs: PerLanguage::new(),
            headers: PerLanguage::new(),
            rejections: Rejections::default(),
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

    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.once(&language.id, || {
            let used = language
                .uses
                .iter()
                .map(|id| self.toolchain(self.languages.named(id)?));
            Toolchain::find(&self.executor, language, &used.collect::<Result<Vec<_>>>()?)
                .map(Arc::new)
        })
    }

    /// Where the language's real compiler or interpreter is.
    pub fn locate(&self, language: &Language) -> Result<PathBuf> {
        Ok(self.toolchain(language)?.program.clone())
    }

    /// Changes whenever the language's commands or programs do.
    pub fn fingerprint(&self, language: &Language) -> Result<Hash> {
        Ok(self.toolchain(language)?.fingerprint)
    }

    pub(super) fn includes_hash(&self) -> Result<Option<Hash>> {
        self.includes_hash
            .get_or_init(|| include::fingerprint(&self.includes))
            .clone()
    }
}

/// Values that are worked out once per language, while other threads that need them wait.
pub(super) struct PerLanguage<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> PerLanguage<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn once(&self, id: &str, make: impl FnOnce() -> T) -> T {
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
