//! One submission on one test.

use std::time::Duration;

use super::files;
use super::judged::Judged;
use super::verdict::{self, Arbiter};
use crate::blob::{Blob, NamedBlobs};
use crate::check::{self, Case, Decision};
use crate::engine::{Job, Outcome, Program, Timing};
use crate::error::{Context, Error, Result};
use crate::problem::{Test, Verdict};
use crate::sandbox::{Ending, Limits, Run};
use crate::suite::ProblemTools;

/// The time under which submissions run while a problem's time limit is derived from them.
pub const PROVISIONAL_TIME: Duration = Duration::from_secs(30);

pub struct CompiledSubmission {
    pub program: Program,
    pub limits: Limits,
    /// What it finds in its working directory.
    pub(super) files: NamedBlobs,
}

pub struct Trial<'a> {
    pub tools: &'a ProblemTools<'a>,
    pub compiled: &'a CompiledSubmission,
    pub limits: &'a Limits,
    pub test: &'a Test,
    /// What is said in an interaction is noted.
    pub is_tapped: bool,
}

/// A finished run, and the decision on it unless its own fault comes first.
struct Attempt {
    outcome: Outcome,
    decision: Option<Result<Decision>>,
}

impl Trial<'_> {
    /// Once, or twice if the program nearly made it.
    pub fn attempt_alone(&self) -> Result<Judged> {
        let judged = self.attempt(Timing::Alone, 0)?;
        let finished_late = judged.verdict == Verdict::Tle
            && judged.run.as_ref().is_some_and(|run| run.stop.is_none());
        if finished_late {
            self.attempt(Timing::Alone, 1)
        } else {
            Ok(judged)
        }
    }

    pub fn attempt(&self, timing: Timing, repetition: u32) -> Result<Judged> {
        let attempt = |is_fresh| {
            // A repetition is there to show what one more run does.
            let judged = self.attempt_once(timing, repetition, is_fresh || repetition > 0)?;
            let was_warm = judged
                .run
                .as_ref()
                .is_some_and(|run| run.conditions.was_warm);
            Ok((judged, was_warm))
        };
        (self.compiled.program)
            .confirming_rejection(attempt, |judged| judged.verdict == Verdict::Ac)
    }

    pub fn attempt_once(&self, timing: Timing, repetition: u32, is_fresh: bool) -> Result<Judged> {
        let mut job = self
            .compiled
            .program
            .job(*self.limits, self.test.arguments.iter());
        job.files_in = [&self.compiled.files[..], &self.test.working_files].concat();
        job.io = self.tools.problem.io.clone();
        (job.timing, job.repetition, job.is_fresh) = (timing, repetition, is_fresh);
        if timing == Timing::Doubled {
            job.limits.time *= 2;
        }
        let Attempt { outcome, decision } = match self.run(&mut job) {
            Ok(attempt) => attempt,
            Err(error) => return verdict::of_error(error),
        };
        let (request, program) = (self.tools.request, &self.compiled.program);
        // A runtime that cannot start here fails like a program does, and that is not the contestant's fault.
        let is_suspect = !outcome.reused && !self.ended_well(&outcome.run);
        let broken_toolchain = is_suspect
            .then(|| request.prove(&program.language).err())
            .flatten();
        let out_of_memory = program.ran_out_of_memory(&outcome.run.stderr);
        let mut run = outcome.run.clone();
        run.stderr = program.with_user_names(&run.stderr);
        let mut judged = verdict::of_run(
            &run,
            self.limits,
            out_of_memory,
            broken_toolchain.map(Err).or(decision),
        )?;
        if judged.verdict == Verdict::Re && self.test.exit != 0 {
            judged.message += &format!(
                "; it should exit in an orderly way with code {}",
                self.test.exit
            );
        }
        // An output that is known to be right stands, as it does on other judges.
        let lacks_proof = match judged.verdict {
            Verdict::Ac => self.test.is_unanswered,
            verdict => verdict == Verdict::Wa && judged.award.is_none(),
        };
        if lacks_proof && program.crashed_in_a_thread(&run.stderr) {
            judged = verdict::of_thread_crash(&run);
        }
        let is_rejected = !matches!(judged.verdict, Verdict::Ac | Verdict::Je);
        if is_rejected && !outcome.reused {
            request.vouch_for_rejection(&job, &outcome)?;
        }
        judged.is_doubtful = is_rejected && (run.was_starved() || job.load_may_explain(&outcome));
        if judged.verdict == Verdict::Ac
            || (is_rejected && !judged.is_doubtful && !run.conditions.was_warm)
        {
            request.keep(&outcome);
        }
        if matches!(judged.verdict, Verdict::Wa | Verdict::Re) {
            judged.finding = program.finding(&run.stderr);
        }
        // How a sanitizer ends a program says nothing about the fault.
        if program.is_debug_build && judged.verdict == Verdict::Re && run.refused.is_none() {
            judged.message = judged.finding.clone().unwrap_or(judged.message);
        }
        if matches!(judged.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle) {
            judged.finding = judged.finding.or_else(|| program.suspicion());
        }
        Ok(Judged {
            run: Some(run),
            made_files: outcome.made_files,
            dialogue: outcome
                .interactor
                .map(|it| it.transcript)
                .unwrap_or_default(),
            ..judged
        })
    }

    fn ended_well(&self, run: &Run) -> bool {
        verdict::ended_well(run, self.limits, self.test.exit, &self.compiled.program)
    }

    fn decide(&self, job: &Job, outcome: &Outcome) -> Result<Decision> {
        let exit = self.test.exit;
        if outcome.run.ending != Ending::Exited(exit.into()) {
            return Ok(Decision::wrong(format!(
                "exited with code 0, and should exit with {exit}"
            )));
        }
        match files::missing_output(&job.io, outcome) {
            Some(message) => Ok(Decision::wrong(message)),
            None => self.check(&outcome.run.stdout),
        }
    }

    fn case(&self) -> Case<'_> {
        let submitted = if self.tools.problem.shows_submission {
            &self.compiled.files[..]
        } else {
            &[]
        };
        Case {
            submitted,
            ..self.test.case()
        }
    }

    pub fn check(&self, output: &Blob) -> Result<Decision> {
        match self.test.is_unanswered {
            true => self.tools.check_unanswered(&self.case(), output),
            false => self
                .tools
                .check_answered(&self.case(), self.test.sample, output),
        }
    }

    fn run(&self, job: &mut Job) -> Result<Attempt> {
        let (tools, case) = (self.tools, self.case());
        if tools.problem.harness.function.is_some() {
            let input = self.test.input.bytes().doing("read the input")?;
            if let Some(fault) = check::fault_in_arguments(&input) {
                return Err(Error::judge(fault));
            }
        }
        let Some(interactor) = tools.interactor()? else {
            (job.stdin, job.expected_output) =
                (self.test.input.clone(), Some(self.test.answer.clone()));
            let outcome = self
                .provisional_outcome(job)
                .map_or_else(|| tools.request.run(job), Ok)?;
            let decision = self
                .ended_well(&outcome.run)
                .then(|| self.decide(job, &outcome));
            return Ok(Attempt { outcome, decision });
        };
        let talk = check::interact(tools.request, interactor, &case, job, self.is_tapped)?;
        let decision = match verdict::arbiter(&talk, self.ended_well(&talk.outcome.run)) {
            Arbiter::ProgramsFault => None,
            Arbiter::Checker if tools.checks_record() => {
                Some(tools.check_record(&case, &talk.record))
            }
            Arbiter::Checker | Arbiter::Interactor => Some(talk.decision),
        };
        Ok(Attempt {
            outcome: talk.outcome,
            decision,
        })
    }

    /// The run that the time limit was derived from, if it also ended within that limit.
    fn provisional_outcome(&self, job: &Job) -> Option<Outcome> {
        let tools = self.tools;
        tools
            .problem
            .time_rule
            .filter(|_| self.limits.time != PROVISIONAL_TIME)?;
        let limits = self.limits.with_time(PROVISIONAL_TIME);
        let outcome = tools.request.recall(&Job {
            limits,
            ..job.clone()
        })?;
        (outcome.run.cpu <= self.limits.time && outcome.run.wall <= self.limits.wall)
            .then_some(outcome)
    }
}
