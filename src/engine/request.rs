//! One piece of work on an engine, and all that ends with it.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Once};
use std::time::{Instant, SystemTime};

use rayon::ThreadPoolBuilder;
use serde::Serialize;

use super::header::Header;
use super::language::Language;
use super::lasting::Engine;
use super::libraries::Libraries;
use super::memo::Memo;
use super::secrets::Secrets;
use super::signals;
use super::toolchain::Toolchain;
use crate::error::{Context, Result};
use crate::event::Events;
use crate::sandbox::{self, Cancellation, Isolation, Mode};

/// What a request takes from the store.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reuse {
    /// Whether single runs are kept and looked up. Whole sets of tests always are.
    pub runs: bool,
    /// Nothing from an earlier request is used, and what this one keeps replaces it.
    pub fresh: bool,
}

pub struct Request {
    pub engine: Arc<Engine>,
    pub events: Events,
    pub reuse: Reuse,
    /// Tells it from the engine's other requests.
    pub(super) number: u64,
    /// Tells what it has kept from what any other did, in any process.
    pub(super) id: (SystemTime, u32, u64),
    pub(super) cancellation: Arc<Cancellation>,
    /// The folders of `--include`, as this request finds them.
    pub(super) includes: Arc<Libraries>,
    /// These three keep faults too, since a toolchain that hangs or a compiler's timeout is too dear to
    /// find twice.
    toolchains: Memo<Result<Arc<Toolchain>>>,
    pub(super) proofs: Memo<Result<()>>,
    pub(super) rejections: Memo<String>,
    /// Each language's precompiled header.
    pub(super) headers: Memo<Arc<Header>>,
    secrets: Secrets,
    pub(super) runs_made: AtomicU64,
    pub(super) runs_reused: AtomicU64,
    listens_for_signals: Once,
}

impl Request {
    /// Fails if the engine has as many requests as it can take.
    pub fn new(engine: &Arc<Engine>, reuse: Reuse, events: Events) -> Result<Self> {
        let cancellation = Cancellation::new().doing("start the work")?;
        engine.queue.open_request()?;
        let number = engine.next_request_number();
        Ok(Self {
            engine: Arc::clone(engine),
            events,
            reuse,
            number,
            id: (SystemTime::now(), std::process::id(), number),
            cancellation: Arc::new(cancellation),
            includes: Libraries::new(engine.includes.clone()),
            toolchains: Memo::default(),
            proofs: Memo::default(),
            rejections: Memo::default(),
            headers: Memo::default(),
            secrets: Secrets::default(),
            runs_made: AtomicU64::new(0),
            runs_reused: AtomicU64::new(0),
            listens_for_signals: Once::new(),
        })
    }

    /// Calls `work` so that what it does in parallel has threads of its own. They may wait for their turn
    /// at the machine, and so hold up no other request.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = ThreadPoolBuilder::new()
            .num_threads(self.engine.workers)
            .stack_size(8 << 20)
            .build();
        threads.doing("start the workers")?.install(work)
    }

    /// Ends its runs and its waits, from any thread, and leaves it to report what it has.
    pub fn cancel(&self) {
        self.cancellation.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    pub fn wait_for_cancellation(&self) {
        while self.cancellation.park().is_ok() {}
    }

    /// From now on Ctrl-C cancels it, and no longer ends the process.
    pub fn cancel_on_signals(&self) -> Result<()> {
        let mut listening = Ok(());
        (self.listens_for_signals).call_once(|| listening = signals::listen(&self.cancellation));
        listening.doing("listen for Ctrl-C")
    }

    /// While `work` lasts, its runs end at `deadline` with an interrupt.
    pub fn until<T>(&self, deadline: Instant, work: impl FnOnce() -> T) -> T {
        self.cancellation.until(deadline, work)
    }

    /// Fails under [`Mode::Strict`] unless isolation is full, and otherwise warns of what is missing.
    pub fn isolation(&self) -> Result<Isolation> {
        let isolation = self.engine.sandbox.isolation()?;
        if isolation == Isolation::Partial {
            for fault in self.engine.sandbox.features()?.faults() {
                self.events.warn(format!("partial sandbox: {fault}"));
            }
        }
        Ok(isolation)
    }

    /// Marks a path that no toolchain's grant may hold.
    pub fn keep_secret(&self, path: &Path) {
        self.secrets.add(path);
    }

    /// Makes what it has kept secret so far a secret of every request.
    pub fn share_secrets(&self) {
        self.engine.secrets.extend(&self.secrets);
    }

    pub(super) fn vet(&self, grants: &[PathBuf]) -> Result<()> {
        if self.engine.sandbox.mode == Mode::Off {
            return Ok(());
        }
        grants
            .iter()
            .chain(sandbox::libraries())
            .try_for_each(|grant| {
                self.engine.secrets.vet(grant)?;
                self.secrets.vet(grant)
            })
    }

    /// The engine's, unless one of its programs has changed since that was found.
    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let find = || {
            let languages = &self.engine.languages;
            let used = (language.uses.iter()).map(|id| self.toolchain(languages.named(id)?));
            let used = used.collect::<Result<Vec<_>>>()?;
            Toolchain::find(&self.cancellation, language, &used).map(Arc::new)
        };
        let (id, cancellation) = (&language.id, &self.cancellation);
        self.toolchains.once(id, cancellation, || {
            let shared = &self.engine.toolchains;
            let toolchain = shared.get(id, cancellation, |it| it.is_current(), find)?;
            Ok(Arc::new(toolchain.with_libraries_as_they_are()))
        })
    }

    /// Where the language's real compiler or interpreter is.
    pub fn locate(&self, language: &Language) -> Result<PathBuf> {
        Ok(self.toolchain(language)?.program.clone())
    }

    /// A part of a key that changes whenever the language's commands, programs or libraries do.
    pub fn fingerprint(&self, language: &Language) -> Result<impl Serialize + use<>> {
        let toolchain = self.toolchain(language)?;
        let libraries = [&toolchain.libraries, &self.includes].map(Arc::clone);
        Ok((toolchain.fingerprint, libraries))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.engine.queue.close_request();
    }
}
