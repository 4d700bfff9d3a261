//! Judge0's statuses. Clients compare both the ids and the descriptions.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Stored results hold these names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    InQueue = 1,
    Processing,
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    CompilationError,
    Sigsegv,
    Sigxfsz,
    Sigfpe,
    Sigabrt,
    NonZeroExitCode,
    OtherSignal,
    #[default]
    InternalError,
    ExecFormatError,
}

/// In the order of their ids, from 1.
const DESCRIPTIONS: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];

fn shown(id: usize) -> Value {
    json!({"id": id, "description": DESCRIPTIONS[id - 1]})
}

impl Status {
    pub fn all_shown() -> Value {
        (1..=DESCRIPTIONS.len()).map(shown).collect()
    }

    pub fn of_signal(signal: i32) -> Self {
        match signal {
            libc::SIGSEGV => Self::Sigsegv,
            libc::SIGXFSZ => Self::Sigxfsz,
            libc::SIGFPE => Self::Sigfpe,
            libc::SIGABRT => Self::Sigabrt,
            _ => Self::OtherSignal,
        }
    }

    pub fn id(self) -> usize {
        self as usize
    }

    pub fn shown(self) -> Value {
        shown(self.id())
    }
}
