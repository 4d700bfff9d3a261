//! Adds up the time, memory and files that a run uses, from samples and from its ended processes.

use std::time::Duration;

use super::children::End;
use super::mappings::SharedMappings;
use super::procfs::{self, MemoryUse};
use super::run::Room;
use super::scratch::{BLOCK, Scratch};

/// What a fork has been spared that a fresh process would be charged with.
#[derive(Clone, Copy, Default)]
pub struct HeadStart {
    pub cpu: Duration,
    /// A fork's resident size leaves out the pages of files until it touches them again.
    file_bytes: u64,
}

impl HeadStart {
    /// Of the children of this process.
    pub fn of(pid: i32) -> Self {
        Self {
            cpu: procfs::cpu_time(pid),
            file_bytes: procfs::resident_file_bytes(pid),
        }
    }
}

pub struct Usage<'a> {
    pub head_start: HeadStart,
    /// The part of the head start's files that the run did not touch.
    pub untouched_bytes: u64,
    scratch: &'a Scratch,
    /// The bytes that the grader put in the scratch folder, which are not charged to the program.
    provided_bytes: u64,
    /// The bytes in the program's own files, when they were last counted.
    pub file_bytes: u64,
    /// The bytes that the program's own pipes and socket pairs can hold.
    buffer_bytes: u64,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    pub peak_memory: u64,
    last_memory: u64,
    /// The number of threads in the last sample.
    pub threads: u64,
    /// The longest that its threads were seen to have waited for a core.
    pub waited: Duration,
    /// The least that the disk was seen to have left.
    pub room: Option<Room>,
}

impl<'a> Usage<'a> {
    /// Must be called before the program starts, so that the files that it is given can be told from its own.
    pub fn new(scratch: &'a Scratch, has_files: bool) -> Self {
        Self {
            head_start: HeadStart::default(),
            untouched_bytes: 0,
            scratch,
            provided_bytes: if has_files { scratch.size() } else { 0 },
            file_bytes: 0,
            buffer_bytes: 0,
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            peak_memory: 0,
            last_memory: 0,
            threads: 0,
            waited: Duration::ZERO,
            room: None,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.head_start.cpu + self.reaped_cpu.max(self.sampled_cpu)
    }

    /// The run's first process must be about to exit.
    pub fn count_untouched_pages(&mut self, pid: i32) {
        self.untouched_bytes = self
            .head_start
            .file_bytes
            .saturating_sub(procfs::resident_file_bytes(pid));
    }

    pub fn add_ended(&mut self, end: &End) {
        self.reaped_cpu += end.cpu;
        self.waited = self.waited.max(end.waited);
        self.peak_memory = self.peak_memory.max(end.peak.0);
    }

    /// Parents must come first in `processes`, so that a child that is reaped meanwhile is not counted twice.
    pub fn sample_cpu(&mut self, processes: &[i32], may_have_children: bool) {
        let mut total = self.reaped_cpu;
        for &pid in processes {
            total += procfs::cpu_time(pid);
            if may_have_children {
                total += procfs::reaped_cpu_time(pid);
            }
        }
        self.sampled_cpu = self.sampled_cpu.max(total);
    }

    pub fn sample_files(&mut self, processes: &[i32]) {
        let open = procfs::open_files(processes, self.scratch.device);
        self.buffer_bytes = open.buffers;
        self.file_bytes = (self.scratch.size() + open.deleted).saturating_sub(self.provided_bytes);
    }

    pub fn sample_room(&mut self) {
        let samples = self.room.into_iter().chain(self.scratch.room());
        self.room = samples.reduce(|least, now| Room {
            bytes: least.bytes.min(now.bytes),
            files: least.files.min(now.files),
        });
    }

    /// Counts the files once the run has ended, and returns whether the scratch folder holds any.
    pub fn count_remaining_files(&mut self) -> bool {
        let size = self.scratch.size();
        self.file_bytes = size.saturating_sub(self.provided_bytes);
        size > 0
    }

    /// Even an empty file counts as a block, and under a smaller limit a program must still be able to write one.
    pub fn files_exceed(&self, limit: u64) -> bool {
        self.file_bytes > limit.max(BLOCK)
    }

    pub fn sample_memory(
        &mut self,
        processes: &[i32],
        mappings: &mut SharedMappings,
        compiler: bool,
    ) {
        let several = processes.len() > 1;
        let mut total = MemoryUse::default();
        for &pid in processes {
            let part = procfs::memory_use(pid, several && !compiler);
            total.memory += part.memory;
            total.shared += part.shared;
            total.threads += part.threads;
        }
        let files = if self.scratch.in_memory {
            self.file_bytes
        } else {
            0
        };
        let mapped_but_not_resident = mappings.recount(processes).saturating_sub(total.shared);
        let sample = total.memory + mapped_but_not_resident + self.buffer_bytes + files;
        // A process that is just being forked briefly shows its parent's memory again, so a sum over
        // several counts only once it has lasted for two samples.
        let lasting = if several {
            sample.min(self.last_memory)
        } else {
            sample
        };
        self.peak_memory = self.peak_memory.max(lasting);
        self.last_memory = sample;
        self.threads = total.threads;
    }
}
