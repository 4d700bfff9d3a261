//! Sees the signals that a run gets, and keeps them from failing the calls that wait for the launcher.
//!
//! A runtime turns a signal into an exit code, and a compiler reports its child's death as an error of its
//! own. So a run is traced once it handles a signal that asks it to end, starts a process, or lasts a while.
//!
//! The kernel lets a signal interrupt that wait, and a handler without `SA_RESTART` turns this into `EINTR`,
//! even for `fork` or `kill`. So a process that installs such a handler is traced too. When a
//! signal is about to interrupt a waiting call, the thread's signals are blocked, which makes the kernel
//! start the call again, and are unblocked when it returns. To the program, the signal came just after it.
//!
//! No restriction depends on this. Requests fail only for a thread that has been killed meanwhile.

use std::collections::BTreeMap;
use std::io;

use libc::{c_int, c_long};

use super::signals::Signals;
use super::syscalls::classify;
use super::{memory, procfs};

const ENDING_SIGNALS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];

const OPTIONS: c_int = libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_EXITKILL;

/// Requests that `libc` does not name for every C library.
const GET_SIGNAL_MASK: c_long = 0x420a;
const SET_SIGNAL_MASK: c_long = 0x420b;

pub const CALL_BOUNDARY: c_int = libc::SIGTRAP | 0x80;

/// Whether this process may trace its children, and whether it may read their memory. It tries both, since
/// Yama, a container's filter and an outer tracer can each forbid them.
pub fn permissions() -> (bool, bool) {
    // SAFETY: the launcher has one thread so far, and the child only waits to be killed.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::sleep(60);
            libc::_exit(0);
        }
        if child < 0 {
            return (false, false);
        }
        let can_read = memory::read(child, (&raw const child) as u64, &mut [0]).is_ok();
        let can_trace = request(libc::PTRACE_SEIZE, child, 0, 0);
        libc::kill(child, libc::SIGKILL);
        libc::waitpid(child, std::ptr::null_mut(), 0);
        (can_trace, can_read)
    }
}

/// Returns whether it was granted.
pub fn request(request: impl Into<c_long>, thread: i32, address: usize, data: usize) -> bool {
    // SAFETY: each caller passes the numbers or the live buffer that its request expects.
    unsafe { libc::syscall(libc::SYS_ptrace, request.into(), thread, address, data) == 0 }
}

/// The registers of a stopped thread.
pub fn registers(thread: i32) -> libc::user_regs_struct {
    // SAFETY: the structure holds only numbers.
    let mut registers: libc::user_regs_struct = unsafe { std::mem::zeroed() };
    exchange_registers(libc::PTRACE_GETREGSET, thread, &mut registers);
    registers
}

pub fn set_registers(thread: i32, mut registers: libc::user_regs_struct) -> io::Result<()> {
    let is_done = exchange_registers(libc::PTRACE_SETREGSET, thread, &mut registers);
    is_done.then_some(()).ok_or_else(io::Error::last_os_error)
}

fn exchange_registers(
    how: impl Into<c_long>,
    thread: i32,
    registers: &mut libc::user_regs_struct,
) -> bool {
    let mut vector = libc::iovec {
        iov_base: std::ptr::from_mut(registers).cast(),
        iov_len: size_of_val(registers),
    };
    request(
        how,
        thread,
        libc::NT_PRSTATUS as usize,
        &raw mut vector as usize,
    )
}

/// Has a stopped process, and each child that it makes, stop once more while it still has its memory.
pub fn stop_at_exit(pid: i32) {
    request(
        libc::PTRACE_SETOPTIONS,
        pid,
        0,
        (OPTIONS | libc::PTRACE_O_TRACEEXIT) as usize,
    );
}

/// A call that is being made again with all signals blocked.
struct Retry {
    own_mask: u64,
    entered: bool,
}

#[derive(Default)]
pub struct Tracer {
    pub signals: Signals,
    pub active: bool,
    retries: BTreeMap<i32, Retry>,
    /// The right masks of threads and processes that were born while their parent's signals were blocked.
    inherited: BTreeMap<i32, u64>,
    /// New threads and processes, kept stopped until it is known whether they inherited a wrong mask.
    held_children: Vec<i32>,
}

impl Tracer {
    /// Traces this thread's process, and all that it starts from now on.
    pub fn trace(&mut self, thread: i32) {
        self.active = true;
        for sibling in procfs::thread_ids(thread) {
            request(libc::PTRACE_SEIZE, sibling, 0, OPTIONS as usize);
        }
    }

    /// Asks the process to stop, and returns whether it will.
    pub fn interrupt(&mut self, pid: i32) -> bool {
        self.trace(pid);
        request(libc::PTRACE_INTERRUPT, pid, 0, 0)
    }

    /// Traces the process if the `sigaction` structure at `address` can make a call fail or hide an ending.
    pub fn notice_handler(&mut self, thread: i32, signal: c_int, address: u64) {
        let mut words = [[0; 8]; 2];
        let _ = memory::read(thread, address, words.as_flattened_mut());
        let [handler, flags] = words.map(usize::from_ne_bytes);
        let interrupts = flags & libc::SA_RESTART as usize == 0;
        let matters = handler > libc::SIG_IGN && (interrupts || ENDING_SIGNALS.contains(&signal));
        if matters || signal == libc::SIGXFSZ {
            self.trace(thread);
        }
    }

    /// Deals with what `wait4` reported, be it a stop or an end.
    pub fn handle(&mut self, thread: i32, status: c_int) {
        if libc::WIFSTOPPED(status) {
            self.handle_stop(thread, libc::WSTOPSIG(status), status >> 16);
        } else {
            if libc::WIFSIGNALED(status) {
                self.signals.took_effect(libc::WTERMSIG(status));
            }
            self.retries.remove(&thread);
            self.inherited.remove(&thread);
        }
        for child in std::mem::take(&mut self.held_children) {
            match self.inherited.remove(&child) {
                Some(mask) => self.set_mask(child, mask),
                None if self.retries.is_empty() || self.retries.contains_key(&child) => {}
                None => {
                    self.held_children.push(child);
                    continue;
                }
            }
            self.resume(child, 0);
        }
    }

    fn handle_stop(&mut self, thread: i32, signal: c_int, event: c_int) {
        match (event, signal) {
            (0, CALL_BOUNDARY) => {
                match self.retries.get_mut(&thread) {
                    Some(retry) if !retry.entered => retry.entered = true,
                    _ => _ = self.end_retry(thread),
                }
                self.resume(thread, 0);
            }
            (0, _) => {
                self.signals.delivered(signal, signal_code(thread));
                if !self.retries.contains_key(&thread)
                    && self.interrupted_call(thread).and_then(classify).is_some()
                {
                    self.begin_retry(thread);
                }
                // The kernel queues the signal again if it is now blocked.
                self.resume(thread, signal);
            }
            (libc::PTRACE_EVENT_STOP, libc::SIGTRAP) => self.held_children.push(thread),
            // The program was told to stop, and stays so until it gets SIGCONT.
            (libc::PTRACE_EVENT_STOP, _) => {
                self.signals.took_effect(signal);
                request(libc::PTRACE_LISTEN, thread, 0, 0);
            }
            (libc::PTRACE_EVENT_EXIT, _) => self.resume(thread, 0),
            // The thread has made a child.
            _ => {
                if let Some(mask) = self.end_retry(thread) {
                    let mut child = 0usize;
                    request(libc::PTRACE_GETEVENTMSG, thread, 0, &raw mut child as usize);
                    self.inherited.insert(child as i32, mask);
                }
                self.resume(thread, 0);
            }
        }
    }

    fn begin_retry(&mut self, thread: i32) {
        let mut own_mask = 0u64;
        request(
            GET_SIGNAL_MASK,
            thread,
            size_of::<u64>(),
            &raw mut own_mask as usize,
        );
        self.set_mask(thread, u64::MAX);
        self.retries.insert(
            thread,
            Retry {
                own_mask,
                entered: false,
            },
        );
    }

    /// Gives the thread its own mask back, and returns it.
    fn end_retry(&mut self, thread: i32) -> Option<u64> {
        let mask = self.retries.remove(&thread)?.own_mask;
        self.set_mask(thread, mask);
        Some(mask)
    }

    fn set_mask(&self, thread: i32, mask: u64) {
        request(
            SET_SIGNAL_MASK,
            thread,
            size_of::<u64>(),
            &raw const mask as usize,
        );
    }

    fn resume(&self, thread: i32, signal: c_int) {
        let how = if self.retries.contains_key(&thread) {
            libc::PTRACE_SYSCALL
        } else {
            libc::PTRACE_CONT
        };
        request(how, thread, 0, signal as usize);
    }

    /// The number of the call that the thread will make again unless a handler runs first.
    #[cfg(target_arch = "x86_64")]
    fn interrupted_call(&self, thread: i32) -> Option<c_long> {
        const ERESTARTSYS: i64 = 512;
        const ERESTARTNOINTR: i64 = 513;
        let registers = registers(thread);
        [-ERESTARTSYS, -ERESTARTNOINTR]
            .contains(&(registers.rax as i64))
            .then_some(registers.orig_rax as c_long)
    }

    /// The number of the call that the thread is about to make. Here the kernel has already stepped back to it.
    #[cfg(target_arch = "aarch64")]
    fn interrupted_call(&self, thread: i32) -> Option<c_long> {
        const SUPERVISOR_CALL: u32 = 0xd400_0001;
        let registers = registers(thread);
        let mut instruction = [0; 4];
        memory::read(thread, registers.pc, &mut instruction).ok()?;
        (u32::from_le_bytes(instruction) == SUPERVISOR_CALL).then_some(registers.regs[8] as c_long)
    }
}

/// How the signal that a stopped thread is about to get was sent.
fn signal_code(thread: i32) -> c_int {
    // SAFETY: all-zero is a valid `siginfo_t`.
    let mut info: libc::siginfo_t = unsafe { std::mem::zeroed() };
    match request(libc::PTRACE_GETSIGINFO, thread, 0, &raw mut info as usize) {
        true => info.si_code,
        false => libc::SI_KERNEL,
    }
}
