//! The grader's side of a launcher: start it, lend it to a worker, and talk to it.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{MemfdFlags, SealFlags};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use tempfile::TempDir;

use super::key::Key;
use super::wire::{self, Reply, Request, Start};
use super::{Command, Features, LAUNCHER_FLAG, Limits, Mode, Run, Sandbox, launcher, system};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};

pub struct Launcher {
    process: Child,
    socket: OwnedFd,
    scratch: TempDir,
    buffer: Vec<u8>,
}

impl Launcher {
    pub fn start(mode: Mode) -> Result<(Self, Features)> {
        let base = std::env::temp_dir();
        let scratch = std::path::absolute(&base)
            .and_then(|base| private_folder().prefix("hideseek-").tempdir_in(base))
            .doing(&format!(
                "make a scratch folder in {} (set TMPDIR to use another)",
                base.display()
            ))?;
        let (socket, theirs) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )
        .doing("set up the sandbox")?;
        let process = std::process::Command::new("/proc/self/exe")
            .arg0("hideseek-launcher")
            .args([
                LAUNCHER_FLAG,
                if mode == Mode::Off {
                    launcher::UNCONFINED
                } else {
                    "confined"
                },
            ])
            .arg(scratch.path())
            .env_clear()
            .envs(std::env::var_os(launcher::ABI_CAP).map(|cap| (launcher::ABI_CAP, cap)))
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

    fn receive(&mut self) -> Result<(Reply<'_>, Vec<OwnedFd>)> {
        match wire::receive(Key::NONE, self.socket.as_fd(), &mut self.buffer) {
            Ok((Reply::Failed(cause), _)) => {
                Err(Error::judge(format!("the sandbox failed: {cause}")))
            }
            received => received.doing("hear from the sandbox's launcher"),
        }
    }
}

fn private_folder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
}

impl Drop for Launcher {
    /// The launcher takes the end of the socket as the order to kill its run and leave.
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.socket, Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// One launcher and its scratch folder, which is the program's working directory.
pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    launcher: Option<Launcher>,
    /// A request is unanswered, so the launcher cannot be used again.
    busy: bool,
    has_files: bool,
    left_files: bool,
}

impl<'a> Lease<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, launcher: Launcher) -> Self {
        Self {
            sandbox,
            launcher: Some(launcher),
            busy: false,
            has_files: false,
            left_files: false,
        }
    }

    fn launcher(&self) -> &Launcher {
        self.launcher
            .as_ref()
            .expect("the launcher stays until the lease is dropped")
    }

    /// The folder to put files in before a run and to take them from after it.
    pub fn scratch(&mut self) -> &Path {
        self.has_files = true;
        self.launcher().scratch.path()
    }

    /// Copies a file into the scratch folder.
    pub fn add_file(&mut self, name: impl AsRef<Path>, contents: &Blob) -> Result<()> {
        let path = self.scratch().join(name);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .writing(&path)?;
        File::create(&path)
            .and_then(|mut file| contents.write_to(&mut file))
            .writing(&path)
    }

    pub fn run(&mut self, command: &Command, stdin: &Blob, limits: &Limits) -> Result<Run> {
        let stdin = sealed(stdin).doing("pass the input to the program")?;
        self.start(command, limits, &[stdin.as_fd()])?;
        drop(stdin);
        loop {
            self.wait_for(&[self.socket()])?;
            if let Some(run) = self.receive()? {
                return Ok(run);
            }
        }
    }

    /// Waits until one of the descriptors is readable and returns the index of the first such.
    pub(super) fn wait_for(&self, fds: &[BorrowedFd]) -> Result<usize> {
        let watched = fds
            .iter()
            .copied()
            .chain([self.sandbox.cancellation.alarm()]);
        let mut polled: Vec<PollFd> = watched
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, None))
            .doing("wait for the sandbox")?;
        if self.sandbox.cancellation.is_cancelled() {
            return Err(Error::interrupted());
        }
        polled[..fds.len()]
            .iter()
            .position(|fd| !fd.revents().is_empty())
            .ok_or_else(Error::interrupted)
    }

    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.launcher().socket.as_fd()
    }

    pub(super) fn start(
        &mut self,
        command: &Command,
        limits: &Limits,
        streams: &[BorrowedFd],
    ) -> Result<()> {
        if self.sandbox.cancellation.is_cancelled() {
            return Err(Error::interrupted());
        }
        if let Some(ceiling) =
            system::stack_ceiling().filter(|&ceiling| ceiling < limits.memory && !command.compiler)
        {
            self.sandbox.events.warn(format!(
                "the stack is clamped to {ceiling} by a hard limit, so deep recursion may crash; \
                 raise it with `ulimit -Hs unlimited`"
            ));
        }
        let start = Start {
            argv: &list(&command.argv)?,
            env: &list(&command.env)?,
            grants: &list(&command.grants)?,
            compiler: command.compiler,
            limits: *limits,
            has_files: self.has_files,
        };
        self.busy = true;
        self.send(&Request::Start(start), streams)
    }

    pub(super) fn send(&self, request: &Request, streams: &[BorrowedFd]) -> Result<()> {
        wire::send(Key::NONE, self.socket(), request, streams).doing("reach the sandbox's launcher")
    }

    /// The finished run, or `None` for the news that the program is idle.
    pub(super) fn receive(&mut self) -> Result<Option<Run>> {
        let launcher = self
            .launcher
            .as_mut()
            .expect("the launcher stays until the lease is dropped");
        let (
            Reply::Done {
                run,
                stdout,
                left_files,
            },
            mut files,
        ) = launcher.receive()?
        else {
            return Ok(None);
        };
        let stdout = files
            .pop()
            .map_or_else(|| stdout.into(), |file| Blob::from(File::from(file)));
        (self.busy, self.left_files) = (false, self.left_files || left_files);
        let Run {
            ending,
            stop,
            cpu,
            wall,
            memory,
            refused,
            stderr,
            stdout: (),
        } = run;
        Ok(Some(Run {
            ending,
            stop,
            cpu,
            wall,
            memory,
            refused,
            stdout,
            stderr,
        }))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let Some(launcher) = self.launcher.take() else {
            return;
        };
        let dirty = self.has_files || self.left_files;
        if !self.busy && (!dirty || empty(launcher.scratch.path()).is_ok()) {
            self.sandbox.put_back(launcher);
        }
    }
}

fn empty(folder: &Path) -> io::Result<()> {
    folder.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            std::fs::remove_dir_all(entry.path())
        } else {
            std::fs::remove_file(entry.path())
        }
    })
}

fn list(strings: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
    let mut list = Vec::new();
    for string in strings {
        let bytes = string.as_ref().as_bytes();
        if bytes.contains(&0) {
            return Err(Error::usage(
                "a program's argument cannot contain a NUL character",
            ));
        }
        list.extend_from_slice(bytes);
        list.push(0);
    }
    Ok(list)
}

/// A file in memory that can be sought, mapped and reopened, but never changed.
fn sealed(input: &Blob) -> io::Result<File> {
    let mut file = File::from(rustix::fs::memfd_create(
        "input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    input.write_to(&mut file)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    // Older kernels refuse even a read-only shared mapping of a sealed file that is open for writing.
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}
