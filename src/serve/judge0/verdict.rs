//! What came of a submission, as it is stored. Later releases read it, so a field is never renamed and a new
//! one has a default.

use serde::{Deserialize, Serialize};

use super::bytes::Bytes;
use super::compare;
use super::status::Status;
use crate::error::{Context, Result};
use crate::sandbox::{Ending, Limits, Refusal, Run, Stop};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub status: Status,
    pub message: String,
    pub compile_output: Bytes,
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// This and the next are in seconds.
    pub time: Option<f64>,
    pub wall_time: Option<f64>,
    /// In KB.
    pub memory: Option<u64>,
    pub exit_code: Option<i32>,
    pub exit_signal: Option<i32>,
}

impl Verdict {
    /// Of a submission that has not run.
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn of_run(run: &Run, limits: &Limits, expected: Option<&[u8]>) -> Result<Self> {
        let most = limits.output.0;
        let stdout = run
            .stdout
            .slice(0, most)
            .doing("read the program's output")?;
        let (status, mut message) =
            failure(run, limits).unwrap_or_else(|| compared(&stdout, expected));
        if let Some(refusal) = run.refused.filter(|_| status != Status::Accepted) {
            let separator = if message.is_empty() { "" } else { ". " };
            message += &format!(
                "{separator}The program was not allowed to {}",
                refused(refusal)
            );
        }
        // Judge0 starts programs from a shell, so its clients know a signal by the code that a shell gives it.
        let (exit_code, exit_signal) = match run.ending {
            Ending::Exited(code) => (code, None),
            Ending::Signalled(signal) => (128 + signal, Some(signal)),
        };
        Ok(Self {
            stdout: Bytes(stdout),
            stderr: Bytes(run.stderr[..run.stderr.len().min(most as usize)].to_vec()),
            time: Some(run.cpu.as_secs_f64()),
            wall_time: Some(run.wall.as_secs_f64()),
            memory: Some(run.memory.as_kib()),
            exit_code: Some(exit_code),
            exit_signal,
            ..Self::new(status, message)
        })
    }
}

/// The messages are those of isolate where it has one, since clients look for them.
fn failure(run: &Run, limits: &Limits) -> Option<(Status, String)> {
    let (memory, output) = (limits.memory.as_kib(), limits.output.as_kib());
    // What a program does in its extra time does not count.
    let stop = match run.cpu > limits.time {
        true => Some(Stop::Cpu),
        false => run.exceeded(limits),
    };
    Some(match (stop, run.ending) {
        (None, Ending::Exited(0)) => return None,
        (None, Ending::Exited(code)) => (
            Status::NonZeroExitCode,
            format!("Exited with error status {code}"),
        ),
        (None, Ending::Signalled(signal)) => (
            Status::of_signal(signal),
            format!("Caught fatal signal {signal}"),
        ),
        (Some(Stop::Cpu), _) => (Status::TimeLimitExceeded, "Time limit exceeded".into()),
        (Some(Stop::Wall), _) => (
            Status::TimeLimitExceeded,
            "Time limit exceeded (wall clock)".into(),
        ),
        (Some(Stop::Memory), _) => (
            Status::OtherSignal,
            format!("Memory limit exceeded ({memory} KB)"),
        ),
        (Some(Stop::Output), _) => (
            Status::Sigxfsz,
            format!("Output limit exceeded ({output} KB)"),
        ),
        (Some(Stop::Scratch), _) => (
            Status::Sigxfsz,
            format!(
                "File size limit exceeded ({output} KB each, {} in all)",
                limits.files()
            ),
        ),
        (Some(stop @ Stop::Tasks), _) => (
            Status::OtherSignal,
            format!("The program {}", stop.describe(limits)),
        ),
        (Some(Stop::Cancelled), _) => (Status::InternalError, "The run was cancelled".into()),
    })
}

fn compared(stdout: &[u8], expected: Option<&[u8]>) -> (Status, String) {
    match expected {
        Some(expected) if !compare::is_expected(stdout, expected) => (Status::WrongAnswer, String::new()),
        Some(_) if stdout.is_empty() => (
            Status::WrongAnswer,
            "As in Judge0, a program that prints nothing matches no expected_output, not even an empty one".into(),
        ),
        _ => (Status::Accepted, String::new()),
    }
}

fn refused(refusal: Refusal) -> String {
    match refusal {
        Refusal::Process | Refusal::Thread => "exceed max_processes_and_or_threads".into(),
        other => other.to_string(),
    }
}
