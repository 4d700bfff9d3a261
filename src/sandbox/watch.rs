//! One run in the launcher: start it, enforce its limits, and leave nothing of it behind.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::capture::{Capture, Pipe};
use super::landlock::Ruleset;
use super::launcher::Post;
use super::referee::{Referee, thread_cap};
use super::run::{Ending, Refusal, Run, Stop};
use super::spawn::Spawner;
use super::tracer::Tracer;
use super::wire::{self, Reply, Request, Start};
use super::{Seccomp, census, children};
use crate::units::ByteSize;

/// How often time and memory are sampled.
const TICK: Duration = Duration::from_millis(8);
/// Files are dearer to count, so only every so many ticks.
const TICKS_PER_SCRATCH_CHECK: u32 = 3;
/// A program may run this far past its CPU limit, which tells a near miss from an endless loop.
const GRACE: Duration = Duration::from_millis(25);
/// Waiting for a core is not held against a program, up to this multiple of its wall limit.
const WALL_STRETCH: u32 = 15;

/// Traced programs can report without end, and must not keep the launcher from its other duties.
const REPORTS_AT_ONCE: u32 = 512;

/// Returns the run, and whether it left anything in the scratch folder.
pub fn run(
    post: &Post,
    start: &Start,
    streams: Vec<OwnedFd>,
    ruleset: Option<Ruleset>,
    spawner: &mut Spawner,
    capture: &mut Capture,
) -> io::Result<(Run<()>, bool)> {
    let stdin = streams
        .first()
        .ok_or_else(|| io::Error::other("the input did not arrive"))?;
    let pipes = [Pipe::new(post.key)?, Pipe::new(post.key)?];
    let stdout = streams.get(1).unwrap_or(&pipes[0].write);
    let furniture = if start.has_files {
        census::folder_size(&post.scratch)
    } else {
        0
    };
    let started = Instant::now();
    let standard = [stdin.as_fd(), stdout.as_fd(), pipes[1].write.as_fd()];
    let first = spawner.spawn(
        post,
        start,
        standard,
        ruleset.as_ref(),
        start.limits.output.0 + 1,
    )?;
    drop((streams, ruleset));

    let mut watch = Watch {
        post,
        start,
        first,
        started,
        furniture,
        referee: Referee::new(start, first),
        tracer: Tracer::new(post.key),
        ending: None,
        reaped_cpu: Duration::ZERO,
        sampled_cpu: Duration::ZERO,
        peak: 0,
        last_sample: 0,
        scratch: 0,
        buffers: 0,
        ticks: 0,
        idle_ticks: None,
    };
    let watched = watch.until_it_ends(&pipes, capture);
    let wall = started.elapsed();
    watch.sweep()?;
    let stop = watched?;
    while capture.printed <= start.limits.output.0 && capture.read_stdout(post.key, &pipes[0])? {}
    while capture.read_stderr(&pipes[1])? {}
    watch.conclude(stop, wall, capture)
}

struct Watch<'a> {
    post: &'a Post,
    start: &'a Start<'a>,
    first: i32,
    started: Instant,
    /// Bytes that the grader put in the scratch folder.
    furniture: u64,
    referee: Referee<'a>,
    tracer: Tracer,
    ending: Option<Ending>,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    peak: u64,
    last_sample: u64,
    scratch: u64,
    /// What the program's own pipes and socket pairs can hold.
    buffers: u64,
    ticks: u32,
    /// Ticks in a row with every thread asleep, once the grader has asked.
    idle_ticks: Option<u32>,
}

impl Watch<'_> {
    fn until_it_ends(
        &mut self,
        pipes: &[Pipe; 2],
        capture: &mut Capture,
    ) -> io::Result<Option<Stop>> {
        let post = self.post;
        let mut next_tick = self.started + TICK;
        let fds = [
            post.children.as_fd(),
            post.socket,
            pipes[0].read.as_fd(),
            pipes[1].read.as_fd(),
        ];
        let fds = fds
            .into_iter()
            .chain(post.listener.as_ref().map(AsFd::as_fd));
        let mut polled: Vec<PollFd> = fds
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        loop {
            let timeout = next_tick
                .saturating_duration_since(Instant::now())
                .try_into()
                .map_err(io::Error::other)?;
            rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
            let ready = |index: usize| polled.get(index).is_some_and(|fd| !fd.revents().is_empty());
            if ready(0) || (self.tracer.active && Instant::now() >= next_tick) {
                let _ = rustix::io::read(&post.children, &mut [0; 128]);
                self.reap(libc::WNOHANG)?;
                if self.ending.is_some() {
                    return Ok(None);
                }
            }
            if ready(1) {
                match wire::receive(post.key, post.socket, &mut [0; 16])?.0 {
                    Request::ReportIdle => self.idle_ticks = Some(0),
                    _ => return Ok(Some(Stop::Cancelled)),
                }
            }
            if ready(2) {
                capture.read_stdout(post.key, &pipes[0])?;
            }
            if ready(3) {
                capture.read_stderr(&pipes[1])?;
            }
            if self.output(capture) > self.start.limits.output.0 {
                return Ok(Some(Stop::Output));
            }
            if let (true, Some(listener)) = (ready(4), &post.listener) {
                self.referee
                    .answer(post.key, listener.as_fd(), &mut self.tracer);
            }
            if Instant::now() >= next_tick {
                if let Some(stop) = self.tick()? {
                    return Ok(Some(stop));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    /// The bytes that count against the limit on printing.
    fn output(&self, capture: &Capture) -> u64 {
        let others = if self.start.limits.shared_output {
            capture.printed_to_stderr + self.scratch
        } else {
            0
        };
        capture.printed + others
    }

    fn tick(&mut self) -> io::Result<Option<Stop>> {
        let limits = &self.start.limits;
        let alone = self.post.listener.is_some() && !self.referee.forked;
        let processes = if alone {
            vec![self.first]
        } else {
            census::processes(self.first)
        };
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SCRATCH_CHECK) {
            let open = census::open_files(&processes, self.post.scratch.metadata()?.dev());
            self.buffers = open.buffers;
            self.scratch = (census::folder_size(&self.post.scratch) + open.deleted)
                .saturating_sub(self.furniture);
        }
        let threads = self.sample_memory(&processes);
        // Parents come first in the list, so a child that is reaped meanwhile is not counted twice.
        let reaped = |pid| {
            if alone {
                Duration::ZERO
            } else {
                census::reaped_cpu_time(pid)
            }
        };
        let cpu: Duration = processes
            .iter()
            .map(|&pid| census::cpu_time(pid) + reaped(pid))
            .sum();
        self.sampled_cpu = self.sampled_cpu.max(self.reaped_cpu + cpu);
        self.report_idleness(&processes)?;

        let elapsed = self.started.elapsed();
        let stalled =
            || elapsed.saturating_sub(census::time_without_core(&processes)) > limits.wall;
        let crowded =
            threads > thread_cap(self.start) || processes.len() > limits.processes as usize;
        Ok(if self.peak > limits.memory.0 {
            Some(Stop::Memory)
        } else if self.sampled_cpu > limits.time + GRACE {
            Some(Stop::Cpu)
        } else if self.scratch > limits.output.0 {
            Some(Stop::Scratch)
        } else if elapsed > limits.wall && (elapsed > limits.wall * WALL_STRETCH || stalled()) {
            Some(Stop::Wall)
        } else if crowded && self.post.features.seccomp == Seccomp::PerRun {
            Some(Stop::Tasks)
        } else {
            None
        })
    }

    /// Raises the peak, and returns the number of threads.
    fn sample_memory(&mut self, processes: &[i32]) -> u64 {
        let several = processes.len() > 1;
        let mut total = census::Footprint::default();
        for &pid in processes {
            let part = census::footprint(pid, several && !self.start.compiler);
            total.memory += part.memory;
            total.shared += part.shared;
            total.threads += part.threads;
        }
        let files = if self.post.scratch_in_memory {
            self.scratch
        } else {
            0
        };
        let mapped = self.referee.mappings.recount(processes);
        let sample = total.memory + mapped.saturating_sub(total.shared) + self.buffers + files;
        // A process that is just being forked briefly shows its parent's memory again, so a sum over
        // several counts only once it has lasted for two samples.
        self.peak = self.peak.max(if several {
            sample.min(self.last_sample)
        } else {
            sample
        });
        self.last_sample = sample;
        total.threads
    }

    fn report_idleness(&mut self, processes: &[i32]) -> io::Result<()> {
        self.idle_ticks = self.idle_ticks.map(|ticks| {
            if census::all_asleep(processes) {
                ticks + 1
            } else {
                0
            }
        });
        if self.idle_ticks.take_if(|ticks| *ticks >= 4).is_some() {
            wire::send(self.post.key, self.post.socket, &Reply::Idle, &[])?;
        }
        Ok(())
    }

    /// Collects the children that have ended and serves the traced ones that have stopped, waiting for the
    /// first unless `flags` say otherwise. Returns whether any is left.
    fn reap(&mut self, mut flags: i32) -> io::Result<bool> {
        for _ in 0..REPORTS_AT_ONCE {
            let report = match children::next_report(flags, self.tracer.active, self.first) {
                Ok(Some(report)) => report,
                Ok(None) => break,
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(false),
                Err(error) => return Err(error),
            };
            self.tracer.handle(report.pid, report.status);
            if let Some(end) = report.end {
                self.reaped_cpu += end.cpu;
                self.peak = self.peak.max(end.peak.0);
                if report.pid == self.first {
                    self.ending = Some(end.ending);
                }
            }
            flags = libc::WNOHANG;
        }
        Ok(true)
    }

    /// Kills and reaps until the launcher has no child. Without a filter, some may have left the group.
    fn sweep(&mut self) -> io::Result<()> {
        while self.reap(libc::WNOHANG)? {
            self.post.key.kill(-self.first);
            for pid in census::children(std::process::id() as i32) {
                self.post.key.kill(pid);
            }
            self.reap(0)?;
        }
        Ok(())
    }

    fn conclude(
        mut self,
        stop: Option<Stop>,
        wall: Duration,
        capture: &mut Capture,
    ) -> io::Result<(Run<()>, bool)> {
        let limits = &self.start.limits;
        let ending = self
            .ending
            .ok_or_else(|| io::Error::other("the program's end was not seen"))?;
        let cpu = self.reaped_cpu.max(self.sampled_cpu);
        let left = census::folder_size(&self.post.scratch);
        // Memory and time outrank an excess of output that did not stop the run.
        let within = self.peak <= limits.memory.0 && cpu <= limits.time;
        self.scratch = left.saturating_sub(self.furniture);
        let filed = ending == Ending::Signalled(libc::SIGXFSZ) || self.scratch > limits.output.0;
        let stop = stop
            .or((within && self.output(capture) > limits.output.0).then_some(Stop::Output))
            .or((within && filed).then_some(Stop::Scratch));
        let forked = self.post.features.seccomp == Seccomp::PerRun
            && ending == Ending::Signalled(libc::SIGSYS);
        let refused = self.referee.refused.or(forked.then_some(Refusal::Process));
        let memory = ByteSize(self.peak);
        Ok((
            Run {
                ending,
                stop,
                cpu,
                wall,
                memory,
                refused,
                stdout: (),
                stderr: capture.take_stderr(),
            },
            left > 0,
        ))
    }
}
