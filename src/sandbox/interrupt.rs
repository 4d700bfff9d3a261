//! Ctrl-C: the first ends the runs so that the command can report what it has; the second ends the grader.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{EventfdFlags, eventfd};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Becomes readable for good at the first interrupt, which wakes every waiting worker.
static ALARM: OnceLock<OwnedFd> = OnceLock::new();

extern "C" fn on_signal(_: libc::c_int) {
    INTERRUPTED.store(true, Ordering::SeqCst);
    if let Some(alarm) = ALARM.get() {
        let _ = rustix::io::write(alarm, &1u64.to_ne_bytes());
    }
}

pub fn catch_interrupts() {
    let Ok(alarm) = eventfd(0, EventfdFlags::CLOEXEC) else {
        return;
    };
    let _ = ALARM.set(alarm);
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: all-zero is a valid `sigaction`, and the handler only touches atomics and calls `write`.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as usize;
            action.sa_flags = libc::SA_RESTART | libc::SA_RESETHAND;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(super) fn alarm() -> Option<BorrowedFd<'static>> {
    ALARM.get().map(AsFd::as_fd)
}
