//! Carries a job out in the sandbox.

use std::borrow::Cow;
use std::io::ErrorKind;

use super::job::{InteractorOutcome, Job, Outcome};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::sandbox::{self, Command, Lease, Party, Run, Sandbox};

pub fn launch(sandbox: &Sandbox, job: &Job) -> Result<Outcome> {
    let mut lease = sandbox.lease()?;
    let Some(interactor) = &job.interactor else {
        let run = run_on(&mut lease, job)?;
        return collect(&mut lease, job, run);
    };
    let mut interactor_lease = sandbox.lease()?;
    let command = lay_out(&mut lease, job)?;
    let interactor_command = lay_out(&mut interactor_lease, &interactor.job)?;
    let interactor_limits = &interactor.job.limits;
    let dialogue = sandbox::converse(
        Party {
            lease: &mut interactor_lease,
            command: &interactor_command,
            limits: interactor_limits,
        },
        Party {
            lease: &mut lease,
            command: &command,
            limits: &job.limits,
        },
        |run| run.exit_code(interactor_limits) != Ok(interactor.accepting_code),
    )?;
    let ended = InteractorOutcome {
        outcome: collect(&mut interactor_lease, &interactor.job, dialogue.host)?,
        decided_first: dialogue.host_decided,
    };
    Ok(Outcome {
        interactor: Some(Box::new(ended)),
        ..collect(&mut lease, job, dialogue.guest)?
    })
}

/// Runs a job that has no interactor, and leaves its working directory as the run left it.
pub fn run_on(lease: &mut Lease, job: &Job) -> Result<Run> {
    let command = lay_out(lease, job)?;
    lease.run(&command, &job.stdin, &job.limits)
}

/// Fills the working directory, and returns the command with its paths in place.
fn lay_out<'a>(lease: &mut Lease, job: &'a Job) -> Result<Cow<'a, Command>> {
    for (name, contents) in &job.files_in {
        lease.add_file(name, contents)?;
    }
    let mut command = Cow::Borrowed(&job.command);
    for &position in &job.absolute_arguments {
        command.to_mut().argv[position] = lease.scratch().join(&job.command.argv[position]).into();
    }
    Ok(command)
}

fn collect(lease: &mut Lease, job: &Job, run: Run) -> Result<Outcome> {
    let mut files = Vec::new();
    for name in &job.files_out {
        match Blob::open(&lease.scratch().join(name)).and_then(Blob::spilled) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) => {
            }
            contents => files.push((
                name.clone(),
                contents.doing("take a file that a program wrote")?,
            )),
        }
    }
    Ok(Outcome::new(run, files))
}
