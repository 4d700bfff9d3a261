//! Two runs that talk to each other, with an order of events that does not depend on scheduling.
//!
//! The grader holds the read ends of both pipes, so nobody dies of SIGPIPE. It also holds the guest's
//! write end, so the host does not see the end of its input before the grader chooses.

use std::os::fd::{AsFd, OwnedFd};

use rustix::pipe::{PipeFlags, pipe_with};

use super::wire::Request;
use super::{Command, Lease, Limits, Run};
use crate::error::{Context, Result};

pub struct Party<'a, 'b> {
    pub lease: &'a mut Lease<'b>,
    pub command: &'a Command,
    pub limits: &'a Limits,
}

pub struct Dialogue {
    pub host: Run,
    pub guest: Run,
    /// The host ended on what it had read, and not because its input was closed.
    pub host_decided: bool,
}

/// Joins the two programs' standard streams. If the host ends first, `dismiss` says whether to stop the guest.
pub fn converse(host: Party, guest: Party, dismiss: impl Fn(&Run) -> bool) -> Result<Dialogue> {
    let (host_in, guest_out) = pipe_with(PipeFlags::CLOEXEC).doing("make a pipe")?;
    let (guest_in, host_out) = pipe_with(PipeFlags::CLOEXEC).doing("make a pipe")?;
    host.lease.start(
        host.command,
        host.limits,
        &[host_in.as_fd(), host_out.as_fd()],
    )?;
    drop(host_out);
    guest.lease.start(
        guest.command,
        guest.limits,
        &[guest_in.as_fd(), guest_out.as_fd()],
    )?;

    if host
        .lease
        .wait_for(&[host.lease.socket(), guest.lease.socket()])?
        == 0
    {
        let host = finish(host.lease, None, || ())?;
        if dismiss(&host) {
            guest.lease.send(&Request::Cancel, &[])?;
        }
        return Ok(Dialogue {
            host,
            guest: finish(guest.lease, Some(&host_in), || ())?,
            host_decided: true,
        });
    }

    let guest = finish(guest.lease, None, || ())?;
    // A guest that failed may have been reacting to a rejection that the host has yet to exit with. So
    // the host's input stays open until the host has read everything and waits for more.
    let mut guest_out = Some(guest_out);
    if guest.stop.is_none() && guest.ending == super::Ending::Exited(0) {
        guest_out = None;
    } else {
        host.lease.send(&Request::ReportIdle, &[])?;
    }
    let host = finish(host.lease, Some(&guest_in), || guest_out = None)?;
    Ok(Dialogue {
        host,
        guest,
        host_decided: guest_out.is_some(),
    })
}

/// Waits for a run to end, discarding what it writes to `unread`.
fn finish(lease: &mut Lease, unread: Option<&OwnedFd>, mut on_idle: impl FnMut()) -> Result<Run> {
    let mut discarded = vec![0; if unread.is_some() { 1 << 16 } else { 0 }];
    let mut unread = unread;
    loop {
        let watched: Vec<_> = std::iter::once(lease.socket())
            .chain(unread.map(AsFd::as_fd))
            .collect();
        match (lease.wait_for(&watched)?, unread) {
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
