//! Decides whose doing a run's ending is, for compilers, probes, a problem's programs and submissions alike.
//!
//! The machine's is run again, then an error, and never stored. Any other belongs to what was run: to the
//! problem if that is one of its own programs, which makes it a judge error, and else to the submission.
//!
//! What a program prints never blames the machine by itself, or anybody could earn a blank score. It takes a
//! sign from outside the run: a signal that the run did not send, a disk without room, a low `ulimit`.

use std::io::Write;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::sandbox::{Ending, Limits, OPEN_FILES, Run, Stop, ceilings};
use crate::units::ByteSize;

/// What runtimes, compilers and linkers print when they are denied a resource, in lower case.
const DENIED_DISK: &[&str] = &["no space left", "quota exceeded", "disk full"];
const DENIED_OTHER: &[&str] = &[
    "limit exceeded",
    "file too large",
    "too many open files",
    "out of memory",
    "outofmemory",
    "memoryerror",
    "memory exhausted",
    "cannot allocate",
    "memory allocation",
    "insufficient memory",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "bad_alloc",
    "resource temporarily unavailable",
    "can't start new thread",
    "input/output error",
    "internal compiler error",
    "signal",
];
const STACK_OVERFLOWS: &[&str] = &["stackoverflow", "stack overflow", "maximum call stack"];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Program,
    /// It looks like the machine's, with no sign of that. It is the program's if it happens again.
    Unclear,
    /// With what happened, and the cure.
    Machine(String),
}

/// A finished run, and what it was run as.
pub struct Ended<'a> {
    pub run: &'a Run,
    pub limits: &'a Limits,
    pub is_compiler: bool,
    /// It is a submission that is about to lose its test, also if it exited with 0.
    pub is_rejected: bool,
}

/// Calls `attempt` a second time, with `true`, unless the first ending is the program's own.
pub fn settle<T>(attempt: impl Fn(bool) -> Result<(T, Owner)>) -> Result<T> {
    match attempt(false) {
        Ok((value, Owner::Program)) => return Ok(value),
        Err(error) if !error.is_machines() => return Err(error),
        _ => {}
    }
    let earlier_kills = kills_for_memory();
    match attempt(true)? {
        (_, Owner::Machine(cause)) => Err(Error::machine(cause)),
        (_, Owner::Unclear) if kills_for_memory() > earlier_kills => Err(Error::machine(
            "the machine ran out of memory; lower -j, or stop other work",
        )),
        (value, _) => Ok(value),
    }
}

impl Ended<'_> {
    pub fn owner(&self) -> Owner {
        let (run, stop) = (self.run, self.run.exceeded(self.limits));
        let cause = match stop {
            None => (self.low_ceiling()).or_else(|| self.foreign_signal()),
            Some(Stop::Wall) => self.foreign_signal().or_else(|| {
                let cause = "the run was suspended from outside until its time was up";
                run.conditions.was_suspended.then(|| cause.into())
            }),
            // It may have been trying a failed write again and again.
            Some(Stop::Cpu) => None,
            Some(_) => return Owner::Program,
        };
        if let Some(cause) = self.full_disk().or(cause) {
            return Owner::Machine(cause);
        }
        // Where the sandbox cannot see signals, these are all that is left of one.
        let looks_signalled = match run.ending {
            Ending::Signalled(signal) => is_request_to_end(signal),
            Ending::Exited(0) => false,
            Ending::Exited(code) => is_request_to_end(code - 128) || self.is_starved_compiler(),
        };
        match stop.is_none() && looks_signalled {
            true => Owner::Unclear,
            false => Owner::Program,
        }
    }

    pub fn is_starved_compiler(&self) -> bool {
        self.is_compiler && (self.says(DENIED_DISK) || self.says(DENIED_OTHER))
    }

    fn says(&self, signs: &[&str]) -> bool {
        let mut printed = self.run.stderr.clone();
        if self.is_compiler {
            printed.extend(self.run.stdout.slice(0, 8192).unwrap_or_default());
        }
        let printed = String::from_utf8_lossy(&printed).to_lowercase();
        // Compilers quote the source after a bar, and its words say nothing about the machine.
        let mut lines = printed.lines().filter(|line| !line.contains(" | "));
        lines.any(|line| signs.iter().any(|sign| line.contains(sign)))
    }

    fn foreign_signal(&self) -> Option<String> {
        let signal = self.run.conditions.foreign_signal?;
        let name = signal_hook::low_level::signal_name(signal);
        let name = name.map_or_else(|| format!("signal {signal}"), String::from);
        let guess = match signal {
            libc::SIGKILL => "; the machine may be short of memory",
            _ => "",
        };
        Some(format!("the run got {name} from outside{guess}"))
    }

    fn full_disk(&self) -> Option<String> {
        let room = self.run.conditions.room?;
        let is_full = room.bytes < 64 << 10 || room.files == 0;
        // What it failed to write may be gone by now, as a linker's output is.
        let is_short = room.bytes < self.limits.output.0 || room.files < 64;
        let was_denied = || self.says(DENIED_DISK) && (is_short || !takes_a_small_file());
        (is_full || (is_short && self.is_rejected) || was_denied()).then(|| {
            format!(
                "the disk that holds {} is too full for the run's files; make room, or set TMPDIR to another",
                std::env::temp_dir().display()
            )
        })
    }

    /// A limit that hideseek was started under, and that the run may have met within its own limits.
    fn low_ceiling(&self) -> Option<String> {
        let (run, limits, ceilings) = (self.run, self.limits, ceilings());
        let has_failed = run.ending != Ending::Exited(0);
        let was_denied = || (has_failed || self.is_rejected) && self.says(DENIED_OTHER);
        let was_killed = run.ending == Ending::Signalled(libc::SIGKILL)
            || run.conditions.foreign_signal == Some(libc::SIGKILL);
        let overflowed =
            || run.ending.is_bad_access() || (has_failed && self.says(STACK_OVERFLOWS));
        let has_met = |ceiling: &Ceiling| match ceiling {
            Ceiling::FileSize => run.conditions.met_file_limit || was_denied(),
            // The kernel counts timer ticks, which can run well ahead of the measured time.
            Ceiling::Cpu => was_killed && run.cpu * 4 > Duration::from_secs(ceilings.cpu_seconds),
            Ceiling::Stack => run.memory.0 > ceilings.stack / 4 * 3 && overflowed(),
            Ceiling::AddressSpace => {
                let is_below = ceilings.address_space.min(ceilings.data) < limits.memory.0;
                (is_below && self.is_rejected) || run.ending.is_bad_access() || was_denied()
            }
            Ceiling::OpenFiles | Ceiling::Processes => was_denied(),
        };
        let low = low_ceilings(limits, self.is_compiler).into_iter();
        let met: Vec<String> = low.filter(has_met).map(Ceiling::describe).collect();
        (!met.is_empty()).then(|| {
            let met = met.join(" and ");
            format!("this machine limits {met}, which is less than the run may use; raise that")
        })
    }
}

pub fn is_request_to_end(signal: i32) -> bool {
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    [
        SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,
    ]
    .contains(&signal)
}

/// A user's quota does not show in the disk's free space.
fn takes_a_small_file() -> bool {
    tempfile::tempfile().is_ok_and(|mut file| file.write_all(&[0; 64 << 10]).is_ok())
}

/// How many processes the kernel has killed for want of memory.
fn kills_for_memory() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    let count = counters.lines().find_map(|it| it.strip_prefix("oom_kill "));
    count?.parse().ok()
}

#[derive(Debug)]
pub enum Ceiling {
    FileSize,
    Cpu,
    Stack,
    AddressSpace,
    OpenFiles,
    Processes,
}

/// The limits that hideseek itself was started under and that leave a run less than its own.
pub fn low_ceilings(limits: &Limits, is_compiler: bool) -> Vec<Ceiling> {
    let ceilings = ceilings();
    let (stack, open_files) = match is_compiler {
        true => (8 << 20, 4 * OPEN_FILES),
        false => (limits.promised_stack().0, OPEN_FILES),
    };
    // Runtimes and threads reserve far more than they use.
    let address_space = limits.memory.0.saturating_mul(2).saturating_add(4 << 30);
    let needs = [
        (Ceiling::FileSize, ceilings.file_size, limits.output.0 + 1),
        (
            Ceiling::Cpu,
            ceilings.cpu_seconds,
            4 * limits.time.as_secs() + 4,
        ),
        (Ceiling::Stack, ceilings.stack, stack),
        (
            Ceiling::AddressSpace,
            ceilings.address_space.min(ceilings.data),
            address_space,
        ),
        (Ceiling::OpenFiles, ceilings.open_files, open_files),
        (Ceiling::Processes, ceilings.processes, 1024),
    ];
    let low = needs.into_iter().filter(|(_, most, needed)| most < needed);
    low.map(|(ceiling, ..)| ceiling).collect()
}

impl Ceiling {
    fn describe(self) -> String {
        let most = ceilings();
        match self {
            Self::FileSize => format!("files to {} (ulimit -f)", ByteSize(most.file_size)),
            Self::Cpu => format!("CPU time to {} s (ulimit -t)", most.cpu_seconds),
            Self::Stack => format!("the stack to {} (ulimit -s)", ByteSize(most.stack)),
            Self::AddressSpace if most.data < most.address_space => {
                format!("data to {} (ulimit -d)", ByteSize(most.data))
            }
            Self::AddressSpace => {
                format!(
                    "address space to {} (ulimit -v)",
                    ByteSize(most.address_space)
                )
            }
            Self::OpenFiles => format!("open files to {} (ulimit -n)", most.open_files),
            Self::Processes => format!("processes to {} (ulimit -u)", most.processes),
        }
    }
}
