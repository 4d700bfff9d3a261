//! Starts a program: `vfork`, confine, `exec`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::features::Seccomp;
use super::key::{FilterKey, checked};
use super::landlock::Ruleset;
use super::state::LauncherState;
use super::wire::{self, Start};
use super::{bpf, filter, slots, system};

/// Compilers get a stack of this size, whatever their memory limit.
const COMPILER_STACK: u64 = 64 << 20;
/// How often a binary that is still open for writing is tried again, 10 ms apart.
const BUSY_RETRIES: u32 = 500;
/// A program gets so few descriptors that its pipes cannot hold much memory.
const OPEN_FILES: u64 = 256;

pub struct Spawner {
    /// The child's stack until `exec`.
    stack: Vec<u128>,
    environment: Vec<CString>,
    /// The launcher's own hard limits, which no program can be given more than.
    ceilings: [(Resource, u64); 3],
    /// The launcher's own stack limit, which programs inherit.
    stack_limit: Option<u64>,
}

/// A program that has started.
pub struct Spawned {
    /// This is also the id of its process group.
    pub pid: i32,
    /// The time that it waited for a slot comes before this moment.
    pub started: Instant,
}

/// All that the child needs, made beforehand because it must not allocate.
struct ChildSetup<'a> {
    key: FilterKey,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    rlimits: [(Resource, Rlimit); 3],
    ruleset: Option<&'a Ruleset>,
    filter: Option<bpf::Code>,
    /// The child takes a slot from this counter, and then clears the field.
    slot_counter: Option<BorrowedFd<'a>>,
    /// The child stops waiting for a slot when the grader closes this socket.
    socket: BorrowedFd<'a>,
    started: Instant,
    /// The child writes this through the memory that it shares until `exec`, so no program can fake it.
    failure: Option<(&'static str, io::Error)>,
}

impl Spawner {
    pub fn new(scratch: &Path) -> Self {
        let fixed = [
            "PATH=/usr/bin:/bin",
            "LANG=C.UTF-8",
            "TZ=UTC",
            "ASAN_OPTIONS=detect_leaks=0",
        ]
        .map(Vec::from);
        let folders = ["HOME=", "TMPDIR="]
            .map(|name| [name.as_bytes(), scratch.as_os_str().as_bytes()].concat());
        let environment = fixed
            .into_iter()
            .chain(folders)
            .filter_map(|entry| CString::new(entry).ok())
            .collect();
        let ceilings = [Resource::Fsize, Resource::Cpu, Resource::Nofile]
            .map(|resource| (resource, getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        Self {
            stack: vec![0; 16 << 10],
            environment,
            ceilings,
            stack_limit: None,
        }
    }

    /// Prepares a process, and starts the program in it once it has a slot from `slot_counter`.
    pub fn spawn(
        &mut self,
        state: &LauncherState,
        start: &Start,
        streams: [BorrowedFd; 3],
        ruleset: Option<&Ruleset>,
        slot_counter: Option<BorrowedFd>,
    ) -> io::Result<Spawned> {
        self.set_stack_limit(start)?;
        let mut setup = ChildSetup {
            key: state.key,
            argv: pointers(wire::strings(start.argv)),
            env: self.environment(start),
            streams,
            rlimits: self.rlimits(start),
            ruleset,
            filter: (state.features.seccomp == Seccomp::PerRun)
                .then(|| filter::for_one_run(start.limits.processes > 1, start.compiler)),
            slot_counter,
            socket: state.socket,
            started: Instant::now(),
            failure: None,
        };
        // A fresh binary is "busy" while a process that the grader was just starting still holds a copy of
        // the descriptor that wrote it.
        let mut retries_left = BUSY_RETRIES;
        loop {
            let pid = self.vfork(&mut setup)?;
            let Some((step, cause)) = setup.failure.take() else {
                return Ok(Spawned {
                    pid,
                    started: setup.started,
                });
            };
            // SAFETY: a null status pointer is allowed.
            unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
            if cause.raw_os_error() != Some(libc::ETXTBSY) || retries_left == 0 {
                let program = wire::strings(start.argv)
                    .next()
                    .unwrap_or_default()
                    .to_string_lossy();
                return Err(io::Error::other(format!(
                    "cannot {step} {program}: {cause}"
                )));
            }
            retries_left -= 1;
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Lists the fixed variables that the request does not replace, and then the request's own.
    fn environment(&self, start: &Start) -> Vec<*const c_char> {
        let is_replaced = |entry: &CStr| {
            wire::strings(start.env).any(|other| variable_name(other) == variable_name(entry))
        };
        let fixed = self
            .environment
            .iter()
            .map(CString::as_c_str)
            .filter(|entry| !is_replaced(entry));
        pointers(fixed.chain(wire::strings(start.env)))
    }

    /// These limits are set in each child. The launcher could not raise them again, and they would bind it too.
    fn rlimits(&self, start: &Start) -> [(Resource, Rlimit); 3] {
        self.ceilings.map(|(resource, ceiling)| {
            let wanted = match resource {
                Resource::Fsize => start.limits.output.0 + 1,
                // This only backs up a launcher that is starved of time itself.
                Resource::Cpu => start.limits.time.as_secs() + 2,
                _ if start.compiler => 4 * OPEN_FILES,
                _ => OPEN_FILES,
            };
            let value = Some(wanted.min(ceiling));
            (
                resource,
                Rlimit {
                    current: value,
                    maximum: value,
                },
            )
        })
    }

    /// Sets the soft stack limit. The hard one stays, since programs commonly ask for an unlimited stack and memory is watched anyway.
    fn set_stack_limit(&mut self, start: &Start) -> io::Result<()> {
        let maximum = system::stack_ceiling().map(|ceiling| ceiling.0);
        let wanted = if start.compiler {
            COMPILER_STACK
        } else {
            start.limits.stack().0
        };
        let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
        if self.stack_limit != current {
            setrlimit(Resource::Stack, Rlimit { current, maximum })?;
            self.stack_limit = current;
        }
        Ok(())
    }

    fn vfork(&mut self, setup: &mut ChildSetup) -> io::Result<i32> {
        let top = self.stack.as_mut_ptr_range().end.cast::<c_void>();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let key = setup.key.0;
        // SAFETY: this process has one thread and no signal handler, and it sleeps until the child calls
        // `exec` or exits, so the child has `plan` and the stack to itself. The flags make the kernel ignore
        // the last three arguments; the key goes in two of them, because the targets order them differently.
        let pid = unsafe {
            libc::clone(
                child,
                top,
                flags,
                std::ptr::from_mut(setup).cast(),
                0usize,
                key,
                key,
            )
        };
        checked(pid).map(|_| pid)
    }
}

fn variable_name(entry: &CStr) -> Option<&[u8]> {
    entry.to_bytes().split(|&byte| byte == b'=').next()
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CStr>) -> Vec<*const c_char> {
    strings
        .map(CStr::as_ptr)
        .chain([std::ptr::null()])
        .collect()
}

extern "C" fn child(setup: *mut c_void) -> c_int {
    // SAFETY: `vfork` passed its own `Plan` and sleeps until this process calls `exec` or exits.
    let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
    setup.failure = Some(match confine(setup).and_then(|()| begin_run(setup)) {
        Err(cause) => ("confine", cause),
        Ok(()) => {
            // SAFETY: both lists are null-ended and point to strings that outlive the call.
            unsafe { libc::execve(setup.argv[0], setup.argv.as_ptr(), setup.env.as_ptr()) };
            ("execute", io::Error::last_os_error())
        }
    });
    127
}

fn confine(setup: &mut ChildSetup) -> io::Result<()> {
    let no_signals = 0u64;
    // SAFETY: the calls take numbers, but for the signal mask, which outlives its call.
    unsafe {
        // The filter refuses `setsid` and `setpgid`, so one signal to this group ends the whole run.
        setup.key.call(libc::SYS_setpgid, [0; 4])?;
        setup.key.call(
            libc::SYS_prctl,
            [
                libc::PR_SET_PDEATHSIG as usize,
                libc::SIGKILL as usize,
                0,
                0,
            ],
        )?;
        setup.key.call(
            libc::SYS_rt_sigprocmask,
            [
                libc::SIG_SETMASK as usize,
                &raw const no_signals as usize,
                0,
                8,
            ],
        )?;
    }
    if let Some(ruleset) = setup.ruleset {
        ruleset.add_own_proc()?;
        ruleset.enforce()?;
    }
    for (resource, limit) in setup.rlimits {
        setrlimit(resource, limit)?;
    }
    if let Some(code) = &mut setup.filter {
        filter::set_own_pid(code, std::process::id());
        filter::install(code, 0)?;
    }
    Ok(())
}

/// Waits for a slot and connects the standard streams, which replace the socket that the wait watches.
fn begin_run(setup: &mut ChildSetup) -> io::Result<()> {
    if let Some(counter) = setup.slot_counter.take() {
        slots::acquire(counter, setup.socket)?;
    }
    setup.started = Instant::now();
    for (target, stream) in (0..).zip(setup.streams) {
        // SAFETY: the child has a descriptor table of its own, and the call takes only numbers.
        checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
    }
    Ok(())
}
