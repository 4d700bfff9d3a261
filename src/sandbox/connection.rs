//! The grader's end of a launcher: its process, its socket and its scratch folder.

use std::fs::Permissions;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use tempfile::TempDir;

use super::features::{Features, Mode};
use super::key::FilterKey;
use super::wire::{self, ABI_CAP, LAUNCHER_FLAG, Reply, Request, UNCONFINED};
use crate::error::{Context, Error, Result};

pub struct Connection {
    process: Child,
    socket: OwnedFd,
    scratch: TempDir,
    buffer: Vec<u8>,
}

impl Connection {
    /// Starts a launcher and waits until it is ready.
    pub fn start(mode: Mode) -> Result<(Self, Features)> {
        let scratch = make_scratch_folder()?;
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
        let process = std::process::Command::new("/proc/self/exe")
            .arg0("hideseek-launcher")
            .args([LAUNCHER_FLAG, confinement])
            .arg(scratch.path())
            .env_clear()
            .envs(std::env::var_os(ABI_CAP).map(|cap| (ABI_CAP, cap)))
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .doing("start the sandbox's launcher from /proc/self/exe")?;
        let mut launcher = Self {
            process,
            socket,
            scratch,
            buffer: vec![0; wire::PACKET],
        };
        match launcher.receive()? {
            (Reply::Ready(features), _) => Ok((launcher, features)),
            _ => Err(Error::judge("the sandbox's launcher answered out of turn")),
        }
    }

    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn send(&self, request: &Request, attached: &[BorrowedFd]) -> Result<()> {
        wire::send(FilterKey::NONE, self.socket(), request, attached)
            .doing("reach the sandbox's launcher")
    }

    pub fn receive(&mut self) -> Result<(Reply<'_>, Vec<OwnedFd>)> {
        match wire::receive(FilterKey::NONE, self.socket.as_fd(), &mut self.buffer) {
            Ok((Reply::Failed(cause), _)) => {
                Err(Error::judge(format!("the sandbox failed: {cause}")))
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

fn make_scratch_folder() -> Result<TempDir> {
    let base = std::env::temp_dir();
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("hideseek-")
        .permissions(Permissions::from_mode(0o700));
    std::path::absolute(&base)
        .and_then(|base| builder.tempdir_in(base))
        .doing(&format!(
            "make a scratch folder in {} (set TMPDIR to use another)",
            base.display()
        ))
}

/// The launchers that no worker is using. Their scratch folders are empty.
#[derive(Default)]
pub struct IdleLaunchers(Mutex<Vec<Connection>>);

impl IdleLaunchers {
    pub fn take(&self) -> Option<Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn put_back(&self, launcher: Connection) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(launcher);
    }
}
