//! Runs one program under limits. This is the only `unsafe` code, and the only Linux-specific code.
//!
//! Three kinds of process exist. The *grader* borrows a *launcher* (this binary, executed again) and
//! sends it an order over a socket. The launcher starts the *program*, watches it, kills whatever is
//! left, and answers with measurements and output. It is small, so its size is not charged to the
//! program, and it lives long, so its seccomp filter is installed once. `docs/sandbox.md` has the rest.
#![allow(unsafe_code)]

mod bpf;
mod cancellation;
mod capture;
mod ceilings;
mod children;
mod connection;
mod duplex;
mod features;
mod filter;
mod footprint;
mod grants;
mod key;
mod landlock;
mod launcher;
mod lease;
mod listener;
mod lookup;
mod mappings;
mod memory;
mod parent;
mod procfs;
mod puppet;
mod run;
mod scratch;
mod shared_folders;
mod signals;
mod spawn;
mod standby;
mod standbys;
mod startup;
mod state;
mod stopwatch;
mod supervisor;
mod syscalls;
mod system;
mod tap;
mod tracer;
mod transcript;
mod usage;
mod watch;
mod wire;

use std::path::PathBuf;
use std::sync::OnceLock;

pub use cancellation::Cancellation;
pub use ceilings::ceilings;
pub use duplex::{Party, converse};
pub use features::{Features, Isolation, Mode, Seccomp};
pub use launcher::serve;
pub use lease::Lease;
pub use run::{Command, Conditions, Ending, Limits, OPEN_FILES, Refusal, Room, Run, Stderr, Stop};
pub use stopwatch::Stopwatch;
pub use system::{
    cores, is_ignored, kernel, libraries, memory, prepare_grader, thread_cpu_time, usable_memory,
    user_id,
};
pub use wire::LAUNCHER_FLAG;

use crate::error::{Error, Result};
use connection::{Connection, IdleLaunchers};

/// A pool of launchers, shared by all workers.
pub struct Sandbox {
    pub mode: Mode,
    /// The hideseek binary.
    pub binary: PathBuf,
    idle: IdleLaunchers,
    features: OnceLock<Features>,
}

impl Sandbox {
    pub fn new(binary: PathBuf, mode: Mode) -> Self {
        Self {
            mode,
            binary,
            idle: IdleLaunchers::default(),
            features: OnceLock::new(),
        }
    }

    /// What the kernel offers. The first call starts a launcher to find out.
    pub fn features(&self) -> Result<Features> {
        if let Some(features) = self.features.get() {
            return Ok(*features);
        }
        let (launcher, features) = Connection::start(&self.binary, self.mode)?;
        self.idle.put_back(launcher);
        Ok(*self.features.get_or_init(|| features))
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
            Mode::Strict => Err(Error::machine(format!(
                "the strict sandbox cannot be set up: {}. If you trust the programs, pass `--sandbox auto` \
                 or set HIDESEEK_SANDBOX=auto",
                faults.join("; ")
            ))),
        }
    }

    /// Borrows a launcher with an empty scratch folder, for the request with this number.
    pub fn lease<'a>(&'a self, request: u64, cancellation: &'a Cancellation) -> Result<Lease<'a>> {
        let promised = self.isolation()?;
        let launcher = match self.idle.take() {
            Some(launcher) => launcher,
            None => {
                let (launcher, features) = Connection::start(&self.binary, self.mode)?;
                if self.isolation_with(features)? < promised {
                    return Err(Error::machine(
                        "the sandbox lost a kernel feature while running",
                    ));
                }
                launcher
            }
        };
        Ok(Lease::new(launcher, &self.idle, cancellation, request))
    }
}
