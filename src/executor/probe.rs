//! Asks one of the user's own tools where its parts are. That cannot be done in the sandbox, whose grants
//! come from the answer, and it never involves a submission.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::sandbox::Cancellation;
use crate::units::seconds;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_OUTPUT: u64 = 1 << 20;

/// The inner error is a tool that cannot be started. The outer is one that hangs, or an interrupt.
pub fn probe(command: &mut Command, cancellation: &Cancellation) -> Result<io::Result<Output>> {
    let program = command.get_program().display().to_string();
    match run(command, cancellation).transpose() {
        Some(output) => Ok(output),
        None if cancellation.is_cancelled() => Err(Error::interrupted()),
        None => Err(Error::judge(format!(
            "{program} did not answer within {}; check that it starts in a terminal",
            seconds(TIME_LIMIT)
        ))),
    }
}

/// `None` if the tool had to be stopped.
fn run(command: &mut Command, cancellation: &Cancellation) -> io::Result<Option<Output>> {
    // Files, since a pipe would stay open for as long as anything that the tool left running.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    // From the root, so that no version file in a folder of submissions can choose what runs.
    let mut child = command.current_dir("/").process_group(0).spawn()?;
    let started = Instant::now();
    while !cancellation.is_cancelled() && started.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return output(status, stdout, stderr).map(Some);
        }
        std::thread::sleep(
            (started.elapsed() / 16).clamp(Duration::from_micros(100), Duration::from_millis(20)),
        );
    }
    kill_process_group(Pid::from_child(&child), Signal::KILL)?;
    child.wait().map(|_| None)
}

fn output(status: ExitStatus, stdout: File, stderr: File) -> io::Result<Output> {
    let read = |file: File| Blob::from(file).slice(0, LONGEST_OUTPUT);
    Ok(Output {
        status,
        stdout: read(stdout)?,
        stderr: read(stderr)?,
    })
}
