//! Carries a job out in the sandbox.

use std::borrow::Cow;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::value::{InteractorOutcome, Job, Outcome};
use super::warmth;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::sandbox::{self, Command, Lease, Party, Run, Stop};

/// A warm run that does not count is made again by a fresh process.
pub fn launch<'a>(new_lease: impl Fn() -> Result<Lease<'a>>, job: &Job) -> Result<Outcome> {
    let first = launch_once(&new_lease, job, job.takes_warm_turn())?;
    let is_clear = job.is_clear(&first);
    if !is_clear || first.run.cpu > warmth::SLOW {
        job.warmths().for_each(|it| it.pause());
    }
    if is_clear || !first.was_warm() {
        return Ok(first);
    }
    let fresh = launch_once(&new_lease, job, false)?;
    if first.run.stop.is_none() && first.run.ending != fresh.run.ending {
        job.warmths().for_each(|it| it.give_up());
    }
    Ok(fresh)
}

fn launch_once<'a>(
    new_lease: impl Fn() -> Result<Lease<'a>>,
    job: &Job,
    is_warm: bool,
) -> Result<Outcome> {
    let lease_for = |side: &Job| -> Result<Lease> {
        let mut lease = new_lease()?;
        if let Some(warmth) = side.warmth.as_ref().filter(|_| is_warm) {
            let (command, limits) = warmth.standby(&side.command, &side.limits);
            lease.stand_by(&command, &limits, job.interactor.is_some())?;
        }
        Ok(lease)
    };
    let mut lease = lease_for(job)?;
    let Some(interactor) = &job.interactor else {
        let run = run_on(&mut lease, job)?;
        return collect(&mut lease, job, run);
    };
    let mut interactor_lease = lease_for(&interactor.job)?;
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
        interactor.is_tapped,
        |run| run.exit_code(interactor_limits) != Ok(interactor.accepting_code),
    )?;
    let ended = InteractorOutcome {
        outcome: collect(&mut interactor_lease, &interactor.job, dialogue.host)?,
        decided_first: dialogue.host_decided,
        transcript: dialogue.transcript,
    };
    Ok(Outcome {
        interactor: Some(Box::new(ended)),
        ..collect(&mut lease, job, dialogue.guest)?
    })
}

/// Runs a job that has no interactor, and leaves its working directory as the run left it.
pub fn run_on(lease: &mut Lease, job: &Job) -> Result<Run> {
    let command = lay_out(lease, job)?;
    let nothing = Blob::default();
    let stdin = if job.io.feeds_stdin() {
        &job.stdin
    } else {
        &nothing
    };
    lease.run(&command, stdin, &job.limits)
}

/// Fills the working directory, and returns the command with its paths in place.
fn lay_out<'a>(lease: &mut Lease, job: &'a Job) -> Result<Cow<'a, Command>> {
    for (name, contents) in &job.files_in {
        // An output file that was handed in with the program must not pass for this run's.
        if job.io.output().map(Path::new) != Some(name) {
            lease.add_file(name, contents)?;
        }
    }
    if let Some(name) = job.io.input() {
        lease.add_file(name, &job.stdin)?;
    }
    for (name, target) in &job.links {
        let link = lease.scratch().join(name);
        let is_taken = link.ancestors().any(Path::is_file) || link.exists();
        if !is_taken
            && job.io.output().map(Path::new) != Some(name)
            && !job.files_out.contains(name)
        {
            let made = link.parent().map_or(Ok(()), fs::create_dir_all);
            made.and_then(|()| std::os::unix::fs::symlink(target, &link))
                .doing("put a link in the scratch folder")?;
        }
    }
    let mut command = Cow::Borrowed(&job.command);
    for &position in &job.absolute_arguments {
        command.to_mut().argv[position] = lease.scratch().join(&job.command.argv[position]).into();
    }
    Ok(command)
}

fn collect(lease: &mut Lease, job: &Job, mut run: Run) -> Result<Outcome> {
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
    let mut made_files = Vec::new();
    if let Some(name) = job.io.output()
        && let Some(output) =
            output_file(&lease.scratch().join(name)).doing("take the program's output file")?
    {
        // The sandbox counts the folder's growth, which a program can lower by removing its input.
        if output.size() > job.limits.output.0 && run.exceeded(&job.limits).is_none() {
            run.stop = Some(Stop::Scratch);
        }
        run.stdout = output;
        made_files.push(name.to_owned());
    }
    if lease.has_left_files() {
        made_files.extend(other_files(lease.scratch(), job));
    }
    Ok(Outcome {
        made_files,
        ..Outcome::new(run, files)
    })
}

/// Only a regular file counts. Without isolation a link could lead to the answer, and a pipe would never end.
fn output_file(path: &Path) -> io::Result<Option<Blob>> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => {
            // C's `open` without a mode can make a file that even its owner may not read.
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
            Blob::open(path)?.spilled().map(Some)
        }
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => Ok(None),
    }
}

/// The first few files in the working directory that the job does not mention.
fn other_files(folder: &Path, job: &Job) -> Vec<String> {
    const MOST: usize = 8;
    let is_mentioned = |name: &str| {
        [job.io.input(), job.io.output()].contains(&Some(name))
            || job
                .files_in
                .iter()
                .any(|(given, _)| given.as_os_str() == name)
    };
    let mut names: Vec<String> = (folder.read_dir().into_iter().flatten().flatten())
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !is_mentioned(name))
        .collect();
    names.sort();
    names.truncate(MOST);
    names
}
