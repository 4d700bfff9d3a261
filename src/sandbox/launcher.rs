//! The launcher process, which runs one program per order until the grader leaves.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use super::capture::Capture;
use super::grants::Grants;
use super::spawn::Spawner;
use super::standbys::Standbys;
use super::startup::set_up;
use super::state::LauncherState;
use super::watch;
use super::wire::{self, Order, Reply, UNCONFINED};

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
    let served = set_up(socket, mode != UNCONFINED, scratch.into()).and_then(|state| {
        let served = serve_orders(&state);
        // The grader does this too, unless it was killed.
        let _ = std::fs::remove_dir_all(&state.scratch.path);
        served
    });
    if let Err(error) = served {
        let _ = wire::send(socket, &Reply::Failed(error.to_string()), &[]);
    }
}

fn serve_orders(state: &LauncherState) -> io::Result<()> {
    let mut buffer = vec![0; wire::PACKET];
    let mut spawner = Spawner::new(&state.scratch.path);
    let mut standbys = Standbys::default();
    let mut capture = Capture::new();
    let mut grants = Grants::new(state)?;
    wire::send(state.socket, &Reply::Ready(state.features), &[])?;
    loop {
        let (start, streams) = match wire::receive(state.socket, &mut buffer)? {
            (Order::Start(start), streams) => (start, streams),
            (
                Order::StandBy {
                    start,
                    has_piped_input,
                },
                _,
            ) => {
                let is_ready =
                    standbys.ready(state, &start, has_piped_input, &mut grants, &mut spawner)?;
                wire::send(state.socket, &Reply::StandingBy(is_ready), &[])?;
                continue;
            }
            // Other orders concern a run that has ended in the meantime.
            _ => continue,
        };
        grants.prepare(state, &start)?;
        let begin = |streams: [BorrowedFd; 3]| match standbys.fork(state, &start, streams, &grants)
        {
            Some(spawned) => Ok(spawned),
            None => spawner.spawn(state, &start, streams, grants.ruleset()),
        };
        let (run, left_files) = watch::run(state, &start, streams, &grants, begin, &mut capture)?;
        let stderr = capture.take_stderr_file();
        let (stdout, spill) = capture.take_stdout()?;
        let attached: Vec<BorrowedFd> = spill.iter().chain(&stderr).map(AsFd::as_fd).collect();
        wire::send(
            state.socket,
            &Reply::Done {
                run,
                stdout,
                has_stderr_file: stderr.is_some(),
                left_files,
            },
            &attached,
        )?;
    }
}
