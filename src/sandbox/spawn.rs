//! Starts a program: `vfork`, confine, `exec`.

use std::ffi::{CStr, CString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, setrlimit};

use super::ceilings::ceilings;
use super::features::Seccomp;
use super::key::{FilterKey, checked};
use super::landlock::Ruleset;
use super::run::{OPEN_FILES, WALL_STRETCH};
use super::state::LauncherState;
use super::usage::HeadStart;
use super::wire::{self, Start};
use super::{bpf, filter};

/// Compilers get a stack of this size, whatever their memory limit.
const COMPILER_STACK: u64 = 64 << 20;
/// How often a binary that is still open for writing is tried again, 10 ms apart.
const BUSY_RETRIES: u32 = 500;

pub struct Spawner {
    environment: Vec<CString>,
    /// The launcher's own stack limit, which programs inherit.
    stack_limit: Option<u64>,
}

/// A program that has started.
pub struct Spawned {
    /// This is also the id of its process group.
    pub pid: i32,
    pub started: Instant,
    /// Only a fork has one.
    pub head_start: Option<HeadStart>,
}

/// All that the child needs, made beforehand because it must not allocate.
struct ChildSetup<'a> {
    key: FilterKey,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    rlimits: Vec<(Resource, u64)>,
    ruleset: Option<&'a Ruleset>,
    filter: Option<bpf::Code>,
    /// The child writes this through the memory that it shares until `exec`, so no program can fake it.
    failure: Option<(&'static str, io::Error)>,
}

// SAFETY: the pointers are only read, and the strings behind them outlive the child's use of them.
unsafe impl Send for ChildSetup<'_> {}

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
        Self {
            environment,
            stack_limit: None,
        }
    }

    pub fn spawn(
        &mut self,
        state: &LauncherState,
        start: &Start,
        streams: [BorrowedFd; 3],
        ruleset: Option<&Ruleset>,
    ) -> io::Result<Spawned> {
        self.set_stack_limit(start)?;
        let mut setup = ChildSetup {
            key: state.key,
            argv: pointers(wire::strings(start.argv)),
            env: self.environment(start),
            streams,
            rlimits: rlimits(start),
            ruleset,
            filter: (state.features.seccomp == Seccomp::PerRun)
                .then(|| filter::for_one_run(start.limits.processes > 1, start.compiler)),
            failure: None,
        };
        // A fresh binary is "busy" while a process that the grader was just starting still holds a copy of
        // the descriptor that wrote it.
        let mut retries_left = BUSY_RETRIES;
        loop {
            let started = Instant::now();
            let pid = state.parent.vfork(&mut || setup.execute())?;
            let Some((step, cause)) = setup.failure.take() else {
                return Ok(Spawned {
                    pid,
                    started,
                    head_start: None,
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

    /// Sets the soft stack limit. The hard one stays, since programs commonly ask for an unlimited stack and memory is watched anyway.
    fn set_stack_limit(&mut self, start: &Start) -> io::Result<()> {
        let maximum = ceilings().stack;
        let wanted = if start.compiler {
            COMPILER_STACK
        } else {
            start.limits.stack().0
        };
        let current = Some(wanted.min(maximum));
        if self.stack_limit != current {
            let maximum = Some(maximum);
            setrlimit(Resource::Stack, Rlimit { current, maximum })?;
            self.stack_limit = current;
        }
        Ok(())
    }
}

/// These limits are set in each child. The launcher could not raise them again, and they would bind it too.
pub fn rlimits(start: &Start) -> Vec<(Resource, u64)> {
    // SAFETY: `sysconf` takes only a number.
    static CORES: LazyLock<u64> =
        LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) }.max(1) as u64);
    let (limits, ceilings) = (&start.limits, ceilings());
    // This only ends a program whose launcher is stopped. The kernel counts timer ticks for it, which
    // can run far ahead of the CPU time, so it lies beyond all that the run's longest life can hold.
    let seconds = limits
        .wall
        .as_secs()
        .saturating_add(1)
        .saturating_mul(u64::from(WALL_STRETCH) * *CORES);
    let open_files = if start.compiler {
        4 * OPEN_FILES
    } else {
        OPEN_FILES
    };
    // With a byte to spare, a full file shows in the sum of all, also if the failed write is ignored.
    let file_size = limits.output.0 + u64::from(limits.all_files.is_none());
    let stack = limits
        .fixed_stack
        .map(|stack| (Resource::Stack, stack.0.min(ceilings.stack)));
    let usual = [
        (Resource::Fsize, ceilings.file_size.min(file_size)),
        (Resource::Cpu, ceilings.cpu_seconds.min(seconds)),
        (Resource::Nofile, ceilings.open_files.min(open_files)),
    ];
    usual.into_iter().chain(stack).collect()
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

impl ChildSetup<'_> {
    /// Runs in the child, and returns only if that fails.
    fn execute(&mut self) {
        self.failure = Some(match confine(self) {
            Err(cause) => ("confine", cause),
            Ok(()) => {
                // SAFETY: both lists are null-ended and point to strings that outlive the call.
                unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr()) };
                ("execute", io::Error::last_os_error())
            }
        });
    }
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
    for &(resource, limit) in &setup.rlimits {
        let both = [limit; 2];
        let arguments = [0, resource as usize, both.as_ptr() as usize, 0];
        // SAFETY: the soft and the hard limit outlive the call.
        unsafe { setup.key.call(libc::SYS_prlimit64, arguments)? };
    }
    if let Some(code) = &mut setup.filter {
        filter::set_own_pid(code, std::process::id());
        filter::install(code, 0)?;
    }
    for (target, stream) in (0..).zip(setup.streams) {
        // SAFETY: the child has a descriptor table of its own, and the call takes only numbers.
        checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
    }
    Ok(())
}
