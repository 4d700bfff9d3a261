//! An interactor and a submission that talk to each other, in an order of events that does not depend on
//! scheduling.
//!
//! The grader holds the read ends of both pipes, so nobody dies of SIGPIPE. It also holds the submission's
//! write end, so the interactor does not see the end of its input before the grader chooses.

use std::os::fd::{AsFd, OwnedFd};
use std::time::Instant;

use super::lease::Lease;
use super::run::{Command, Ending, Limits, Run, Stop};
use super::stopwatch::Stopwatch;
use super::tap::{self, Tap};
use super::transcript::Speaker;
use super::wire::Order;
use crate::error::Result;

pub struct Party<'a, 'b> {
    pub lease: &'a mut Lease<'b>,
    pub command: &'a Command,
    pub limits: &'a Limits,
}

impl Party<'_, '_> {
    fn start(&mut self, stdin: &OwnedFd, stdout: &OwnedFd) -> Result<()> {
        let streams = [stdin.as_fd(), stdout.as_fd()];
        self.lease.start(self.command, self.limits, &streams)
    }
}

pub struct Dialogue {
    /// The interactor's run.
    pub host: Run,
    /// The submission's run.
    pub guest: Run,
    /// The interactor ended on what it had read, and not because its input was closed.
    pub host_decided: bool,
    /// What was said, if the run was tapped.
    pub transcript: String,
}

/// Joins the two programs' standard streams. If the interactor ends first, `rejects` says whether to stop
/// the submission.
pub fn converse(
    mut interactor: Party,
    mut submission: Party,
    is_tapped: bool,
    rejects: impl Fn(&Run) -> bool,
) -> Result<Dialogue> {
    let mut tap = is_tapped.then(Tap::new).transpose()?;
    let mut pipe = |speaker| tap.as_mut().map_or_else(tap::pipe, |tap| tap.pipe(speaker));
    let pipes = [pipe(Speaker::Submission)?, pipe(Speaker::Interactor)?];
    let mut clock = Stopwatch::since(Instant::now());
    let mut dialogue = run_both(&mut interactor, &mut submission, pipes, rejects, &mut clock)?;
    dialogue.transcript = tap.map(Tap::finish).unwrap_or_default();
    // Whichever of them ends last waits for the grader to close or drain its pipe.
    for run in [&mut dialogue.host, &mut dialogue.guest] {
        run.conditions.was_suspended |=
            run.stop == Some(Stop::Wall) && clock.suspended > run.wall / 4;
    }
    Ok(dialogue)
}

fn run_both(
    interactor: &mut Party,
    submission: &mut Party,
    pipes: [(OwnedFd, OwnedFd); 2],
    rejects: impl Fn(&Run) -> bool,
    clock: &mut Stopwatch,
) -> Result<Dialogue> {
    let [
        (interactor_in, submission_out),
        (submission_in, interactor_out),
    ] = pipes;
    interactor.start(&interactor_in, &interactor_out)?;
    drop(interactor_out);
    submission.start(&submission_in, &submission_out)?;

    let sockets = [interactor.lease.socket(), submission.lease.socket()];
    let interactor_ended_first = interactor.lease.wait_for(&sockets, clock)? == 0;
    if interactor_ended_first {
        let interactor_run = finish(interactor.lease, None, clock, || ())?;
        if rejects(&interactor_run) {
            submission.lease.send(&Order::Cancel)?;
        }
        return Ok(Dialogue {
            host: interactor_run,
            guest: finish(submission.lease, Some(&interactor_in), clock, || ())?,
            host_decided: true,
            transcript: String::new(),
        });
    }

    let submission_run = finish(submission.lease, None, clock, || ())?;
    // A submission that failed may have been reacting to a rejection that the interactor has yet to exit
    // with. So the interactor's input stays open until it has read everything and waits for more.
    let mut submission_out = Some(submission_out);
    if submission_run.stop.is_none() && submission_run.ending == Ending::Exited(0) {
        submission_out = None;
    } else {
        interactor.lease.send(&Order::ReportIdle)?;
    }
    let interactor_run = finish(interactor.lease, Some(&submission_in), clock, || {
        submission_out = None
    })?;
    Ok(Dialogue {
        host: interactor_run,
        guest: submission_run,
        host_decided: submission_out.is_some(),
        transcript: String::new(),
    })
}

/// Waits for a run to end, discarding what it writes to `unread`.
fn finish(
    lease: &mut Lease,
    unread: Option<&OwnedFd>,
    clock: &mut Stopwatch,
    mut on_idle: impl FnMut(),
) -> Result<Run> {
    let mut discarded = vec![0; if unread.is_some() { 1 << 16 } else { 0 }];
    let mut unread = unread;
    loop {
        let watched: Vec<_> = std::iter::once(lease.socket())
            .chain(unread.map(AsFd::as_fd))
            .collect();
        match (lease.wait_for(&watched, clock)?, unread) {
            (1, Some(pipe)) => {
                // The program can reopen the pipe and take the data first, so this must not block.
                let _ = rustix::io::ioctl_fionbio(pipe, true);
                if rustix::io::read(pipe, &mut discarded[..]) == Ok(0) {
                    unread = None;
                }
            }
            _ => match lease.receive()? {
                Some(run) => return Ok(run),
                None => on_idle(),
            },
        }
    }
}
