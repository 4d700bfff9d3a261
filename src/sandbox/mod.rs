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
mod census;
mod children;
mod duplex;
mod filter;
mod key;
mod landlock;
mod launcher;
mod lease;
mod mappings;
mod referee;
mod run;
mod shm;
mod spawn;
mod syscalls;
mod system;
mod tracer;
mod watch;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

pub use cancellation::Cancellation;
pub use duplex::{Party, converse};
pub use launcher::{LAUNCHER_FLAG, serve};
pub use lease::Lease;
pub use run::{Command, Ending, Limits, Run, Stop};
pub use system::{kernel, prepare_grader, stack_ceiling, thread_cpu_time, user_id};

use crate::error::{Error, Result};
use crate::event::Events;

/// How much isolation the user asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Use all that the kernel offers, and warn about what is missing
    Auto,
    /// Refuse to run without full isolation
    Strict,
    /// Keep only the time, memory and output limits
    Off,
}

/// How much isolation the runs got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Off,
    Partial,
    Full,
}

/// How system calls are filtered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seccomp {
    /// One filter per launcher, which is asked about the doubtful calls.
    Listener,
    /// No listener can be had, so each run installs a filter that decides alone.
    PerRun,
    Missing,
}

/// What a launcher found that it can use.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Features {
    /// The Landlock ABI version, or 0.
    pub landlock: u32,
    pub seccomp: Seccomp,
}

impl Features {
    /// Each missing feature, with what it costs and the cure.
    pub fn faults(self) -> Vec<&'static str> {
        let landlock = "Landlock is not available, so programs can read and write your files; use Linux 5.13 \
                        or later with `landlock` in its `lsm=` list, and a container profile that allows it";
        let seccomp = "seccomp filters are not available, so programs can use the network and start \
                       processes; use a kernel with CONFIG_SECCOMP_FILTER";
        let faults = [
            (self.landlock == 0, landlock),
            (self.seccomp == Seccomp::Missing, seccomp),
        ];
        faults
            .into_iter()
            .filter_map(|(missing, fault)| missing.then_some(fault))
            .collect()
    }
}

/// A pool of launchers, shared by all workers.
pub struct Sandbox {
    mode: Mode,
    events: Events,
    pub cancellation: Cancellation,
    idle: Mutex<Vec<lease::Launcher>>,
    features: OnceLock<Result<Features>>,
    secrets: Mutex<Vec<PathBuf>>,
}

impl Sandbox {
    pub fn new(mode: Mode, events: Events, cancellation: Cancellation) -> Self {
        Self {
            mode,
            events,
            cancellation,
            idle: Mutex::default(),
            features: OnceLock::new(),
            secrets: Mutex::default(),
        }
    }

    /// What the kernel offers. The first call starts a launcher to find out.
    pub fn features(&self) -> Result<Features> {
        let probe = || {
            let (launcher, features) = lease::Launcher::start(self.mode)?;
            self.put_back(launcher);
            if self.mode == Mode::Auto {
                features
                    .faults()
                    .iter()
                    .for_each(|fault| self.events.warn(format!("partial sandbox: {fault}")));
            }
            Ok(features)
        };
        self.features.get_or_init(probe).clone()
    }

    /// Fails under [`Mode::Strict`] unless isolation is full.
    pub fn isolation(&self) -> Result<Isolation> {
        self.admit(self.features()?)
    }

    fn admit(&self, features: Features) -> Result<Isolation> {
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
        let idle = self
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let launcher = match idle {
            Some(launcher) => launcher,
            None => {
                let (launcher, features) = lease::Launcher::start(self.mode)?;
                if self.admit(features)? < promised {
                    return Err(Error::judge(
                        "the sandbox lost a kernel feature while running",
                    ));
                }
                launcher
            }
        };
        Ok(Lease::new(self, launcher))
    }

    fn put_back(&self, launcher: lease::Launcher) {
        self.idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(launcher);
    }

    /// Marks a path that no toolchain's grant may hold.
    pub fn keep_secret(&self, path: &Path) {
        if let Ok(path) = path.canonicalize() {
            self.secrets
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(path);
        }
    }

    /// Landlock can only grant, so a grant that holds a secret is refused as a whole.
    pub fn vet(&self, grants: &[PathBuf]) -> Result<()> {
        if self.mode == Mode::Off {
            return Ok(());
        }
        let secrets = self.secrets.lock().unwrap_or_else(PoisonError::into_inner);
        for grant in grants.iter().chain(system::libraries()) {
            if let Some(secret) = secrets.iter().find(|secret| secret.starts_with(grant)) {
                return Err(Error::judge(format!(
                    "programs need to read {}, which would also show them {}; move it out of that folder",
                    grant.display(),
                    secret.display()
                )));
            }
        }
        Ok(())
    }
}
