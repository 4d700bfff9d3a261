//! What requests share.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::cache::Cache;
use super::language::Languages;
use super::memo::{Locks, Memo};
use super::queue::Queue;
use super::secrets::Secrets;
use super::store::Store;
use super::toolchain::Toolchain;
use super::{identity, libraries};
use crate::error::Result;
use crate::event::Events;
use crate::hash::Hash;
use crate::sandbox::{self, Mode, Sandbox};
use crate::temporary;
use crate::text::Encoding;

pub struct Engine {
    pub sandbox: Sandbox,
    pub languages: Languages,
    pub cache: Cache,
    /// Library folders that compilers and interpreters may read and search, as real paths.
    pub includes: Vec<PathBuf>,
    /// Of the user's files that are not UTF-8.
    pub encoding: Encoding,
    /// How many programs run at once.
    pub workers: usize,
    pub(super) queue: Queue,
    pub(super) store: Store,
    pub(super) secrets: Secrets,
    pub(super) toolchains: Memo<Arc<Toolchain>>,
    /// For each language, the fingerprint of the toolchain under which its `hello` program worked.
    pub(super) proofs: Memo<Hash>,
    /// Whoever builds a source holds its lock, so that the next one finds the build in the cache.
    pub(super) builds: Locks,
    machine: OnceLock<Hash>,
    requests_made: AtomicU64,
}

pub struct EngineOptions<'a> {
    /// The hideseek binary, which is started again as each launcher.
    pub binary: &'a Path,
    pub mode: Mode,
    pub workers: usize,
    /// The folder of the cache, in place of the user's.
    pub cache: Option<&'a Path>,
    /// A file that adds languages or changes the built-in ones.
    pub languages: Option<&'a Path>,
    /// Pairs of an extension and its language.
    pub uses: &'a [(String, String)],
    pub includes: &'a [PathBuf],
    pub encoding: Encoding,
}

impl Default for EngineOptions<'_> {
    fn default() -> Self {
        Self {
            binary: Path::new("/proc/self/exe"),
            mode: Mode::Strict,
            workers: sandbox::cores(),
            cache: None,
            languages: None,
            uses: &[],
            includes: &[],
            encoding: Encoding::default(),
        }
    }
}

impl Engine {
    pub fn new(options: &EngineOptions, events: &Events) -> Result<Arc<Self>> {
        temporary::remove_abandoned(&std::env::temp_dir());
        let cache = Cache::open(options.cache, events)?;
        let secrets = Secrets::default();
        secrets.add(&cache.root);
        std::env::home_dir().inspect(|home| secrets.add(home));
        let includes = options.includes.iter().map(|it| libraries::resolve(it));
        // The rest is for hideseek itself, and for whatever else the machine does.
        let memory = sandbox::usable_memory().0 / 8 * 7;
        Ok(Arc::new(Self {
            sandbox: Sandbox::new(options.binary.into(), options.mode),
            languages: Languages::load(options.languages)?.using(options.uses)?,
            includes: includes.collect::<Result<_>>()?,
            encoding: options.encoding,
            workers: options.workers,
            queue: Queue::new(options.workers, sandbox::cores(), memory),
            store: cache.outcomes(),
            cache,
            secrets,
            toolchains: Memo::default(),
            proofs: Memo::default(),
            builds: Locks::default(),
            machine: OnceLock::new(),
            requests_made: AtomicU64::new(0),
        }))
    }

    pub(super) fn next_request_number(&self) -> u64 {
        self.requests_made.fetch_add(1, Ordering::Relaxed)
    }

    /// The hash of all that can change an outcome and is no part of a job.
    pub(super) fn machine(&self) -> Result<Hash> {
        if let Some(hash) = self.machine.get() {
            return Ok(*hash);
        }
        let hash = identity::of_machine(&self.sandbox)?;
        Ok(*self.machine.get_or_init(|| hash))
    }
}
