//! One run in the launcher: start it, enforce its limits, and leave nothing of it behind.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::capture::{Capture, Pipe};
use super::features::Seccomp;
use super::landlock::Ruleset;
use super::run::{Ending, Refusal, Run, Stop};
use super::spawn::Spawner;
use super::state::LauncherState;
use super::supervisor::{SyscallSupervisor, thread_cap};
use super::tracer::Tracer;
use super::usage::Usage;
use super::wire::{self, Attached, Reply, Request, Start};
use super::{children, procfs, slots};
use crate::units::ByteSize;

/// How often time and memory are sampled.
const TICK: Duration = Duration::from_millis(8);
/// Files take longer to count, so they are counted only once in this many ticks.
const TICKS_PER_SCRATCH_CHECK: u32 = 3;
/// A program may run this far past its CPU limit, which tells a near miss from an endless loop.
const GRACE: Duration = Duration::from_millis(25);
/// Waiting for a core is not held against a program, up to this multiple of its wall limit.
const WALL_STRETCH: u32 = 15;

/// Traced programs can report without end, and must not keep the launcher from its other duties.
const REPORTS_AT_ONCE: u32 = 512;

/// Output waits in its pipe for this long at the start, so that a short run wakes the launcher only once.
const OUTPUT_DELAY: Duration = Duration::from_millis(1);
/// A program is idle when all of its threads have slept for this many ticks in a row.
const IDLE_TICKS: u32 = 4;

/// Returns the run, and whether it left anything in the scratch folder.
pub fn run(
    state: &LauncherState,
    start: &Start,
    mut attached: Vec<OwnedFd>,
    ruleset: Option<&Ruleset>,
    spawner: &mut Spawner,
    capture: &mut Capture,
) -> io::Result<(Run<()>, bool)> {
    let slot_counter = attached.pop_if(|_| start.attached == Attached::SlotCounter);
    let slot_counter = slot_counter.as_ref().map(AsFd::as_fd);
    let stdin = attached
        .first()
        .ok_or_else(|| io::Error::other("the input did not arrive"))?;
    let (stdout, stderr) = (Pipe::new(state.key)?, Pipe::new(state.key)?);
    let streams = [
        stdin,
        attached.get(1).unwrap_or(&stdout.write),
        &stderr.write,
    ]
    .map(AsFd::as_fd);
    let usage = Usage::new(&state.scratch, start.has_files);
    let spawned = spawner.spawn(state, start, streams, ruleset, slot_counter)?;
    drop(attached);

    let mut watch = Watch {
        state,
        start,
        first: spawned.pid,
        started: spawned.started,
        usage,
        supervisor: SyscallSupervisor::new(start, spawned.pid),
        tracer: Tracer::new(state.key),
        ending: None,
        has_children: true,
        ticks: 0,
        idle_ticks: None,
    };
    let stop = watch.until_it_ends(&stdout, &stderr, capture);
    let wall = spawned.started.elapsed();
    watch.kill_remaining()?;
    if let Some(counter) = slot_counter {
        slots::release(counter);
    }
    let stop = stop?;
    while capture.printed <= start.limits.output.0 && capture.read_stdout(state.key, &stdout)? {}
    while capture.read_stderr(&stderr)? {}
    let left_files = watch.usage.count_remaining_files();
    Ok((watch.conclude(stop, wall, capture)?, left_files))
}

struct Watch<'a> {
    state: &'a LauncherState,
    start: &'a Start<'a>,
    /// The id of the first process, and of the run's process group.
    first: i32,
    started: Instant,
    usage: Usage<'a>,
    supervisor: SyscallSupervisor<'a>,
    tracer: Tracer,
    ending: Option<Ending>,
    /// This stays true until the kernel says that nobody is left to wait for.
    has_children: bool,
    ticks: u32,
    /// Once the grader has asked, this counts the ticks in a row in which every thread slept.
    idle_ticks: Option<u32>,
}

impl Watch<'_> {
    /// Serves the run until its first process ends, or returns the reason to stop it.
    fn until_it_ends(
        &mut self,
        stdout: &Pipe,
        stderr: &Pipe,
        capture: &mut Capture,
    ) -> io::Result<Option<Stop>> {
        let state = self.state;
        let mut next_tick = self.started + TICK;
        let listener = state.listener.as_ref().map(AsFd::as_fd);
        let output_is_due = self.started + OUTPUT_DELAY;
        loop {
            let (output_events, deadline) = if Instant::now() < output_is_due {
                (PollFlags::empty(), output_is_due)
            } else {
                (PollFlags::IN, next_tick)
            };
            let mut polled = vec![
                PollFd::new(&state.children, PollFlags::IN),
                PollFd::new(&state.socket, PollFlags::IN),
                PollFd::new(&stdout.read, output_events),
                PollFd::new(&stderr.read, output_events),
            ];
            polled.extend(listener.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
            let [
                child_changed,
                has_request,
                has_stdout,
                has_stderr,
                has_notification,
            ] = wait_until(&mut polled, deadline)?;
            if child_changed || (self.tracer.active && Instant::now() >= next_tick) {
                let _ = rustix::io::read(&state.children, &mut [0; 128]);
                self.reap(libc::WNOHANG)?;
                if self.ending.is_some() {
                    return Ok(None);
                }
            }
            if has_request {
                match wire::receive(state.key, state.socket, &mut [0; 16])?.0 {
                    Request::ReportIdle => self.idle_ticks = Some(0),
                    _ => return Ok(Some(Stop::Cancelled)),
                }
            }
            if has_stdout {
                capture.read_stdout(state.key, stdout)?;
            }
            if has_stderr {
                capture.read_stderr(stderr)?;
            }
            if self.printed_too_much(capture) {
                return Ok(Some(Stop::Output));
            }
            if has_notification && let Some(listener) = listener {
                self.supervisor
                    .answer(state.key, listener, &mut self.tracer);
            }
            if Instant::now() >= next_tick {
                let processes = self.sample();
                self.report_idleness(&processes)?;
                if let Some(stop) = self.exceeded_limit(&processes) {
                    return Ok(Some(stop));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn printed_too_much(&self, capture: &Capture) -> bool {
        let mut bytes = capture.printed;
        if self.start.limits.shared_output {
            bytes += capture.printed_to_stderr + self.usage.file_bytes;
        }
        bytes > self.start.limits.output.0
    }

    /// Measures the run, and returns its processes.
    fn sample(&mut self) -> Vec<i32> {
        let may_have_forked = self.state.listener.is_none() || self.supervisor.forked;
        let processes = if may_have_forked {
            procfs::processes(self.first)
        } else {
            vec![self.first]
        };
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SCRATCH_CHECK) {
            self.usage.sample_files(&processes);
        }
        self.usage.sample_memory(
            &processes,
            &mut self.supervisor.mappings,
            self.start.compiler,
        );
        self.usage.sample_cpu(&processes, may_have_forked);
        processes
    }

    fn exceeded_limit(&self, processes: &[i32]) -> Option<Stop> {
        let limits = &self.start.limits;
        let too_many_tasks = self.usage.threads > thread_cap(self.start)
            || processes.len() > limits.processes as usize;
        if self.usage.peak_memory > limits.memory.0 {
            Some(Stop::Memory)
        } else if self.usage.cpu() > limits.time + GRACE {
            Some(Stop::Cpu)
        } else if self.usage.files_exceed(limits.output.0) {
            Some(Stop::Scratch)
        } else if self.is_past_wall_limit(processes) {
            Some(Stop::Wall)
        } else if too_many_tasks && self.state.features.seccomp == Seccomp::PerRun {
            Some(Stop::Tasks)
        } else {
            None
        }
    }

    fn is_past_wall_limit(&self, processes: &[i32]) -> bool {
        let (elapsed, limit) = (self.started.elapsed(), self.start.limits.wall);
        if elapsed <= limit {
            return false;
        }
        elapsed > limit * WALL_STRETCH
            || elapsed.saturating_sub(procfs::time_without_core(processes)) > limit
    }

    fn report_idleness(&mut self, processes: &[i32]) -> io::Result<()> {
        let Some(ticks) = &mut self.idle_ticks else {
            return Ok(());
        };
        *ticks = if procfs::all_asleep(processes) {
            *ticks + 1
        } else {
            0
        };
        if *ticks >= IDLE_TICKS {
            self.idle_ticks = None;
            wire::send(self.state.key, self.state.socket, &Reply::Idle, &[])?;
        }
        Ok(())
    }

    /// Collects the children that have ended and serves the traced ones that have stopped, waiting for the
    /// first unless `flags` say otherwise.
    fn reap(&mut self, mut flags: i32) -> io::Result<()> {
        for _ in 0..REPORTS_AT_ONCE {
            let report = match children::next_report(flags, self.tracer.active, self.first) {
                Ok(Some(report)) => report,
                Ok(None) => break,
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => {
                    self.has_children = false;
                    break;
                }
                Err(error) => return Err(error),
            };
            self.tracer.handle(report.pid, report.status);
            if let Some(end) = report.end {
                self.usage.add_ended(&end);
                if report.pid == self.first {
                    self.ending = Some(end.ending);
                }
            }
            flags = libc::WNOHANG;
        }
        Ok(())
    }

    /// Kills and reaps until the launcher has no child. Without a filter, some may have left the group.
    fn kill_remaining(&mut self) -> io::Result<()> {
        while self.has_children {
            self.state.key.kill(-self.first);
            for pid in procfs::children(std::process::id() as i32) {
                self.state.key.kill(pid);
            }
            self.reap(0)?;
        }
        Ok(())
    }

    /// Finds an excess of output that did not stop the run. Memory and time outrank it.
    fn late_excess(&self, ending: Ending, capture: &Capture) -> Option<Stop> {
        let limits = &self.start.limits;
        if self.usage.peak_memory > limits.memory.0 || self.usage.cpu() > limits.time {
            None
        } else if self.printed_too_much(capture) {
            Some(Stop::Output)
        } else if ending == Ending::Signalled(libc::SIGXFSZ)
            || self.usage.files_exceed(limits.output.0)
        {
            Some(Stop::Scratch)
        } else {
            None
        }
    }

    fn conclude(
        self,
        stop: Option<Stop>,
        wall: Duration,
        capture: &mut Capture,
    ) -> io::Result<Run<()>> {
        let ending = self
            .ending
            .ok_or_else(|| io::Error::other("the program's end was not seen"))?;
        let killed_for_forking = self.state.features.seccomp == Seccomp::PerRun
            && ending == Ending::Signalled(libc::SIGSYS);
        Ok(Run {
            ending,
            stop: stop.or(self.late_excess(ending, capture)),
            cpu: self.usage.cpu(),
            wall,
            memory: ByteSize(self.usage.peak_memory),
            refused: self
                .supervisor
                .refused
                .or(killed_for_forking.then_some(Refusal::Process)),
            stdout: (),
            stderr: capture.take_stderr(),
        })
    }
}

/// Waits for a descriptor or the deadline, and says which descriptors are ready.
fn wait_until<const N: usize>(polled: &mut [PollFd], deadline: Instant) -> io::Result<[bool; N]> {
    let timeout = deadline
        .saturating_duration_since(Instant::now())
        .try_into()
        .map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(polled, Some(&timeout)))?;
    Ok(std::array::from_fn(|index| {
        polled.get(index).is_some_and(|fd| !fd.revents().is_empty())
    }))
}
