//! Asks one of the user's own tools where its parts are. That cannot be done in the sandbox, whose grants
//! come from the answer, and it never involves a submission.

use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};

use super::ending::{self, Ended, Owner};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::sandbox::{Cancellation, Conditions, Ending, Limits, Room, Run, Stopwatch};
use crate::units::{ByteSize, seconds};

const TIME_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_OUTPUT: ByteSize = ByteSize::mib(1);

/// The inner error is a tool that cannot be started.
pub fn probe(
    command: impl Fn() -> Command,
    cancellation: &Cancellation,
) -> Result<io::Result<Run>> {
    let limits = Limits::new(TIME_LIMIT, ByteSize::mib(2048), LONGEST_OUTPUT, 1);
    ending::settle(|_| {
        let run = run(&mut command(), cancellation)?;
        let ended = run.as_ref().map(|run| Ended {
            run,
            limits: &limits,
            is_compiler: true,
            is_rejected: false,
        });
        let owner = ended.map_or(Owner::Program, |ended| ended.owner());
        Ok((run, owner))
    })
}

fn run(command: &mut Command, cancellation: &Cancellation) -> Result<io::Result<Run>> {
    let asking = format!("ask {}", command.get_program().display());
    // Files, since a pipe would stay open for as long as anything that the tool left running.
    let file = || memfd_create("probe", MemfdFlags::CLOEXEC).map(File::from);
    let (stdout, stderr) = (file().doing(&asking)?, file().doing(&asking)?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone().doing(&asking)?)
        .stderr(stderr.try_clone().doing(&asking)?);
    let lacks_resources = |cause: &io::Error| {
        let errno = Errno::from_io_error(cause);
        matches!(
            errno,
            Some(Errno::AGAIN | Errno::NOMEM | Errno::MFILE | Errno::NFILE)
        )
    };
    // From the root, so that no version file in a folder of submissions can choose what runs.
    let mut child = match command.current_dir("/").process_group(0).spawn() {
        Err(cause) if !lacks_resources(&cause) => return Ok(Err(cause)),
        child => child.doing(&asking)?,
    };
    let status = wait(&mut child, command, cancellation).inspect_err(|_| {
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.wait();
    })?;
    let ending = match status.signal() {
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(status.code().unwrap_or(1)),
    };
    let disk = File::open(std::env::temp_dir())
        .ok()
        .filter(|_| !status.success());
    let read = |file: File| Blob::from(file).slice(0, LONGEST_OUTPUT.0).doing(&asking);
    Ok(Ok(Run {
        ending,
        stop: None,
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        memory: ByteSize(0),
        refused: None,
        // The user's own tool has no reason to fake a signal.
        conditions: Conditions {
            foreign_signal: status.signal().filter(|&it| ending::is_request_to_end(it)),
            room: disk.and_then(Room::on),
            ..Conditions::default()
        },
        stdout: read(stdout)?.into(),
        stderr: read(stderr)?,
    }))
}

fn wait(child: &mut Child, command: &Command, cancellation: &Cancellation) -> Result<ExitStatus> {
    let mut clock = Stopwatch::since(Instant::now());
    loop {
        if let Some(status) = child.try_wait().doing("wait for a toolchain")? {
            return Ok(status);
        }
        cancellation.time_left()?;
        let elapsed = clock.read();
        if elapsed > TIME_LIMIT {
            return Err(Error::judge(format!(
                "{} did not answer within {}; check that it starts in a terminal",
                command.get_program().display(),
                seconds(TIME_LIMIT)
            )));
        }
        std::thread::sleep(
            (elapsed / 16).clamp(Duration::from_micros(100), Duration::from_millis(20)),
        );
    }
}
