//! A launcher that one worker has borrowed to run programs with.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::Path;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{MemfdFlags, SealFlags};

use super::cancellation::Cancellation;
use super::connection::{Connection, IdleLaunchers};
use super::run::{Command, Limits, Run};
use super::scratch;
use super::stopwatch::Stopwatch;
use super::wire::{self, Order, Reply, Start};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};

const HAS_LAUNCHER: &str = "the launcher stays until the lease is dropped";

/// One launcher and its scratch folder, which is the program's working directory.
pub struct Lease<'a> {
    launcher: Option<Connection>,
    idle: &'a IdleLaunchers,
    cancellation: &'a Cancellation,
    request: u64,
    /// An order is unanswered, so the launcher cannot be used again.
    busy: bool,
    /// The grader may have put files in the scratch folder.
    has_files: bool,
    /// A program has left files in the scratch folder.
    left_files: bool,
    /// An interpreter stands by for the next run.
    forks: bool,
}

impl<'a> Lease<'a> {
    pub(super) fn new(
        launcher: Connection,
        idle: &'a IdleLaunchers,
        cancellation: &'a Cancellation,
        request: u64,
    ) -> Self {
        Self {
            launcher: Some(launcher),
            idle,
            cancellation,
            request,
            busy: false,
            has_files: false,
            left_files: false,
            forks: false,
        }
    }

    fn launcher(&self) -> &Connection {
        self.launcher.as_ref().expect(HAS_LAUNCHER)
    }

    fn launcher_mut(&mut self) -> &mut Connection {
        self.launcher.as_mut().expect(HAS_LAUNCHER)
    }

    /// The folder to put files in before a run and to take them from after it.
    pub fn scratch(&mut self) -> &Path {
        self.has_files = true;
        self.launcher().scratch()
    }

    /// Whether the scratch folder held anything when a run ended.
    pub fn has_left_files(&self) -> bool {
        self.left_files
    }

    /// Copies a file into the scratch folder.
    pub fn add_file(&mut self, name: impl AsRef<Path>, contents: &Blob) -> Result<()> {
        let path = self.scratch().join(name);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .doing("put a file in the scratch folder")?;
        File::create(&path)
            .and_then(|mut file| contents.write_to(&mut file))
            .doing("put a file in the scratch folder")
    }

    /// Makes the next run a fork of this interpreter, if that can be had. Call it while the scratch folder is
    /// empty, so that nothing of a program takes part in the interpreter's start.
    pub fn stand_by(
        &mut self,
        command: &Command,
        limits: &Limits,
        has_piped_input: bool,
    ) -> Result<()> {
        self.order(command, limits, &[], Some(has_piped_input))?;
        self.wait_for(&[self.socket()], &mut Stopwatch::since(Instant::now()))?;
        self.forks = matches!(self.launcher_mut().receive()?.0, Reply::StandingBy(true));
        self.busy = false;
        Ok(())
    }

    pub fn run(&mut self, command: &Command, stdin: &Blob, limits: &Limits) -> Result<Run> {
        let stdin = sealed(stdin).doing("pass the input to the program")?;
        self.start(command, limits, &[stdin.as_fd()])?;
        drop(stdin);
        let mut clock = Stopwatch::since(Instant::now());
        loop {
            self.wait_for(&[self.socket()], &mut clock)?;
            if let Some(run) = self.receive()? {
                return Ok(run);
            }
        }
    }

    /// Waits until one of the descriptors is readable and returns the index of the first such.
    pub(super) fn wait_for(&self, fds: &[BorrowedFd], clock: &mut Stopwatch) -> Result<usize> {
        let watched = fds.iter().copied().chain([self.cancellation.alarm()]);
        let mut polled: Vec<PollFd> = watched
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        loop {
            let left = self.cancellation.time_left()?;
            if let Some(ready) = polled.iter().position(|fd| !fd.revents().is_empty()) {
                return Ok(ready);
            }
            let timeout = left.map_or(Stopwatch::PERIOD, |left| left.min(Stopwatch::PERIOD));
            let timeout = timeout.try_into().ok();
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, timeout.as_ref()))
                .doing("wait for the sandbox")?;
            clock.read();
        }
    }

    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.launcher().socket()
    }

    pub(super) fn start(
        &mut self,
        command: &Command,
        limits: &Limits,
        fds: &[BorrowedFd],
    ) -> Result<()> {
        self.order(command, limits, fds, None)
    }

    fn order(
        &mut self,
        command: &Command,
        limits: &Limits,
        fds: &[BorrowedFd],
        stands_by_with_pipe: Option<bool>,
    ) -> Result<()> {
        self.cancellation.time_left()?;
        let start = Start {
            argv: &list(&command.argv)?,
            env: &list(&command.env)?,
            grants: &list(&command.grants)?,
            compiler: command.compiler,
            steered: command.steered,
            forks: std::mem::take(&mut self.forks),
            limits: *limits,
            has_files: self.has_files,
            request: self.request,
        };
        self.busy = true;
        let order = match stands_by_with_pipe {
            Some(has_piped_input) => Order::StandBy {
                start,
                has_piped_input,
            },
            None => Order::Start(start),
        };
        self.launcher().send(&order, fds)
    }

    pub(super) fn send(&self, order: &Order) -> Result<()> {
        self.launcher().send(order, &[])
    }

    /// Returns the finished run, or `None` if the launcher only reports that the program is idle.
    pub(super) fn receive(&mut self) -> Result<Option<Run>> {
        let (reply, mut files) = self.launcher_mut().receive()?;
        let Reply::Done {
            mut run,
            stdout,
            has_stderr_file,
            left_files,
        } = reply
        else {
            return Ok(None);
        };
        if has_stderr_file && let Some(file) = files.pop() {
            let whole = Blob::from(File::from(file)).slice(0, u64::MAX);
            run.stderr = whole.doing("read the program's standard error")?;
        }
        let stdout = match files.pop() {
            Some(file) => Blob::from(File::from(file)),
            None => Blob::from(stdout),
        };
        self.busy = false;
        self.left_files |= left_files;
        Ok(Some(run.map_stdout(|()| stdout)))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let Some(launcher) = self.launcher.take() else {
            return;
        };
        if self.busy && self.cancellation.time_left().is_ok() {
            self.idle.clear();
        }
        let dirty = self.has_files || self.left_files;
        if !self.busy && (!dirty || scratch::clear(launcher.scratch()).is_ok()) {
            self.idle.put_back(launcher);
        }
    }
}

fn list(strings: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
    wire::list(strings)
        .ok_or_else(|| Error::usage("a program's argument cannot contain a NUL character"))
}

/// Copies the input to a file in memory that can be sought, mapped and reopened, but never changed.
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
