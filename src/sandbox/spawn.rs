//! Starts a program: `vfork`, confine, `exec`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::key::{Key, checked};
use super::landlock::Ruleset;
use super::launcher::Post;
use super::wire::{self, Start};
use super::{Seccomp, bpf, filter, system};

/// Few enough that pipes cannot hold much memory.
const OPEN_FILES: u64 = 256;

pub struct Spawner {
    /// The child's stack until `exec`.
    stack: Vec<u128>,
    environment: Vec<CString>,
    ceilings: [(Resource, u64); 3],
}

/// All that the child needs, made beforehand because it must not allocate.
struct Plan<'a> {
    key: Key,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    rlimits: [(Resource, Rlimit); 4],
    ruleset: Option<&'a Ruleset>,
    filter: Option<bpf::Code>,
    /// Written through the memory that child and launcher share until `exec`, so no program can fake it.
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
        }
    }

    /// Returns the program's process id, which is also the id of its process group.
    pub fn spawn(
        &mut self,
        post: &Post,
        start: &Start,
        streams: [BorrowedFd; 3],
        ruleset: Option<&Ruleset>,
        file_size: u64,
    ) -> io::Result<i32> {
        let name = |entry: &'_ CStr| {
            entry
                .to_bytes()
                .split(|&byte| byte == b'=')
                .next()
                .map(<[u8]>::to_vec)
        };
        let replaced =
            |entry: &CStr| wire::strings(start.env).any(|other| name(other) == name(entry));
        let fixed = self
            .environment
            .iter()
            .map(CString::as_c_str)
            .filter(|entry| !replaced(entry));
        let mut plan = Plan {
            key: post.key,
            argv: pointers(wire::strings(start.argv)),
            env: pointers(fixed.chain(wire::strings(start.env))),
            streams,
            rlimits: self.rlimits(start, file_size),
            ruleset,
            filter: (post.features.seccomp == Seccomp::PerRun)
                .then(|| filter::for_one_run(start.limits.processes > 1, start.compiler)),
            failure: None,
        };
        // A fresh binary is "busy" while a process that the grader was just starting still holds a copy of
        // the descriptor that wrote it.
        let mut patience = 500;
        loop {
            let pid = self.vfork(&mut plan)?;
            let Some((step, cause)) = plan.failure.take() else {
                return Ok(pid);
            };
            // SAFETY: a null status pointer is allowed.
            unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
            if cause.raw_os_error() != Some(libc::ETXTBSY) || patience == 0 {
                let program = wire::strings(start.argv)
                    .next()
                    .unwrap_or_default()
                    .to_string_lossy();
                return Err(io::Error::other(format!(
                    "cannot {step} {program}: {cause}"
                )));
            }
            patience -= 1;
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn rlimits(&self, start: &Start, file_size: u64) -> [(Resource, Rlimit); 4] {
        // The CPU limit only backs up a launcher that is starved of time itself.
        let wanted = [
            file_size,
            start.limits.time.as_secs() + 2,
            OPEN_FILES * if start.compiler { 4 } else { 1 },
        ];
        let [files, cpu, open] = std::array::from_fn(|index| {
            let (resource, ceiling) = self.ceilings[index];
            let value = Some(wanted[index].min(ceiling));
            (
                resource,
                Rlimit {
                    current: value,
                    maximum: value,
                },
            )
        });
        // The hard limit stays, since programs commonly ask for an unlimited stack and memory is watched anyway.
        let maximum = system::stack_ceiling().map(|ceiling| ceiling.0);
        let stack = if start.compiler {
            64 << 20
        } else {
            start.limits.stack().0
        };
        [
            files,
            cpu,
            open,
            (
                Resource::Stack,
                Rlimit {
                    current: Some(stack.min(maximum.unwrap_or(u64::MAX))),
                    maximum,
                },
            ),
        ]
    }

    fn vfork(&mut self, plan: &mut Plan) -> io::Result<i32> {
        let top = self.stack.as_mut_ptr_range().end.cast::<c_void>();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let key = plan.key.0;
        // SAFETY: this process has one thread and no signal handler, and it sleeps until the child calls
        // `exec` or exits, so the child has `plan` and the stack to itself. The flags make the kernel ignore
        // the last three arguments; the key goes in two of them, because the targets order them differently.
        let pid = unsafe {
            libc::clone(
                child,
                top,
                flags,
                std::ptr::from_mut(plan).cast(),
                0usize,
                key,
                key,
            )
        };
        checked(pid).map(|_| pid)
    }
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CStr>) -> Vec<*const c_char> {
    strings
        .map(CStr::as_ptr)
        .chain([std::ptr::null()])
        .collect()
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `vfork` passed its own `Plan` and sleeps until this process calls `exec` or exits.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    plan.failure = Some(match confine(plan) {
        Err(cause) => ("confine", cause),
        Ok(()) => {
            // SAFETY: both lists are null-ended and point to strings that outlive the call.
            unsafe { libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr()) };
            ("execute", io::Error::last_os_error())
        }
    });
    127
}

fn confine(plan: &mut Plan) -> io::Result<()> {
    let no_signals = 0u64;
    // SAFETY: the calls take numbers, but for the signal mask, which outlives its call.
    unsafe {
        // The filter refuses `setsid` and `setpgid`, so one signal to this group ends the whole run.
        plan.key.call(libc::SYS_setpgid, [0; 4])?;
        plan.key.call(
            libc::SYS_prctl,
            [
                libc::PR_SET_PDEATHSIG as usize,
                libc::SIGKILL as usize,
                0,
                0,
            ],
        )?;
        plan.key.call(
            libc::SYS_rt_sigprocmask,
            [
                libc::SIG_SETMASK as usize,
                &raw const no_signals as usize,
                0,
                8,
            ],
        )?;
        for (target, stream) in (0..).zip(plan.streams) {
            checked(libc::dup2(stream.as_raw_fd(), target))?;
        }
    }
    if let Some(ruleset) = plan.ruleset {
        ruleset.add_own_proc()?;
        ruleset.enforce()?;
    }
    for (resource, limit) in plan.rlimits {
        setrlimit(resource, limit)?;
    }
    if let Some(code) = &mut plan.filter {
        filter::set_own_pid(code, std::process::id());
        filter::install(code, 0)?;
    }
    Ok(())
}
