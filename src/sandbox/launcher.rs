//! The launcher process, which runs one program per request until the grader leaves.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use super::capture::Capture;
use super::grants::Grants;
use super::key::FilterKey;
use super::spawn::Spawner;
use super::startup::set_up;
use super::state::LauncherState;
use super::watch;
use super::wire::{self, Reply, Request, UNCONFINED};

/// The launcher's `main`, given the arguments after [`wire::LAUNCHER_FLAG`].
pub fn serve(mut arguments: impl Iterator<Item = OsString>) {
    let (Some(mode), Some(scratch)) = (arguments.next(), arguments.next()) else {
        return;
    };
    // SAFETY: the grader passed the socket as standard input, which is never closed.
    let socket = unsafe { BorrowedFd::borrow_raw(0) };
    if rustix::net::sockopt::socket_type(socket) != Ok(rustix::net::SocketType::SEQPACKET) {
        return;
    }
    let mut key = FilterKey::NONE;
    let served = set_up(socket, mode != UNCONFINED, scratch.into()).and_then(|state| {
        key = state.key;
        let served = serve_requests(&state);
        // The grader does this too, unless it was killed.
        let _ = std::fs::remove_dir_all(&state.scratch.path);
        served
    });
    if let Err(error) = served {
        let _ = wire::send(key, socket, &Reply::Failed(error.to_string()), &[]);
    }
}

fn serve_requests(state: &LauncherState) -> io::Result<()> {
    let mut buffer = vec![0; wire::PACKET];
    let mut spawner = Spawner::new(&state.scratch.path);
    let mut capture = Capture::new();
    let mut grants = Grants::new(state)?;
    wire::send(state.key, state.socket, &Reply::Ready(state.features), &[])?;
    loop {
        // Other requests concern a run that has ended in the meantime.
        let (Request::Start(start), streams) = wire::receive(state.key, state.socket, &mut buffer)?
        else {
            continue;
        };
        let ruleset = grants.ruleset(state, &start)?;
        let (run, left_files) =
            watch::run(state, &start, streams, ruleset, &mut spawner, &mut capture)?;
        let (stdout, spill) = capture.take_stdout()?;
        let attached: Vec<BorrowedFd> = spill.iter().map(AsFd::as_fd).collect();
        wire::send(
            state.key,
            state.socket,
            &Reply::Done {
                run,
                stdout,
                left_files,
            },
            &attached,
        )?;
    }
}
