//! What the keeper is told.

use tokio::sync::oneshot;

use super::shares::Client;
use crate::serve::database::submissions::Usage;
use crate::serve::database::{Task, Token};
use crate::serve::refusal::Refusal;

pub enum Message {
    Arrived {
        client: Client,
        tasks: Vec<(Token, Task)>,
        /// Answered once they are in the database.
        reply: oneshot::Sender<Result<(), Refusal>>,
        /// Answered once the first task is finished.
        waiter: Option<oneshot::Sender<()>>,
    },
    /// The client that waited has hung up.
    Left {
        token: String,
        withdraws: bool,
    },
    Ended {
        token: String,
        ending: Ending,
    },
    CalledBack {
        token: String,
    },
    Counted(Vec<(String, Usage)>),
    Drain,
}

pub enum Ending {
    Finished(Vec<u8>),
    Failed(String),
    /// Another server, or this one later, may do it.
    Unfinished,
}
