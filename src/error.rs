//! Why a command could not do its job, and the exit code that says so.

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Exit codes. When several apply, the highest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Exit {
    Success = 0,
    /// A submission was rejected, a check failed, or a counterexample was found.
    Rejected = 1,
    /// Bad usage or an unreadable problem.
    Usage = 2,
    /// The judge itself failed.
    Judge = 3,
    Interrupted = 130,
}

/// A message for the user: what happened, where, and what to do.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub exit: Exit,
    pub message: String,
    pub cause: Cause,
}

/// What callers treat apart from all other errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    MissingToolchain,
    Machine,
    Other,
}

/// Sets apart an error [from outside](Error::is_from_outside). Only the inner one may be kept, or taken for
/// an answer.
pub fn own_result<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.is_from_outside() => Err(error),
        own => Ok(own),
    }
}

impl Error {
    fn new(exit: Exit, message: impl Into<String>) -> Self {
        Self {
            exit,
            message: message.into(),
            cause: Cause::Other,
        }
    }

    pub fn rejected(message: impl Into<String>) -> Self {
        Self::new(Exit::Rejected, message)
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Exit::Usage, message)
    }

    pub fn judge(message: impl Into<String>) -> Self {
        Self::new(Exit::Judge, message)
    }

    pub fn interrupted() -> Self {
        Self::new(Exit::Interrupted, "interrupted")
    }

    pub fn missing_toolchain(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::MissingToolchain,
            ..Self::usage(message)
        }
    }

    /// The machine failed the judge, and might not the next time.
    pub fn machine(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Machine,
            ..Self::judge(message)
        }
    }

    pub fn is_machines(&self) -> bool {
        self.cause == Cause::Machine
    }

    /// An interrupt or a fault of the machine. It says nothing about the work, and must reach the user.
    pub fn is_from_outside(&self) -> bool {
        self.is_interrupt() || self.is_machines()
    }

    /// `verify` reports this as skipped.
    pub fn lacks_toolchain(&self) -> bool {
        self.cause == Cause::MissingToolchain
    }

    pub fn is_interrupt(&self) -> bool {
        self.exit == Exit::Interrupted
    }

    /// Says where the error arose.
    pub fn within(self, place: impl Display) -> Self {
        if self.is_interrupt() {
            return self;
        }
        Self {
            message: format!("{place}: {}", self.message),
            ..self
        }
    }
}

/// Turns a low-level failure into an [`Error`] that names what was being done.
pub trait Context<T> {
    /// The user named a file that cannot be read.
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
    /// The judge's own work failed; `doing` completes "cannot ...".
    fn doing(self, doing: &str) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::usage(format!("cannot read {}: {cause}", path.display())))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::machine(format!("cannot write {}: {cause}", path.display())))
    }

    fn doing(self, doing: &str) -> Result<T> {
        self.map_err(|cause| Error::machine(format!("cannot {doing}: {cause}")))
    }
}
