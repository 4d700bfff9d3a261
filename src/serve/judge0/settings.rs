//! A submission's limits: Judge0's defaults and ranges, and what they mean to the sandbox.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::sandbox::{self, Limits, Stderr};
use crate::units::ByteSize;

/// A number that a request may set.
pub struct Setting {
    pub name: &'static str,
    pub default: f64,
    pub least: f64,
    pub most: f64,
    pub is_whole: bool,
}

const fn decimal(name: &'static str, default: u32, least: u32, most: u32) -> Setting {
    Setting {
        name,
        default: default as f64,
        least: least as f64,
        most: most as f64,
        is_whole: false,
    }
}

const fn whole(name: &'static str, default: u32, least: u32, most: u32) -> Setting {
    Setting {
        is_whole: true,
        ..decimal(name, default, least, most)
    }
}

pub const CPU_TIME: Setting = decimal("cpu_time_limit", 5, 0, 15);
pub const EXTRA_TIME: Setting = decimal("cpu_extra_time", 1, 0, 5);
pub const WALL_TIME: Setting = decimal("wall_time_limit", 10, 1, 20);
pub const MEMORY: Setting = whole("memory_limit", 128_000, 2048, 512_000);
pub const STACK: Setting = whole("stack_limit", 64_000, 0, 128_000);
pub const TASKS: Setting = whole("max_processes_and_or_threads", 60, 1, 120);
pub const FILE_SIZE: Setting = whole("max_file_size", 1024, 0, 4096);
pub const RUNS: Setting = whole("number_of_runs", 1, 1, 20);
pub const ALL: [Setting; 8] = [
    CPU_TIME, EXTRA_TIME, WALL_TIME, MEMORY, STACK, TASKS, FILE_SIZE, RUNS,
];

/// Switches that cannot be on, and why.
pub const NOT_OFFERED: [(&str, &str); 3] = [
    ("enable_network", "programs have no network here"),
    (
        "enable_per_process_and_thread_time_limit",
        "time is limited for all processes together here; leave this out",
    ),
    (
        "enable_per_process_and_thread_memory_limit",
        "memory is limited for all processes together here; leave this out",
    ),
];

pub const CALLBACK_TRIES: u32 = 3;
pub const CALLBACK_TIME: Duration = Duration::from_secs(5);

/// Judge0 has no limit on a program's files together.
const ALL_FILES: ByteSize = ByteSize::mib(64);
/// Under less, the kernel may not start the program at all, which would pass for the machine's fault.
const LEAST_STACK: ByteSize = ByteSize::kib(32);

/// Times are in seconds and sizes in KB. A limit of 0 is none.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub cpu_time_limit: f64,
    pub cpu_extra_time: f64,
    pub wall_time_limit: f64,
    pub memory_limit: u32,
    pub stack_limit: u32,
    pub max_processes_and_or_threads: u32,
    pub max_file_size: u32,
    pub number_of_runs: u32,
    pub redirect_stderr_to_stdout: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(|setting| setting.default)
    }
}

impl Settings {
    pub fn new(mut value_of: impl FnMut(&Setting) -> f64) -> Self {
        Self {
            cpu_time_limit: value_of(&CPU_TIME),
            cpu_extra_time: value_of(&EXTRA_TIME),
            wall_time_limit: value_of(&WALL_TIME),
            memory_limit: value_of(&MEMORY) as u32,
            stack_limit: value_of(&STACK) as u32,
            max_processes_and_or_threads: value_of(&TASKS) as u32,
            max_file_size: value_of(&FILE_SIZE) as u32,
            number_of_runs: value_of(&RUNS) as u32,
            redirect_stderr_to_stdout: false,
        }
    }

    /// The limits that decide the status.
    pub fn limits(&self) -> Limits {
        let wall = Duration::from_secs_f64(self.wall_time_limit);
        let time = match Duration::from_secs_f64(self.cpu_time_limit) {
            Duration::ZERO => wall * (sandbox::cores() as u32 + 1),
            time => time,
        };
        let output = match self.max_file_size {
            0 => FILE_SIZE.most as u64,
            size => size.into(),
        };
        let (memory, tasks) = (self.memory_limit.into(), self.max_processes_and_or_threads);
        Limits {
            wall,
            all_files: Some(ALL_FILES),
            tasks: Some(tasks),
            fixed_stack: (self.stack_limit > 0)
                .then(|| ByteSize::kib(self.stack_limit.into()).max(LEAST_STACK)),
            stderr: match self.redirect_stderr_to_stdout {
                true => Stderr::Merged,
                false => Stderr::Whole,
            },
            ..Limits::new(time, ByteSize::kib(memory), ByteSize::kib(output), tasks)
        }
    }

    /// How long a program that is out of time may go on, to show how slow it is.
    pub fn extra_time(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_extra_time)
    }
}
