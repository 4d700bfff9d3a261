//! One run in the launcher: start it, enforce its limits, and leave nothing of it behind.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::capture::{Capture, Pipe};
use super::ceilings::ceilings;
use super::features::Seccomp;
use super::grants::Grants;
use super::run::{Conditions, Ending, Refusal, Run, Stderr, Stop, WALL_STRETCH};
use super::spawn::Spawned;
use super::state::LauncherState;
use super::stopwatch::Stopwatch;
use super::supervisor::{SyscallSupervisor, thread_cap};
use super::tracer::Tracer;
use super::usage::Usage;
use super::wire::{self, Order, Reply, Start};
use super::{children, procfs};
use crate::units::ByteSize;

/// How often time and memory are sampled.
const TICK: Duration = Duration::from_millis(8);
/// Files take longer to count, so they are counted only once in this many ticks.
const TICKS_PER_SCRATCH_CHECK: u32 = 3;
/// A program may run this far past its CPU limit, which tells a near miss from an endless loop.
const GRACE: Duration = Duration::from_millis(25);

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
    attached: Vec<OwnedFd>,
    grants: &Grants,
    begin: impl FnOnce([BorrowedFd; 3]) -> io::Result<Spawned>,
    capture: &mut Capture,
) -> io::Result<(Run<()>, bool)> {
    let stdin = attached
        .first()
        .ok_or_else(|| io::Error::other("the input did not arrive"))?;
    let (stdout, stderr) = (Pipe::new()?, Pipe::new()?);
    let streams = [
        stdin,
        attached.get(1).unwrap_or(&stdout.write),
        match start.limits.stderr {
            Stderr::Merged => &stdout.write,
            Stderr::Ends | Stderr::Whole => &stderr.write,
        },
    ]
    .map(AsFd::as_fd);
    let mut usage = Usage::new(&state.scratch, start.has_files);
    let spawned = begin(streams)?;
    usage.head_start = spawned.head_start.unwrap_or_default();
    drop(attached);

    // A source alone cannot make a compiler tell what it learns of a file that it does not read.
    let could_tell = !start.compiler || start.steered;
    let visible = (state.features.hides_files && could_tell).then_some(grants);
    let mut supervisor = SyscallSupervisor::new(start, visible, spawned.pid);
    let mut tracer = Tracer::default();
    // A fork is traced from its birth.
    tracer.active = spawned.head_start.is_some();
    if state.listener.is_none() {
        supervisor.writes_files = true;
        tracer.signals.expect_any();
    }
    let mut watch = Watch {
        clock: Stopwatch::since(spawned.started),
        state,
        start,
        first: spawned.pid,
        started: spawned.started,
        is_fork: spawned.head_start.is_some(),
        usage,
        supervisor,
        tracer,
        ending: None,
        has_children: true,
        ticks: 0,
        launchers_earlier_wait: None,
        idle_ticks: None,
    };
    let stop = watch.until_it_ends(&stdout, &stderr, capture);
    let wall = spawned.started.elapsed();
    watch.kill_remaining()?;
    let stop = stop?;
    while capture.printed <= start.limits.output.0 && capture.read_stdout(&stdout)? {}
    while capture.read_stderr(&stderr, start.limits.stderr)? {}
    watch.sample_room();
    let left_files = watch.usage.count_remaining_files();
    Ok((watch.conclude(stop, wall, capture)?, left_files))
}

struct Watch<'a> {
    state: &'a LauncherState,
    start: &'a Start<'a>,
    /// The id of the first process, and of the run's process group.
    first: i32,
    started: Instant,
    is_fork: bool,
    clock: Stopwatch,
    usage: Usage<'a>,
    supervisor: SyscallSupervisor<'a>,
    tracer: Tracer,
    ending: Option<Ending>,
    /// This stays true until the kernel says that nobody is left to wait for.
    has_children: bool,
    ticks: u32,
    /// How long the launcher had waited for a core by the first tick.
    launchers_earlier_wait: Option<Duration>,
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
        let listener = state.listener.as_ref();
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
            polled.extend(listener.map(|fd| PollFd::new(fd, PollFlags::IN)));
            let [
                child_changed,
                has_order,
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
            if has_order {
                match wire::receive(state.socket, &mut [0; 16])?.0 {
                    Order::ReportIdle => self.idle_ticks = Some(0),
                    _ => return Ok(Some(Stop::Cancelled)),
                }
            }
            if has_stdout {
                capture.read_stdout(stdout)?;
            }
            if has_stderr {
                capture.read_stderr(stderr, self.start.limits.stderr)?;
            }
            if self.printed_too_much(capture) {
                return Ok(Some(Stop::Output));
            }
            if has_notification && let Some(listener) = listener {
                self.supervisor.answer(listener, &mut self.tracer);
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
        let limits = &self.start.limits;
        let mut bytes = capture.printed;
        if limits.shared_output {
            bytes += capture.printed_to_stderr + self.usage.file_bytes;
        } else if limits.stderr == Stderr::Whole {
            bytes = bytes.max(capture.printed_to_stderr);
        }
        bytes > limits.output.0
    }

    /// Measures the run, and returns its processes.
    fn sample(&mut self) -> Vec<i32> {
        let may_have_forked = self.state.listener.is_none() || self.supervisor.forked;
        let processes = if may_have_forked {
            children::processes(self.first)
        } else {
            vec![self.first]
        };
        if self.ticks == 0 {
            self.tracer.trace(self.first);
        }
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SCRATCH_CHECK) {
            self.usage.sample_files(&processes);
            self.sample_room();
            // A thread or a child takes its count with it when it ends.
            if self.usage.threads > 1 {
                self.usage.waited = self.usage.waited.max(procfs::time_without_core(&processes));
            }
        }
        self.usage.sample_memory(
            &processes,
            &mut self.supervisor.mappings,
            self.start.compiler,
        );
        self.usage.sample_cpu(&processes, may_have_forked);
        processes
    }

    fn sample_room(&mut self) {
        if self.supervisor.writes_files {
            self.usage.sample_room();
        }
    }

    fn exceeded_limit(&mut self, processes: &[i32]) -> Option<Stop> {
        let limits = &self.start.limits;
        let too_many_tasks = self.usage.threads > thread_cap(self.start)
            || processes.len() > limits.processes as usize;
        if self.usage.peak_memory > limits.memory.0 {
            Some(Stop::Memory)
        } else if self.usage.cpu() > limits.time + GRACE {
            Some(Stop::Cpu)
        } else if self.usage.files_exceed(limits.files().0) {
            Some(Stop::Scratch)
        } else if self.is_past_wall_limit(processes) {
            Some(Stop::Wall)
        } else if too_many_tasks && self.state.features.seccomp == Seccomp::PerRun {
            Some(Stop::Tasks)
        } else {
            None
        }
    }

    /// The program waits for the launcher's answers, so the launcher's time without a core is its own too.
    fn is_past_wall_limit(&mut self, processes: &[i32]) -> bool {
        let (elapsed, limit) = (self.clock.read(), self.start.limits.wall);
        let launchers_wait = || procfs::time_without_core(&[std::process::id() as i32]);
        let earlier = *self
            .launchers_earlier_wait
            .get_or_insert_with(launchers_wait);
        if elapsed <= limit {
            return false;
        }
        let waited =
            procfs::time_without_core(processes).max(launchers_wait().saturating_sub(earlier));
        elapsed > limit * WALL_STRETCH || elapsed.saturating_sub(waited) > limit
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
            wire::send(self.state.socket, &Reply::Idle, &[])?;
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
            if report.pid == self.first && report.status >> 16 == libc::PTRACE_EVENT_EXIT {
                self.usage.count_untouched_pages(self.first);
            }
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

    /// Kills and reaps until the run has no process. Without a filter, some may have left the group.
    fn kill_remaining(&mut self) -> io::Result<()> {
        while self.has_children {
            let children = children::of_the_run();
            if children.is_empty() && self.ending.is_some() {
                break;
            }
            self.tracer.signals.expect_any();
            // Each may be gone already.
            let _ = Pid::from_raw(self.first).map(|group| kill_process_group(group, Signal::KILL));
            for child in children.into_iter().filter_map(Pid::from_raw) {
                let _ = kill_process(child, Signal::KILL);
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
        } else if (ending == Ending::Signalled(libc::SIGXFSZ)
            && ceilings().file_size > limits.output.0)
            || self.usage.files_exceed(limits.files().0)
        {
            Some(Stop::Scratch)
        } else {
            None
        }
    }

    fn conclude(
        mut self,
        stop: Option<Stop>,
        wall: Duration,
        capture: &mut Capture,
    ) -> io::Result<Run<()>> {
        let ending = self
            .ending
            .ok_or_else(|| io::Error::other("the program's end was not seen"))?;
        let killed_for_forking = self.state.features.seccomp == Seccomp::PerRun
            && ending == Ending::Signalled(libc::SIGSYS);
        self.clock.read();
        let signals = &self.tracer.signals;
        Ok(Run {
            conditions: Conditions {
                foreign_signal: signals.foreign,
                was_suspended: signals.was_stopped,
                held_up: self.usage.waited.max(self.clock.suspended),
                room: self.usage.room,
                was_warm: self.is_fork,
                met_file_limit: signals.met_file_limit,
            },
            ending,
            stop: stop.or(self.late_excess(ending, capture)),
            cpu: self.usage.cpu(),
            wall: wall + self.usage.head_start.cpu,
            memory: ByteSize(self.usage.peak_memory + self.usage.untouched_bytes),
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
