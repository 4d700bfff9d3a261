//! Builds and runs one stored submission.

use super::build::{self, Build};
use super::installed::Installed;
use super::status::Status;
use super::submission::Submission;
use super::verdict::Verdict;
use crate::engine::{Job, Program, Recent, Request, Timing};
use crate::error::{Context, Result};

#[derive(Default)]
pub struct Runner {
    /// Clients send one source again with each test.
    builds: Recent<Build>,
    installed: Installed,
}

impl Runner {
    /// From the bytes of a stored submission to those of its verdict. An error is never the program's doing.
    pub fn run(&self, request: &Request, body: &[u8]) -> Result<Vec<u8>> {
        let submission = Submission::open(body)?;
        let key = submission.build_key()?;
        let make = || Build::of(request, &submission, &self.installed);
        let build = self.builds.get(request, key, make)?;
        let verdict = match &build.program {
            Ok(program) => judge(request, program, &submission),
            Err((status, message)) => Ok(Verdict::new(*status, message)),
        };
        // The build may be what is broken, for instance because the cache was emptied.
        if verdict.as_ref().is_err_and(|error| !error.is_interrupt()) {
            self.builds.forget(key);
        }
        serde_json::to_vec(&build.annotate(verdict?)).doing("store the verdict")
    }
}

/// The last run's verdict, with the mean time and memory of all. The first that fails is the last.
fn judge(request: &Request, program: &Program, submission: &Submission) -> Result<Verdict> {
    let trial = Trial {
        request,
        program,
        submission,
        job: build::job(program, submission)?,
    };
    let (mut runs, mut time, mut memory) = (0, 0.0, 0);
    loop {
        let verdict = trial.sure_verdict()?;
        runs += 1;
        time += verdict.time.unwrap_or_default();
        memory += verdict.memory.unwrap_or_default();
        if verdict.status != Status::Accepted || runs >= submission.settings.number_of_runs {
            return Ok(Verdict {
                time: Some(time / f64::from(runs)),
                memory: Some(memory / u64::from(runs)),
                ..verdict
            });
        }
    }
}

struct Trial<'a> {
    request: &'a Request,
    program: &'a Program,
    submission: &'a Submission,
    job: Job,
}

struct Attempt {
    verdict: Verdict,
    /// It is a rejection that a busy machine may explain.
    is_doubtful: bool,
}

impl Trial<'_> {
    fn sure_verdict(&self) -> Result<Verdict> {
        let attempt = self.program.confirming_rejection(
            |is_fresh| self.attempt(Timing::Shared, is_fresh),
            |attempt| attempt.verdict.status == Status::Accepted,
        )?;
        match attempt.is_doubtful {
            true => Ok(self.attempt(Timing::Alone, true)?.0.verdict),
            false => Ok(attempt.verdict),
        }
    }

    /// Also returns whether the run was warm.
    fn attempt(&self, timing: Timing, is_fresh: bool) -> Result<(Attempt, bool)> {
        let mut extended = Job {
            timing,
            is_fresh,
            ..self.job.clone()
        };
        extended.limits.time += self.submission.settings.extra_time();
        let outcome = self.request.run(&extended)?;
        let expected = self.submission.expected_output.as_deref();
        let verdict = Verdict::of_run(&outcome.run, &self.job.limits, expected)?;
        let is_rejected = verdict.status != Status::Accepted;
        if is_rejected {
            // A runtime that cannot start here fails like a program does.
            if verdict.status != Status::WrongAnswer {
                self.request.prove(&self.program.language)?;
            }
            self.request.vouch_for_rejection(&extended, &outcome)?;
        }
        let is_doubtful =
            is_rejected && (self.job.load_may_explain(&outcome) || outcome.run.was_starved());
        Ok((
            Attempt {
                verdict,
                is_doubtful,
            },
            outcome.was_warm(),
        ))
    }
}
