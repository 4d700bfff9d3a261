//! What goes into the database, and what comes out.

use std::time::SystemTime;

use crate::hash::Hash;

pub type Token = uuid::Uuid;

/// Which routes a submission came through. Only they can read it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Judge0,
    Grade,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Judge0 => "judge0",
            Self::Grade => "grade",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Judge0, Self::Grade]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}

/// A submission that has been checked.
pub struct Task {
    pub kind: Kind,
    pub body: Vec<u8>,
    /// Equal for the submissions of one program, which together take turns with a client's others.
    pub program: Hash,
    /// The fingerprint of its problem, or nothing if any server can do it.
    pub needs: String,
    pub callback: Option<Callback>,
}

/// Whom to tell when a task is finished.
pub struct Callback {
    pub address: String,
    /// The one that allowed it. Only a server that has it too makes the call.
    pub prefix: String,
}

#[derive(Clone)]
pub struct Stored {
    pub token: Token,
    /// The task's body.
    pub request: Vec<u8>,
    pub state: State,
    pub created_at: SystemTime,
    pub finished_at: Option<SystemTime>,
}

#[derive(Clone)]
pub enum State {
    Queued,
    Running,
    Finished(Vec<u8>),
    /// An internal error, with its message.
    Failed(String),
}
