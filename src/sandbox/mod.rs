//! Runs one program under limits. This is the only `unsafe` code, and the only Linux-specific code.
//!
//! Three kinds of process exist. The *grader* borrows a *launcher* (this binary, executed again) and
//! sends it a request over a socket. The launcher starts the *program*, watches it, kills whatever is
//! left, and answers with measurements and output. It is small, so its size is not charged to the
//! program, and it lives long, so its seccomp filter is installed once. `docs/sandbox.md` has the rest.
#![allow(unsafe_code)]

mod bpf;
mod cancellation;
mod capture;
mod children;
mod connection;
mod duplex;
mod features;
mod filter;
mod grants;
mod key;
mod landlock;
mod launcher;
mod lease;
mod listener;
mod mappings;
mod procfs;
mod run;
mod scratch;
mod shm;
mod slots;
mod spawn;
mod startup;
mod state;
mod supervisor;
mod syscalls;
mod system;
mod tracer;
mod usage;
mod watch;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use cancellation::Cancellation;
pub use duplex::{Party, converse};
pub use features::{Features, Isolation, Mode, Seccomp};
pub use launcher::serve;
pub use lease::Lease;
pub use run::{Command, Ending, Limits, Run, Stop};
pub use system::{kernel, prepare_grader, stack_ceiling, thread_cpu_time, user_id};
pub use wire::LAUNCHER_FLAG;

use crate::error::{Context, Error, Result};
use crate::event::Events;
use connection::{Connection, IdleLaunchers};
use slots::Slots;

/// A pool of launchers, shared by all workers.
pub struct Sandbox {
    mode: Mode,
    events: Events,
    pub cancellation: Cancellation,
    idle: IdleLaunchers,
    slots: OnceLock<Slots>,
    features: OnceLock<Result<Features>>,
    private_paths: Mutex<Vec<PathBuf>>,
}

impl Sandbox {
    pub fn new(mode: Mode, events: Events, cancellation: Cancellation) -> Self {
        Self {
            mode,
            events,
            cancellation,
            idle: IdleLaunchers::default(),
            slots: OnceLock::new(),
            features: OnceLock::new(),
            private_paths: Mutex::default(),
        }
    }

    /// What the kernel offers. The first call starts a launcher to find out.
    pub fn features(&self) -> Result<Features> {
        let probe = || {
            let (launcher, features) = Connection::start(self.mode)?;
            self.idle.put_back(launcher);
            if self.mode == Mode::Auto {
                for fault in features.faults() {
                    self.events.warn(format!("partial sandbox: {fault}"));
                }
            }
            Ok(features)
        };
        self.features.get_or_init(probe).clone()
    }

    /// Fails under [`Mode::Strict`] unless isolation is full.
    pub fn isolation(&self) -> Result<Isolation> {
        self.isolation_with(self.features()?)
    }

    fn isolation_with(&self, features: Features) -> Result<Isolation> {
        let faults = features.faults();
        match self.mode {
            Mode::Off => Ok(Isolation::Off),
            _ if faults.is_empty() => Ok(Isolation::Full),
            Mode::Auto => Ok(Isolation::Partial),
            Mode::Strict => Err(Error::judge(format!(
                "the strict sandbox cannot be set up: {}. If you trust the programs, pass `--sandbox auto`",
                faults.join("; ")
            ))),
        }
    }

    /// Borrows a launcher with an empty scratch folder.
    pub fn lease(&self) -> Result<Lease<'_>> {
        let promised = self.isolation()?;
        let launcher = match self.idle.take() {
            Some(launcher) => launcher,
            None => {
                let (launcher, features) = Connection::start(self.mode)?;
                if self.isolation_with(features)? < promised {
                    return Err(Error::judge(
                        "the sandbox lost a kernel feature while running",
                    ));
                }
                launcher
            }
        };
        Ok(Lease::new(
            launcher,
            &self.idle,
            self.slots.get(),
            &self.cancellation,
            &self.events,
        ))
    }

    /// Lets at most `count` programs run at once, while one more is made ready to start. An interactor
    /// and its submission count as one. Only the first call has an effect, and only on later leases.
    pub fn limit_running_programs(&self, count: usize) -> Result<()> {
        let slots = Slots::new(count).doing("set up the sandbox")?;
        self.slots.get_or_init(|| slots);
        Ok(())
    }

    /// Marks a path that no toolchain's grant may hold.
    pub fn keep_secret(&self, path: &Path) {
        if let Ok(path) = path.canonicalize() {
            self.private_paths
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(path);
        }
    }

    /// Refuses a grant that holds a private path, because Landlock cannot make exceptions within a grant.
    pub fn vet(&self, grants: &[PathBuf]) -> Result<()> {
        if self.mode == Mode::Off {
            return Ok(());
        }
        let private_paths = self
            .private_paths
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for grant in grants.iter().chain(system::libraries()) {
            if let Some(private) = private_paths.iter().find(|path| path.starts_with(grant)) {
                return Err(Error::judge(format!(
                    "programs need to read {}, which would also show them {}; move it out of that folder",
                    grant.display(),
                    private.display()
                )));
            }
        }
        Ok(())
    }
}
