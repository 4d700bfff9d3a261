//! An interpreter that has started and stands by, so that a run can be a fork of it.
//!
//! It is stopped for good inside its own `fork`, before it has seen a program. For each run the launcher has it
//! make that call again, with the launcher as the child's parent, and confines the child before the child's
//! first instruction. So every child starts from the same memory, and is an ordinary run.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::MemfdFlags;
use rustix::process::{Pid, Rlimit};

use super::capture::Pipe;
use super::grants::Grants;
use super::key::FilterKey;
use super::landlock::Ruleset;
use super::listener::{Listener, Response};
use super::puppet::{self, Puppet};
use super::spawn::{Spawned, Spawner, rlimits};
use super::state::LauncherState;
use super::supervisor::SyscallSupervisor;
use super::tracer::{self, Tracer};
use super::usage::HeadStart;
use super::wire::{self, Start};
use super::{children, procfs};

/// What it prints just before it forks. Any other fork is not the one to stop at.
const READY: &[u8] = b"ready";
const PATIENCE: Duration = Duration::from_secs(10);
/// The descriptor before this one holds the child's command line.
const RULESET: u64 = 4;

pub struct Standby {
    puppet: Puppet,
    /// Those of its own call of `clone`.
    arguments: [u64; 4],
    /// How many words of a run's command line it shares.
    shared_words: usize,
    head_start: HeadStart,
}

fn unfit(reason: &str) -> io::Error {
    io::Error::other(format!("the interpreter {reason}"))
}

impl Standby {
    /// Its streams are of the kinds that its children will have, since it looks at them as it starts.
    pub fn start(
        state: &LauncherState,
        start: &Start,
        has_piped_input: bool,
        grants: &Grants,
        spawner: &mut Spawner,
    ) -> io::Result<Self> {
        let (input, output) = (Pipe::new()?, Pipe::new()?);
        let stdin = if has_piped_input {
            input.read
        } else {
            memory_file(b"")?
        };
        let streams = [&stdin, &output.write, &output.write].map(AsFd::as_fd);
        let pid = spawner.spawn(state, start, streams, grants.ruleset())?.pid;
        children::spare(pid);
        let stop = || {
            let (puppet, arguments) =
                stop_at_fork(state, SyscallSupervisor::new(start, Some(grants), pid), pid)?;
            let mut printed = [0; 16];
            let length = output.read(&mut printed)?;
            // Its children would share an open file's position, or a mapping's contents.
            let shares = procfs::descriptors(pid) != 3
                || procfs::shared_mappings(pid).iter().any(|it| it.holds_data);
            if printed[..length] != *READY || shares {
                return Err(unfit("does more than start"));
            }
            let shared_words = wire::strings(start.argv).count() - 1;
            Ok(Self {
                puppet,
                arguments,
                shared_words,
                head_start: HeadStart::of(pid),
            })
        };
        stop().inspect_err(|_| children::dismiss(pid))
    }

    /// It is not, once somebody has killed it.
    pub fn is_alive(&self) -> bool {
        children::is_spared(self.puppet.pid)
    }

    /// On failure no child is left, and nothing has touched the streams.
    pub fn fork(
        &self,
        state: &LauncherState,
        start: &Start,
        streams: [BorrowedFd; 3],
        ruleset: &Ruleset,
    ) -> io::Result<Spawned> {
        let started = Instant::now();
        let [flags, stack, parent_id, child_id] = self.arguments;
        let arguments = [
            flags | libc::CLONE_PARENT as u64,
            stack,
            parent_id,
            child_id,
        ];
        let fork = || {
            let pid = self.puppet.call(libc::SYS_clone, arguments, state.key)? as i32;
            let child = self.puppet.child(pid)?;
            self.confine(state, &child, start, streams, ruleset)?;
            child.release().map(|()| pid)
        };
        let pid =
            fork().inspect_err(|_| children::of_the_run().into_iter().for_each(puppet::destroy))?;
        Ok(Spawned {
            pid,
            started,
            head_start: Some(self.head_start),
        })
    }

    /// Does to the child what [`Spawner`] has a new program do to itself.
    fn confine(
        &self,
        state: &LauncherState,
        child: &Puppet,
        start: &Start,
        streams: [BorrowedFd; 3],
        ruleset: &Ruleset,
    ) -> io::Result<()> {
        let pid = Pid::from_raw(child.pid);
        rustix::process::setpgid(pid, pid)?;
        for (resource, limit) in rlimits(start) {
            rustix::process::prlimit(
                pid,
                resource,
                Rlimit {
                    current: Some(limit),
                    maximum: Some(limit),
                },
            )?;
        }
        let own_words = wire::strings(start.argv).skip(self.shared_words);
        let command_line = memory_file(&Vec::from_iter(
            own_words.flat_map(|it| it.to_bytes_with_nul()).copied(),
        ))?;
        // Descriptors can be handed over only while the child waits for an answer, and `socket` always does.
        child.begin(libc::SYS_socket, [0; 4], FilterKey::NONE)?;
        let (listener, waiting) = next_question(state, child.pid, Instant::now() + PATIENCE)?;
        let files = streams
            .into_iter()
            .chain([command_line.as_fd(), ruleset.as_fd()]);
        for (file, number) in files.zip(0..=RULESET) {
            listener.put_file(waiting.id, file, number as u32)?;
        }
        listener.respond(waiting.id, Response::Value(0));
        child.finish()?;
        ruleset.add_proc_of(child.pid)?;
        child.call(
            libc::SYS_landlock_restrict_self,
            [RULESET, 0, 0, 0],
            state.key,
        )?;
        child
            .call(libc::SYS_close, [RULESET, 0, 0, 0], FilterKey::NONE)
            .map(drop)
    }
}

impl Drop for Standby {
    fn drop(&mut self) {
        children::dismiss(self.puppet.pid);
    }
}

/// Answers the interpreter's calls up to its first `clone`, and returns that call's arguments.
fn stop_at_fork(
    state: &LauncherState,
    mut supervisor: SyscallSupervisor,
    pid: i32,
) -> io::Result<(Puppet, [u64; 4])> {
    let (deadline, mut tracer) = (Instant::now() + PATIENCE, Tracer::default());
    loop {
        let (listener, call) = next_question(state, pid, deadline)?;
        if !SyscallSupervisor::starts_a_task(&call) {
            listener.respond(call.id, supervisor.decide(&call, &mut tracer));
            continue;
        }
        let [flags, stack, parent_id, child_id, ..] = call.data.args;
        let of_a_fork =
            (libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD) as u64;
        if i64::from(call.data.nr) != libc::SYS_clone
            || flags != of_a_fork
            || !tracer.interrupt(pid)
        {
            return Err(unfit("starts a thread or a process"));
        }
        listener.respond(call.id, Response::Error(libc::EPERM));
        let puppet = Puppet::catch(pid)?;
        tracer::stop_at_exit(pid);
        return Ok((puppet, [flags, stack, parent_id, child_id]));
    }
}

/// Fails if the process stops or ends first, or if the grader leaves.
fn next_question(
    state: &LauncherState,
    pid: i32,
    deadline: Instant,
) -> io::Result<(&Listener, libc::seccomp_notif)> {
    let listener = state
        .listener
        .as_ref()
        .ok_or_else(|| unfit("is not supervised"))?;
    loop {
        let left = deadline
            .saturating_duration_since(Instant::now())
            .try_into()
            .map_err(io::Error::other)?;
        let mut polled = [
            PollFd::new(listener, PollFlags::IN),
            PollFd::new(&state.children, PollFlags::IN),
            PollFd::new(&state.socket, PollFlags::RDHUP),
        ];
        poll(&mut polled, Some(&left))?;
        match polled.map(|it| !it.revents().is_empty()) {
            [true, _, false] => return Ok((listener, listener.receive()?)),
            [_, true, false] => {
                let _ = rustix::io::read(&state.children, &mut [0; 128]);
                if children::has_report(pid) {
                    return Err(unfit("ended"));
                }
            }
            _ => return Err(unfit("took too long")),
        }
    }
}

fn memory_file(contents: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC)?);
    file.write_all(contents)?;
    file.rewind()?;
    Ok(file.into())
}
