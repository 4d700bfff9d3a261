//! The grader's end of a launcher: its process, its socket and its scratch folder.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};

use super::features::{Features, Mode};
use super::wire::{self, ABI_CAP, LAUNCHER_FLAG, Order, Reply, UNCONFINED};
use crate::error::{Context, Error, Result};
use crate::temporary::TemporaryFolder;

pub struct Connection {
    process: Child,
    socket: OwnedFd,
    scratch: TemporaryFolder,
    buffer: Vec<u8>,
}

impl Connection {
    /// Starts a launcher and waits until it is ready.
    pub fn start(binary: &Path, mode: Mode) -> Result<(Self, Features)> {
        let scratch = TemporaryFolder::new()?;
        let (socket, theirs) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )
        .doing("set up the sandbox")?;
        let confinement = if mode == Mode::Off {
            UNCONFINED
        } else {
            "confined"
        };
        let process = std::process::Command::new(binary)
            .arg0("hideseek-launcher")
            .args([LAUNCHER_FLAG, confinement])
            .arg(scratch.path())
            .env_clear()
            .envs(std::env::var_os(ABI_CAP).map(|cap| (ABI_CAP, cap)))
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Its own process group keeps the terminal's Ctrl-C away. A session would too, but the scheduler
            // gives each session an equal share, which would defeat `nice`.
            .process_group(0)
            .spawn()
            .doing(&format!(
                "start the sandbox's launcher from {}",
                binary.display()
            ))?;
        let mut launcher = Self {
            process,
            socket,
            scratch,
            buffer: vec![0; wire::PACKET],
        };
        match launcher.receive()? {
            (Reply::Ready(features), _) => Ok((launcher, features)),
            _ => Err(Error::machine(
                "the sandbox's launcher answered out of turn",
            )),
        }
    }

    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn send(&self, order: &Order, attached: &[BorrowedFd]) -> Result<()> {
        wire::send(self.socket(), order, attached).doing("reach the sandbox's launcher")
    }

    pub fn receive(&mut self) -> Result<(Reply<'_>, Vec<OwnedFd>)> {
        match wire::receive(self.socket.as_fd(), &mut self.buffer) {
            Ok((Reply::Failed(cause), _)) => {
                Err(Error::machine(format!("the sandbox failed: {cause}")))
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
                let status = self
                    .process
                    .wait()
                    .doing("wait for the sandbox's launcher")?;
                Err(Error::machine(format!(
                    "the sandbox's launcher ended: {status}"
                )))
            }
            received => received.doing("hear from the sandbox's launcher"),
        }
    }

    /// Closes the socket, which makes the launcher kill its run and exit, and waits for that.
    pub fn stop(&mut self) {
        let _ = rustix::net::shutdown(&self.socket, Shutdown::Both);
        let _ = self.process.wait();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The launchers that no worker is using. Their scratch folders are empty.
#[derive(Default)]
pub struct IdleLaunchers(Mutex<Vec<Connection>>);

impl IdleLaunchers {
    pub fn take(&self) -> Option<Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    /// Whatever ended one launcher may have ended the others.
    pub fn clear(&self) {
        while self.take().is_some() {}
    }

    pub fn put_back(&self, launcher: Connection) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(launcher);
    }
}
