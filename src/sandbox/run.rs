//! What to run, under which limits, and what came of it.

use std::ffi::OsString;
use std::fmt;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::units::{ByteSize, seconds};

/// A program gets so few descriptors that its pipes cannot hold much memory.
pub const OPEN_FILES: u64 = 256;
/// Waiting for a core is not held against a program, up to this multiple of its wall limit.
pub const WALL_STRETCH: u32 = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of all threads and processes together.
    pub time: Duration,
    /// Real time, not counting time spent waiting for a core.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    /// Standard output has this limit, and the scratch files together have it again.
    pub output: ByteSize,
    /// Processes alive at once, the first included.
    pub processes: u32,
    /// Standard output, standard error and scratch files count against `output` together.
    pub shared_output: bool,
    /// The scratch files together have this limit instead, and each of them has `output`.
    pub all_files: Option<ByteSize>,
    /// Processes and threads alive at once, counted together.
    pub tasks: Option<u32>,
    /// A limit on the stack that the program cannot raise. Without one, only `memory` bounds it.
    pub fixed_stack: Option<ByteSize>,
    pub stderr: Stderr,
}

/// What becomes of standard error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stderr {
    /// It has no limit, and only its beginning and its end are kept.
    Ends,
    /// It has the output limit again, and is kept whole.
    Whole,
    /// It is standard output.
    Merged,
}

impl Limits {
    pub fn new(time: Duration, memory: ByteSize, output: ByteSize, processes: u32) -> Self {
        Self {
            time,
            wall: usual_wall_limit(time),
            memory,
            output,
            processes,
            shared_output: false,
            all_files: None,
            tasks: None,
            fixed_stack: None,
            stderr: Stderr::Ends,
        }
    }

    pub fn with_time(self, time: Duration) -> Self {
        Self {
            time,
            wall: usual_wall_limit(time),
            ..self
        }
    }

    /// The limit on the scratch files together.
    pub fn files(&self) -> ByteSize {
        self.all_files.unwrap_or(self.output)
    }

    /// How much of a stack the run is promised.
    pub fn promised_stack(&self) -> ByteSize {
        self.fixed_stack.unwrap_or(self.memory)
    }

    /// The stack limit is a little over the memory limit, so that endless recursion is MLE and not a crash.
    /// libc reserves as much for each thread, which the kernel refuses if the machine could never supply it.
    pub fn stack(&self) -> ByteSize {
        ByteSize(
            self.memory
                .0
                .saturating_add(8 << 20)
                .min(super::system::memory().0 / 4 * 3),
        )
    }
}

fn usual_wall_limit(time: Duration) -> Duration {
    time * 2 + Duration::from_millis(500)
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Command {
    /// The program's absolute path, then its arguments.
    pub argv: Vec<OsString>,
    /// `NAME=value` entries that add to the fixed environment or replace parts of it.
    pub env: Vec<String>,
    /// Files and folders that it may read and execute, beside the system's libraries.
    pub grants: Vec<PathBuf>,
    /// A compiler may also make datagram socket pairs and any number of folders, and its `chmod` is ignored
    /// instead of refused. It cannot open the endless devices.
    pub compiler: bool,
    /// The submitter chose its options or its commands. As a compiler it then learns no more of other files
    /// than a program does. It may set the modes of its own files, as a linker must for its output to run.
    pub steered: bool,
}

/// How the first process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl Ending {
    pub fn is_bad_access(self) -> bool {
        matches!(self, Self::Signalled(libc::SIGSEGV | libc::SIGBUS))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, meaning) = match *self {
            Self::Exited(code) => return write!(f, "exited with code {code}"),
            Self::Signalled(libc::SIGSEGV) => {
                ("SIGSEGV", "segmentation fault: invalid memory access")
            }
            Self::Signalled(libc::SIGABRT) => (
                "SIGABRT",
                "aborted: a failed assertion or an uncaught exception",
            ),
            Self::Signalled(libc::SIGFPE) => {
                ("SIGFPE", "arithmetic error, such as division by zero")
            }
            Self::Signalled(libc::SIGILL) => (
                "SIGILL",
                "illegal instruction, often from undefined behaviour",
            ),
            Self::Signalled(libc::SIGTRAP) => ("SIGTRAP", "trap, often from undefined behaviour"),
            Self::Signalled(libc::SIGBUS) => ("SIGBUS", "bus error: invalid memory access"),
            Self::Signalled(libc::SIGPIPE) => ("SIGPIPE", "wrote to a closed pipe"),
            Self::Signalled(libc::SIGALRM) => ("SIGALRM", "its own alarm went off"),
            Self::Signalled(libc::SIGKILL) => ("SIGKILL", "killed"),
            Self::Signalled(libc::SIGTERM) => ("SIGTERM", "terminated"),
            Self::Signalled(libc::SIGSYS) => ("SIGSYS", "forbidden system call"),
            Self::Signalled(number) => return write!(f, "ended by signal {number}"),
        };
        write!(f, "ended by {name} ({meaning})")
    }
}

/// Why the sandbox stopped a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    /// It had too many threads or processes, on a kernel where they cannot be refused one by one.
    Tasks,
    Cancelled,
}

/// Something that the program asked for and did not get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refusal {
    Process,
    Thread,
    Socket,
    UnixSocket,
    OtherProcess,
    SharedMemory,
    FileAttributes,
    Folder,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Process => "start a process (allow that with `--processes N` or `limits.processes`)",
            Self::Thread => "start yet another thread",
            Self::Socket => "open a socket",
            Self::UnixSocket => {
                "open a named Unix socket (pipes and socket pairs work; in Python's `multiprocessing`, use \
                 the start method `fork` or `spawn`, and no `Manager`)"
            }
            Self::OtherProcess => "signal or change another process",
            Self::SharedMemory => "keep memory outside its own address space",
            Self::FileAttributes => "change a file's mode",
            Self::Folder => "make that folder",
        })
    }
}

/// The measurements of one run. `Output` is `()` on the wire, where the bytes travel separately.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run<Output = Blob> {
    pub ending: Ending,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    pub refused: Option<Refusal>,
    pub conditions: Conditions,
    pub stdout: Output,
    /// As much of it as [`Limits::stderr`] keeps.
    pub stderr: Vec<u8>,
}

/// What the machine did to a run. A program can fake none of it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Conditions {
    /// It reached one of the run's processes, and the run did not send it.
    pub foreign_signal: Option<i32>,
    /// The run was stopped from outside, or the grader was while the run depended on it.
    pub was_suspended: bool,
    /// The time that it spent waiting for a core, or frozen together with its launcher.
    pub held_up: Duration,
    /// The least that the disk had left, if the run tried to write a file.
    pub room: Option<Room>,
    /// A write failed on the largest size of a file.
    pub met_file_limit: bool,
    /// It was a fork of an interpreter that stood by.
    pub was_warm: bool,
}

/// What a disk has left.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Room {
    pub bytes: u64,
    pub files: u64,
}

impl Room {
    pub fn on(folder: impl AsFd) -> Option<Self> {
        let disk = rustix::fs::fstatvfs(folder).ok()?;
        // A file system without a limit reports a total of 0.
        let left = |total, free| if total == 0 { u64::MAX } else { free };
        Some(Self {
            bytes: left(disk.f_blocks, disk.f_bavail.saturating_mul(disk.f_frsize)),
            files: left(disk.f_files, disk.f_favail),
        })
    }
}

impl<Output> Run<Output> {
    pub fn map_stdout<Other>(self, convert: impl FnOnce(Output) -> Other) -> Run<Other> {
        Run {
            ending: self.ending,
            stop: self.stop,
            cpu: self.cpu,
            wall: self.wall,
            memory: self.memory,
            refused: self.refused,
            conditions: self.conditions,
            stdout: convert(self.stdout),
            stderr: self.stderr,
        }
    }
}

impl Run {
    /// Whether it got so little of a core that a program which looks at the clock would act differently.
    pub fn was_starved(&self) -> bool {
        let Conditions {
            held_up,
            was_suspended,
            ..
        } = self.conditions;
        let waited_long = held_up > (self.wall / 4).max(Duration::from_millis(100));
        was_suspended || (waited_long && self.cpu < self.wall * 3 / 4)
    }

    /// The limit that stopped the run, else the first that it exceeded, in the order memory, time.
    pub fn exceeded(&self, limits: &Limits) -> Option<Stop> {
        match self.stop {
            None if self.memory > limits.memory => Some(Stop::Memory),
            None if self.cpu > limits.time => Some(Stop::Cpu),
            stop => stop,
        }
    }

    /// The exit code of a run that ended by itself within its limits, else what went wrong.
    pub fn exit_code(&self, limits: &Limits) -> Result<i32, String> {
        match (self.exceeded(limits), self.ending) {
            (Some(stop), _) => Err(stop.describe(limits)),
            (None, Ending::Exited(code)) => Ok(code),
            (None, ending) => Err(ending.to_string()),
        }
    }
}

impl Stop {
    pub fn describe(self, limits: &Limits) -> String {
        match self {
            Self::Cpu => format!("used more than {} of CPU time", seconds(limits.time)),
            Self::Wall => format!(
                "was still running after {} on the wall clock, mostly asleep or blocked",
                seconds(limits.wall)
            ),
            Self::Memory => format!("used more than {} of memory", limits.memory),
            Self::Output | Self::Scratch if limits.shared_output => format!(
                "wrote more than {} to standard output, standard error and files together",
                limits.output
            ),
            Self::Output => format!("printed more than {}", limits.output),
            Self::Scratch => format!("wrote more than {} of files", limits.output),
            Self::Tasks => "started too many threads or processes".into(),
            Self::Cancelled => "was cancelled".into(),
        }
    }
}
