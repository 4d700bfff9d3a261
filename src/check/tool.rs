//! Runs the problem's own programs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::decision::{Case, Decision};
use super::protocol::{self, Protocol, Reply};
use crate::blob::{Blob, Hash};
use crate::error::{Context, Error, Result};
use crate::program::{Host, Program, files_in};
use crate::sandbox::{Command, Lease, Limits, Run};
use crate::text;

/// Where a Kattis checker's files go. A submission has no hidden files, so it cannot put any of its own there.
const KATTIS_FOLDER: &str = ".judge";
const FEEDBACK: &str = ".judge/feedback/";
/// This much is read of a checker's standard output and of each feedback file.
const LONGEST_FEEDBACK: u64 = 1 << 20;

/// A checker, interactor, validator, generator or reference. Any fault of it is the judge's.
pub struct Tool {
    pub program: Program,
    pub source_hash: Hash,
    pub protocol: Protocol,
    /// Such as "the checker check.cpp".
    pub role: String,
    pub limits: Limits,
    /// The data files among its sources, which it finds in its working directory.
    pub files: Vec<(PathBuf, Blob)>,
}

impl Tool {
    pub fn command(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Command {
        self.program.command(&self.limits, arguments)
    }

    /// A launcher whose working directory holds the program's own files and those of a test.
    pub fn lease<'h>(&self, host: &'h Host, test_files: Option<&Path>) -> Result<Lease<'h>> {
        let mut lease = host.sandbox.lease()?;
        add_files(&mut lease, &self.files, test_files)?;
        Ok(lease)
    }

    /// As [`lease`](Self::lease), with the submission's files beneath the others.
    pub fn checker_lease<'h>(&self, host: &'h Host, case: &Case) -> Result<Lease<'h>> {
        let mut lease = host.sandbox.lease()?;
        add_files(
            &mut lease,
            &[case.submitted, &self.files].concat(),
            case.files,
        )?;
        Ok(lease)
    }

    fn fault(&self, cause: &str, run: &Run) -> Error {
        let said = text::visible_lines(last_lines(&run.stderr, 3), 3, 200);
        Error::judge(format!(
            "{} {cause}{}{said}",
            self.role,
            if said.is_empty() { "" } else { ": " }
        ))
    }

    /// The exit code of a run that ended in an orderly way.
    fn exit_code(&self, run: &Run) -> Result<i32> {
        match run.exit_code(&self.limits) {
            // Runtimes exit with 1 or 2 on an uncaught error, and with 0 if it was in another thread.
            // None of those may pass for a verdict.
            Ok(0..=2) if self.program.crashed(&run.stderr) => Err(self.fault("crashed", run)),
            code => code.map_err(|cause| self.fault(&cause, run)),
        }
    }

    /// What a generator or reference prints.
    pub fn produce(&self, host: &Host, arguments: &[String], input: &Blob) -> Result<Blob> {
        let run = self
            .lease(host, None)?
            .run(&self.command(arguments), input, &self.limits)?;
        self.succeeded(&run).map(|()| run.stdout)
    }

    pub fn succeeded(&self, run: &Run) -> Result<()> {
        match self.exit_code(run)? {
            0 => Ok(()),
            code => Err(self.fault(&format!("exited with code {code}"), run)),
        }
    }

    /// An input validator's complaint, if it has one.
    pub fn validate(
        &self,
        host: &Host,
        input: &Blob,
        arguments: &[String],
        files: Option<&Path>,
    ) -> Result<Option<String>> {
        let run = self
            .lease(host, files)?
            .run(&self.command(arguments), input, &self.limits)?;
        // Validators commonly reject by failing an assertion, so that is no fault. But to run out of
        // stack or memory is one, or it would quietly drop the largest tests.
        if let Some(stop) = run.exceeded(&self.limits) {
            return Err(self.fault(&stop.describe(&self.limits), &run));
        }
        let overflows = ["RecursionError", "StackOverflowError", "Maximum call stack"];
        let overflowed = overflows
            .iter()
            .any(|sign| memchr::memmem::find(&run.stderr, sign.as_bytes()).is_some());
        if overflowed || run.ending.is_bad_access() || self.program.ran_out_of_memory(&run.stderr) {
            return Err(self.fault(&format!("crashed ({})", run.ending), &run));
        }
        let said = if run.stderr.is_empty() {
            run.stdout.slice(0, 1024).unwrap_or_default()
        } else {
            run.stderr.clone()
        };
        let said = text::visible_lines(last_lines(&said, 1), 1, 200);
        Ok(self.objects(&run).then(|| {
            if said.is_empty() {
                format!("{} {}", self.role, run.ending)
            } else {
                format!("{}: {said}", self.role)
            }
        }))
    }

    pub fn check(&self, host: &Host, case: &Case, output: &Blob) -> Result<Decision> {
        let mut lease = self.checker_lease(host, case)?;
        let command = self.prepare(&mut lease, case)?;
        let mut stdin = output;
        let nothing = Blob::default();
        if self.protocol != Protocol::Kattis {
            lease.add_file("output", output)?;
            stdin = &nothing;
        }
        let run = lease.run(&command, stdin, &self.limits)?;
        self.decide(&run, lease.scratch(), case.full_points)
    }

    /// Lays out the files of a checker or interactor, and returns its command.
    pub fn prepare(&self, lease: &mut Lease, case: &Case) -> Result<Command> {
        let folder = Path::new(if self.protocol == Protocol::Kattis {
            KATTIS_FOLDER
        } else {
            ""
        });
        let [input, answer] = ["input", "answer"].map(|name| folder.join(name));
        lease.add_file(&input, case.input)?;
        lease.add_file(&answer, case.answer)?;
        Ok(match self.protocol {
            Protocol::Testlib => self.command(["input", "output", "answer"]),
            Protocol::Cms => self.command(["input", "answer", "output"]),
            Protocol::Kattis => {
                lease.add_file(format!("{FEEDBACK}judgemessage.txt"), &Blob::default())?;
                // Absolute, because a `run` script may change its directory.
                let paths = [input, answer, FEEDBACK.into()]
                    .map(|name| OsString::from(lease.scratch().join(name)));
                self.command(
                    paths
                        .into_iter()
                        .chain(case.flags.iter().map(OsString::from)),
                )
            }
        })
    }

    /// Whether the finished program did anything but accept.
    pub fn objects(&self, run: &Run) -> bool {
        run.exit_code(&self.limits) != Ok(self.protocol.success())
    }

    pub fn decide(&self, run: &Run, scratch: &Path, full_points: Option<f64>) -> Result<Decision> {
        let stdout = run
            .stdout
            .slice(0, LONGEST_FEEDBACK)
            .doing("read the checker's output")?;
        let reply = Reply {
            code: self.exit_code(run)?,
            stdout: &stdout,
            stderr: &run.stderr,
        };
        let feedback = |name: &str| {
            Blob::open(&scratch.join(FEEDBACK).join(name))
                .and_then(|it| it.slice(0, LONGEST_FEEDBACK))
                .ok()
        };
        let decided = match self.protocol {
            Protocol::Testlib => protocol::testlib(&reply, full_points),
            Protocol::Kattis => protocol::kattis(&reply, feedback),
            Protocol::Cms => protocol::cms(&reply),
        };
        decided.map_err(|cause| self.fault(&cause, run))
    }
}

/// Puts a program's own files in its working directory, and over them those of a test's folder.
pub fn add_files(
    lease: &mut Lease,
    own: &[(PathBuf, Blob)],
    test_files: Option<&Path>,
) -> Result<()> {
    for (name, contents) in own {
        lease.add_file(name, contents)?;
    }
    let Some(folder) = test_files else {
        return Ok(());
    };
    for name in files_in(folder).reading(folder)? {
        lease.add_file(&name, &Blob::open(&folder.join(&name)).reading(folder)?)?;
    }
    Ok(())
}

pub fn last_lines(bytes: &[u8], count: usize) -> &[u8] {
    let bytes = bytes.trim_ascii_end();
    &bytes[memchr::memrchr_iter(b'\n', bytes)
        .nth(count - 1)
        .map_or(0, |at| at + 1)..]
}
