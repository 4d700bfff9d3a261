//! Runs the problem's own programs.

use std::ffi::OsString;

use super::decision::{Case, Decision};
use super::dialects;
use super::protocol::{self, Dialect, Protocol, Reply};
use crate::blob::{Blob, NamedBlobs};
use crate::engine::{Job, Outcome, Program, Request};
use crate::error::{Context, Error, Result};
use crate::hash::Hash;
use crate::sandbox::{Limits, Run};
use crate::text;

/// A submission has no hidden files, so it cannot put any of its own among a Kattis checker's.
const KATTIS_ARGUMENTS: [&str; 3] = [".judge/input", ".judge/answer", FEEDBACK];
const FEEDBACK: &str = ".judge/feedback/";
const FEEDBACK_FILES: [&str; 5] = [
    "judgemessage.txt",
    "teammessage.txt",
    "score.txt",
    "score_multiplier.txt",
    "nextpass.in",
];
/// This much is read of a checker's standard output and of each feedback file.
const LONGEST_FEEDBACK: u64 = 1 << 20;
/// What runtimes print when their stack is used up.
const STACK_OVERFLOWS: [&str; 3] = ["RecursionError", "StackOverflowError", "Maximum call stack"];

/// A checker, interactor, validator, generator or reference. Any fault of it is the judge's.
pub struct Tool {
    pub program: Program,
    pub source_hash: Hash,
    pub protocol: Protocol,
    pub dialect: Option<Dialect>,
    /// Such as "the checker check.cpp".
    pub role: String,
    pub limits: Limits,
    /// The data files among its sources, which it finds in its working directory.
    pub files: NamedBlobs,
}

impl Tool {
    pub fn job(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Job {
        Job {
            files_in: self.files.clone(),
            has_generous_limits: true,
            usual_exit: self.protocol.success(),
            ..self.program.job(self.limits, arguments)
        }
    }

    /// All that decides what it does with a given input, as a part of a key.
    pub fn identity(&self) -> (Job, u8, Option<Dialect>) {
        (self.job(None::<&str>), self.protocol as u8, self.dialect)
    }

    /// A language that needs an allowance takes some fifty times as long to start as a native one.
    pub fn starts_slowly(&self) -> bool {
        self.program.language.allowance.is_some()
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

    /// What a generator or reference prints in this job of its own, which must exit with `exit`.
    pub fn produce(&self, request: &Request, job: &Job, exit: u8) -> Result<Blob> {
        run_and_read(request, job, |outcome| {
            self.ended_with(&outcome.run, exit)?;
            // An empty answer would accept any program that writes to a file too.
            if let Some(name) = outcome.made_files.first()
                && outcome.run.stdout.size() == 0
                && job.io.output() != Some(name)
            {
                request.events.warn(format!(
                    "{} printed nothing, and its file {name} is not read; --io names a solution's files",
                    self.role
                ));
            }
            Ok(outcome.run.stdout.clone())
        })
    }

    pub fn ended_with(&self, run: &Run, exit: u8) -> Result<()> {
        match self.exit_code(run)? {
            code if code == i32::from(exit) => Ok(()),
            code if exit != 0 => {
                Err(self.fault(&format!("exited with code {code}, not {exit}"), run))
            }
            code => Err(self.fault(&format!("exited with code {code}"), run)),
        }
    }

    /// An input validator's complaint, if it has one. `files` are the test's.
    pub fn validate(
        &self,
        request: &Request,
        input: &Blob,
        arguments: &[String],
        files: &NamedBlobs,
    ) -> Result<Option<String>> {
        let mut job = Job {
            stdin: input.clone(),
            ..self.job(arguments)
        };
        job.files_in.extend_from_slice(files);
        run_and_read(request, &job, |outcome| self.complaint(&outcome.run))
    }

    fn complaint(&self, run: &Run) -> Result<Option<String>> {
        // Validators commonly reject by failing an assertion, so that is no fault. But to run out of
        // stack or memory is one, or it would quietly drop the largest tests.
        if let Some(stop) = run.exceeded(&self.limits) {
            return Err(self.fault(&stop.describe(&self.limits), run));
        }
        let overflowed = STACK_OVERFLOWS
            .iter()
            .any(|sign| memchr::memmem::find(&run.stderr, sign.as_bytes()).is_some());
        if overflowed || run.ending.is_bad_access() || self.program.ran_out_of_memory(&run.stderr) {
            return Err(self.fault(&format!("crashed ({})", run.ending), run));
        }
        if run.exit_code(&self.limits) == Ok(self.protocol.success()) {
            return Ok(None);
        }
        let stdout = run.stdout.slice(0, 1024).unwrap_or_default();
        let said = if run.stderr.is_empty() {
            &stdout
        } else {
            &run.stderr
        };
        Ok(Some(
            match &*text::visible_lines(last_lines(said, 1), 1, 200) {
                "" => format!("{} {}", self.role, run.ending),
                said => format!("{}: {said}", self.role),
            },
        ))
    }

    pub fn check(&self, request: &Request, case: &Case, output: &Blob) -> Result<Decision> {
        let mut job = self.judging_job(case);
        match self.protocol {
            Protocol::Kattis => job.stdin = output.clone(),
            Protocol::Testlib | Protocol::Cms => {
                job.files_in.push(("output".into(), output.clone()))
            }
        }
        run_and_read(request, &job, |outcome| self.decide(outcome, case))
    }

    /// The job of a checker or interactor, but for the output that it judges.
    pub fn judging_job(&self, case: &Case) -> Job {
        let (mut job, input, answer) = match self.protocol {
            _ if self.dialect == Some(Dialect::DmojInteractor) => {
                (self.job(["input", "answer"]), "input", "answer")
            }
            Protocol::Testlib => (self.job(["input", "output", "answer"]), "input", "answer"),
            Protocol::Cms => (self.job(["input", "answer", "output"]), "input", "answer"),
            Protocol::Kattis => (
                self.kattis_job(case),
                KATTIS_ARGUMENTS[0],
                KATTIS_ARGUMENTS[1],
            ),
        };
        let test = [
            (input.into(), case.input.clone()),
            (answer.into(), case.answer.clone()),
        ];
        job.files_in = [case.submitted, &job.files_in, case.files, &test].concat();
        job
    }

    fn kattis_job(&self, case: &Case) -> Job {
        let mut job = self.job(KATTIS_ARGUMENTS);
        // A `run` script may change its directory.
        let count = job.command.argv.len();
        job.absolute_arguments = (count - KATTIS_ARGUMENTS.len()..count).collect();
        job.command
            .argv
            .extend(case.flags.iter().map(OsString::from));
        job.files_out = FEEDBACK_FILES
            .map(|name| format!("{FEEDBACK}{name}").into())
            .into();
        // This also makes the feedback folder.
        job.files_in
            .push((job.files_out[0].clone(), Blob::default()));
        job
    }

    /// What the outcome of a [`judging_job`](Self::judging_job) means.
    pub fn decide(&self, outcome: &Outcome, case: &Case) -> Result<Decision> {
        let run = &outcome.run;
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
            outcome
                .file(&format!("{FEEDBACK}{name}"))?
                .slice(0, LONGEST_FEEDBACK)
                .ok()
        };
        let worth = case.full_points.unwrap_or(1.0);
        let decided = match (self.dialect, self.protocol) {
            (Some(Dialect::Dmoj | Dialect::DmojInteractor), _) => dialects::dmoj(&reply),
            (Some(Dialect::DmojTestlib), _) => dialects::dmoj_testlib(&reply, case.full_points),
            (Some(Dialect::Hydro), Protocol::Kattis) => {
                dialects::hydro_kattis(&reply, feedback, worth)
            }
            (Some(Dialect::Hydro), _) => dialects::hydro_testlib(&reply, worth),
            (None, Protocol::Testlib) => protocol::testlib(&reply, case.full_points),
            (None, Protocol::Kattis) => protocol::kattis(&reply, feedback),
            (None, Protocol::Cms) => protocol::cms(&reply),
        };
        decided.map_err(|cause| self.fault(&cause, run))
    }
}

/// The outcome is kept unless `read` finds a fault in it.
fn run_and_read<T>(
    request: &Request,
    job: &Job,
    read: impl FnOnce(&Outcome) -> Result<T>,
) -> Result<T> {
    let outcome = request.run(job)?;
    read(&outcome).inspect(|_| request.keep(&outcome))
}

pub fn last_lines(bytes: &[u8], count: usize) -> &[u8] {
    let bytes = bytes.trim_ascii_end();
    &bytes[memchr::memrchr_iter(b'\n', bytes)
        .nth(count - 1)
        .map_or(0, |at| at + 1)..]
}
