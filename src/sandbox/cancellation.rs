//! Ends one request's work early, so that it can report what it has.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Thread;
use std::time::{Duration, Instant};

use rustix::event::{EventfdFlags, eventfd};

use crate::error::{Error, Result};

pub struct Cancellation {
    cancelled: AtomicBool,
    /// Becomes readable for good when the work is cancelled, which wakes whoever waits for a run.
    alarm: OwnedFd,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    deadline: Option<Instant>,
    parked: Vec<Thread>,
}

impl Cancellation {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            cancelled: AtomicBool::new(false),
            alarm: eventfd(0, EventfdFlags::CLOEXEC)?,
            state: Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        // The write fails only if the counter would pass 64 bits.
        let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
        self.state().parked.iter().for_each(Thread::unpark);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// While `work` lasts, the request's runs end at `deadline` with an interrupt. Later ones are not affected.
    pub fn until<T>(&self, deadline: Instant, work: impl FnOnce() -> T) -> T {
        let outer = self.state().deadline.replace(deadline);
        let result = work();
        self.state().deadline = outer;
        result
    }

    /// How long the work may still go on, if there is a deadline. It is an interrupt if it may not.
    pub fn time_left(&self) -> Result<Option<Duration>> {
        let deadline = self.state().deadline;
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if self.is_cancelled() || left == Some(Duration::ZERO) {
            return Err(Error::interrupted());
        }
        Ok(left)
    }

    /// Like [`std::thread::park`], but an interrupt ends it too.
    pub fn park(&self) -> Result<()> {
        let this = std::thread::current();
        self.state().parked.push(this.clone());
        let waited = self.time_left().map(|left| match left {
            Some(left) => std::thread::park_timeout(left),
            None => std::thread::park(),
        });
        self.state().parked.retain(|other| other.id() != this.id());
        waited
    }

    /// A descriptor to wait on beside others.
    pub(super) fn alarm(&self) -> BorrowedFd<'_> {
        self.alarm.as_fd()
    }
}
