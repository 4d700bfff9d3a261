//! Tells the signals that a run brought on itself from those that came from outside.
//!
//! Every call with which a program can send a signal, or have one sent later, is put to the launcher. So a
//! signal that the run never asked for, and that the kernel does not raise for a fault, is somebody else's.

use libc::*;

/// The kernel raises these for what a program does, with no call that names them.
const FAULTS: &[c_int] = &[
    SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGALRM, SIGVTALRM, SIGPROF,
];
/// The kernel sends these for a failed write, and names the writer as their sender.
const FAILED_WRITES: &[c_int] = &[SIGPIPE, SIGXFSZ];
const HARMLESS: &[c_int] = &[SIGCHLD, SIGCONT, SIGURG, SIGWINCH];
const STOPS: &[c_int] = &[SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU];

#[derive(Default)]
pub struct Signals {
    /// A bit for each signal that the run may have sent.
    own: u64,
    /// The first that came from outside and ends a program.
    pub foreign: Option<c_int>,
    pub was_stopped: bool,
    /// It tried to write past the largest size of a file.
    pub met_file_limit: bool,
}

fn bit(signal: c_int) -> u64 {
    match signal {
        1..=64 => 1 << (signal - 1),
        _ => 0,
    }
}

impl Signals {
    pub fn expect(&mut self, signal: c_int) {
        self.own |= bit(signal);
    }

    pub fn expect_any(&mut self) {
        self.own = u64::MAX;
    }

    /// A traced thread is about to get a signal; `code` says how it was sent.
    pub fn delivered(&mut self, signal: c_int, code: c_int) {
        if [SI_USER, SI_QUEUE, SI_TKILL].contains(&code) {
            self.sent(signal);
        }
    }

    /// A signal has ended or stopped a process, and nothing tells how it was sent.
    pub fn took_effect(&mut self, signal: c_int) {
        if !FAULTS.contains(&signal) {
            self.sent(signal);
        }
    }

    fn sent(&mut self, signal: c_int) {
        self.met_file_limit |= signal == SIGXFSZ;
        if self.own & bit(signal) != 0
            || FAILED_WRITES.contains(&signal)
            || HARMLESS.contains(&signal)
        {
            return;
        }
        if STOPS.contains(&signal) {
            self.was_stopped = true;
        } else {
            self.foreign.get_or_insert(signal);
        }
    }
}
