//! Ends a command's runs early, so that it can report what it has.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::system;

pub struct Cancellation {
    cancelled: Arc<AtomicBool>,
    /// Becomes readable for good when the work is cancelled, which wakes every waiting worker.
    alarm: UnixStream,
    trigger: UnixStream,
    deadline: Mutex<Option<Instant>>,
}

impl Cancellation {
    pub fn new() -> io::Result<Self> {
        let (alarm, trigger) = UnixStream::pair()?;
        Ok(Self {
            cancelled: Arc::default(),
            alarm,
            trigger,
            deadline: Mutex::default(),
        })
    }

    /// Makes Ctrl-C, SIGTERM and SIGHUP cancel the work. A second Ctrl-C or SIGTERM ends the process.
    pub fn listen_for_signals(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            if signal != SIGHUP {
                let seen = Arc::new(AtomicBool::new(false));
                signal_hook::flag::register_conditional_default(signal, Arc::clone(&seen))?;
                signal_hook::flag::register(signal, seen)?;
            } else if system::is_ignored(SIGHUP) {
                // Under `nohup` the work is meant to outlast the terminal.
                continue;
            }
            signal_hook::flag::register(signal, Arc::clone(&self.cancelled))?;
            signal_hook::low_level::pipe::register(signal, self.trigger.try_clone()?)?;
        }
        Ok(())
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// While `work` lasts, a run on any thread ends at `deadline` with an interrupt. Later runs are
    /// not affected.
    pub fn until<T>(&self, deadline: Instant, work: impl FnOnce() -> T) -> T {
        let slot = || self.deadline.lock().unwrap_or_else(PoisonError::into_inner);
        let outer = slot().replace(deadline);
        let result = work();
        *slot() = outer;
        result
    }

    /// How long a run may still be waited for, if there is a deadline.
    pub fn time_left(&self) -> Option<Duration> {
        let deadline = *self.deadline.lock().unwrap_or_else(PoisonError::into_inner);
        deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A descriptor to wait on beside others.
    pub fn alarm(&self) -> BorrowedFd<'_> {
        self.alarm.as_fd()
    }
}
