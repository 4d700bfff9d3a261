//! What the queue is given to work with.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Engine, Request};
use crate::error::Result;
use crate::event::Events;
use crate::serve::database::{Kind, Stored};

pub struct Setup {
    pub engine: Arc<Engine>,
    pub work: Arc<dyn Work>,
    /// The needs of the tasks that this server can do.
    pub offers: Vec<String>,
    /// Those under which it may make callbacks.
    pub callback_prefixes: Vec<String>,
    /// How long a result stays.
    pub keep: Duration,
    pub log: Events,
}

pub trait Work: Send + Sync {
    /// From a task's body to its result. An error is an internal one.
    fn run(&self, request: &Request, kind: Kind, body: &[u8]) -> Result<Vec<u8>>;

    fn call_back(&self, address: &str, stored: &Stored) -> Result<()>;
}
