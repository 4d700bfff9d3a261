//! From a submission to a program, and from that to the job that runs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Bytes;
use super::dialect::{Dialect, Kind};
use super::installed::Installed;
use super::status::Status;
use super::submission::Submission;
use super::verdict::Verdict;
use super::words;
use crate::blob::Blob;
use crate::engine::{Files, Job, Language, Program, Request, Source, executable};
use crate::error::{Context, Error, Result};
use crate::sandbox;
use crate::units::ByteSize;

/// A binary is checked in memory, so a larger one is left to the kernel.
const LARGEST_CHECKED: ByteSize = ByteSize::mib(32);

pub struct Build {
    /// Or the verdict of every submission that this build serves, but for the compiler's output.
    pub program: Result<Program, (Status, String)>,
    pub compile_output: Bytes,
}

impl Build {
    pub fn of(request: &Request, submission: &Submission, installed: &Installed) -> Result<Self> {
        let dialect = submission.dialect()?;
        let main = PathBuf::from(&dialect.source_file);
        let files = match dialect.kind {
            Kind::Interpreted => Files::from([(main.clone(), Vec::new())]),
            _ => files_of(submission, dialect)?,
        };
        let flags = split(submission.options(), &files)?;
        let is_steered = dialect.calls_toolchains || !flags.is_empty() || files.len() > 1;
        let language = Arc::new(language(request, dialect, is_steered, installed)?);
        let source = Source {
            flags,
            entry: "Main".into(),
            ..Source::new(&language, files, main)
        };
        Ok(match request.build(&source)? {
            Ok(program) => Self {
                compile_output: Bytes(program.warnings()),
                program: match unloadable(&program, dialect)? {
                    Some(fault) => {
                        Err((Status::ExecFormatError, format!("The program is {fault}")))
                    }
                    None => Ok(program),
                },
            },
            Err(message) => Self {
                program: Err((Status::CompilationError, String::new())),
                compile_output: Bytes((message + "\n").into()),
            },
        })
    }

    /// Completes a verdict with what the compiler said.
    pub fn annotate(&self, verdict: Verdict) -> Verdict {
        Verdict {
            compile_output: self.compile_output.clone(),
            ..verdict
        }
    }
}

fn language(
    request: &Request,
    dialect: &Dialect,
    is_steered: bool,
    installed: &Installed,
) -> Result<Language> {
    let languages = &request.engine.languages;
    if !is_steered {
        return dialect.language(languages);
    }
    let mut toolchains = Vec::new();
    if dialect.calls_toolchains {
        toolchains.extend(installed.all(request)?.iter().map(|it| it.like.clone()));
    }
    dialect.steered_language(languages, toolchains)
}

/// What the submitter handed in or had built instead of a program that this machine can start.
fn unloadable(program: &Program, dialect: &Dialect) -> Result<Option<String>> {
    let language = &program.language;
    let name = match (dialect.kind, language.run[0].strip_prefix("{dir}/")) {
        (Kind::Executable, _) => &dialect.source_file,
        (_, Some(output)) if language.is_steered => output,
        _ => return Ok(None),
    };
    let binary = Blob::open(&program.folder().join(name)).doing("read the built program")?;
    if binary.size() > LARGEST_CHECKED.0 {
        return Ok(None);
    }
    let binary = binary.bytes().doing("read the built program")?;
    if !executable::is_binary(&binary) {
        return Ok((dialect.kind != Kind::Executable).then(|| "not an executable file".into()));
    }
    let is_in_reach = |loader: &Path| {
        let real = loader.canonicalize().unwrap_or_default();
        sandbox::libraries()
            .iter()
            .any(|folder| real.starts_with(folder))
    };
    Ok(match executable::loader(&binary) {
        Ok(Some(loader)) if dialect.kind == Kind::Executable && !is_in_reach(loader) => {
            Some("linked to a dynamic loader that this machine does not have".into())
        }
        loader => loader.err(),
    })
}

/// The run under the limits that decide its status.
pub fn job(program: &Program, submission: &Submission) -> Result<Job> {
    let dialect = submission.dialect()?;
    let files = match dialect.kind {
        Kind::Project => Files::new(),
        _ => files_of(submission, dialect)?,
    };
    let line = submission
        .command_line_arguments
        .as_deref()
        .unwrap_or_default();
    let mut job = program.job(submission.settings.limits(), split(line, &files)?);
    job.stdin = submission.stdin.as_deref().unwrap_or_default().into();
    job.is_repeatable = false;
    job.files_in = files
        .into_iter()
        .map(|(name, bytes)| (name, bytes.into()))
        .collect();
    if dialect.kind == Kind::Project {
        lay_out_project(program, &mut job).doing("read the built program")?;
    }
    Ok(job)
}

/// Data is copied, so that the run can change it. What can be executed is linked: Linux refuses to start a
/// file that has just been written while any process that the server is starting still holds it open.
fn lay_out_project(program: &Program, job: &mut Job) -> std::io::Result<()> {
    for name in program.files()? {
        let path = program.folder().join(&name);
        let contents = Blob::open(&path)?;
        let head = contents.slice(0, 4)?;
        if head.starts_with(b"#!") || head == b"\x7fELF" {
            job.links.push((name, path));
        } else {
            job.files_in.push((name, contents));
        }
    }
    Ok(())
}

fn files_of(submission: &Submission, dialect: &Dialect) -> Result<Files> {
    submission.files(dialect).map_err(Error::judge)
}

fn split(line: &str, files: &Files) -> Result<Vec<String>> {
    words::split(line, files).ok_or_else(|| Error::judge("a quote is not closed"))
}
