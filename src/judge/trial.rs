//! One submission on one test. Every command judges through here.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::files;
use super::judged::Judged;
use super::retry::RetryPolicy;
use super::verdict::{self, Arbiter};
use crate::blob::{Blob, NamedBlobs};
use crate::check::{self, Case, Decision};
use crate::engine::{Batcher, Job, Outcome, Program, Source, Timing, safety_limits};
use crate::error::{Context, Error, Result};
use crate::hash::Hasher;
use crate::problem::{Test, Verdict};
use crate::sandbox::{Ending, Limits, Run, Stop};
use crate::suite::{ProblemTools, Suite};

/// The time under which submissions run while a problem's time limit is derived from them.
pub const PROVISIONAL_TIME: Duration = Duration::from_secs(30);

pub struct Judge<'a> {
    pub tools: &'a ProblemTools<'a>,
    /// The problem's limits, before any allowance.
    pub limits: Limits,
    /// The hash of the checker, the interactor and whatever else beside the tests decides a verdict.
    rules: Hasher,
    /// Held while a timeout is run again, so that the next one can first ask whether it still matters.
    retrying: Mutex<()>,
}

pub struct CompiledSubmission {
    pub program: Program,
    pub limits: Limits,
    /// What it finds in its working directory.
    files: NamedBlobs,
}

impl<'a> Judge<'a> {
    /// Builds the checker and interactor, so that their faults show before any submission's.
    pub fn new(tools: &'a ProblemTools<'a>, limits: Limits) -> Result<Self> {
        tools.request.isolation()?;
        let (interactor, checker) = (tools.interactor()?, tools.checker()?);
        if interactor.is_some() && tools.problem.checker_stated && !tools.checks_record() {
            tools
                .request
                .events
                .warn("the checker is not used, since a Kattis interactor's word is final");
        }
        if let (Some(name), []) = (&tools.problem.unnamed_checker, checker.programs()) {
            tools.request.events.warn(format!(
                "the tests come with {name}, which is used only if --checker names it"
            ));
        }
        let mut rules = Hasher::default();
        rules.add(checker.kind());
        for program in interactor.into_iter().chain(checker.programs()) {
            rules
                .add(program.source_hash.as_bytes())
                .add([program.protocol as u8]);
            program
                .dialect
                .inspect(|it| _ = rules.add(format!("{it:?}")));
        }
        let Limits {
            output,
            processes,
            shared_output,
            ..
        } = limits;
        rules.add(format!(
            "{:?}",
            (
                output,
                processes,
                shared_output,
                tools.checks_record(),
                tools.encoding()
            )
        ));
        if tools.problem.io.has_files() {
            rules.add(tools.problem.io.to_string());
        }
        tools.linker()?.add_to_hash(&mut rules);
        Ok(Self {
            tools,
            limits,
            rules,
            retrying: Mutex::default(),
        })
    }

    /// Equal for two gradings that have the same tests and judge them in the same way.
    pub fn suite_hash(&self, suite: &Suite) -> String {
        self.rules
            .clone()
            .add(suite.hash.as_bytes())
            .finish()
            .to_string()
    }

    pub fn limits_for(&self, source: &Source) -> Limits {
        let allowance = source
            .language
            .allowance
            .filter(|_| self.tools.problem.allowances);
        let limits = allowance.map_or(self.limits, |allowance| allowance.apply(self.limits));
        if source.debug {
            safety_limits(limits)
        } else {
            limits
        }
    }

    /// The submission ready to run, or the compiler's message.
    pub fn build(&self, source: &Source) -> Result<Result<CompiledSubmission, String>> {
        let linked = self.tools.linker()?.link(source)?;
        if linked.leaves_solution_unchecked()
            && let Err(message) = self.tools.request.build(source)?
        {
            return Ok(Err(message));
        }
        let source = &linked.source;
        let built = self.tools.request.build(source)?;
        if let Err(message) = &built
            && let Some(driver) = linked.broken_driver(message)
        {
            return Err(Error::judge(format!(
                "the driver {driver} does not compile:\n{message}"
            )));
        }
        let files = if self.tools.problem.shows_submission {
            source.submitted_files()
        } else {
            source.working_files()
        };
        Ok(built.map(|program| CompiledSubmission {
            program,
            limits: self.limits_for(source),
            files,
        }))
    }

    /// Judges a test, and makes sure of a timeout if `retry` says that it matters. A failure of the
    /// problem's is JE, and one from outside is an error.
    pub fn test(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        retry: &impl RetryPolicy,
    ) -> Result<Judged> {
        let trial = Trial {
            judge: self,
            compiled,
            limits,
            test,
        };
        let first = if retry.expects_timeout() && retry.timeout_matters() {
            let doubled = trial.attempt(Timing::Doubled, 0)?;
            match &doubled.run {
                Some(run) if run.stop == Some(Stop::Cpu) && doubled.verdict == Verdict::Tle => {
                    retry.timeout_confirmed();
                    return Ok(doubled);
                }
                // It met another limit, which it would not have lived to meet in its own time.
                Some(run) if run.cpu > limits.time && doubled.verdict != Verdict::Tle => {
                    trial.attempt(Timing::Shared, 0)?
                }
                _ => doubled,
            }
        } else {
            trial.attempt(Timing::Shared, 0)?
        };
        if !first.load_may_explain() || !retry.timeout_matters() {
            return Ok(first);
        }
        let _turn = self.retrying.lock().unwrap_or_else(PoisonError::into_inner);
        if !retry.timeout_matters() {
            return Ok(first);
        }
        let alone = trial.attempt_alone()?;
        if alone.verdict != first.verdict {
            return Ok(alone);
        }
        retry.timeout_confirmed();
        // The run with twice the time shows better how slow the program is.
        Ok(
            if retry.expects_timeout() && first.verdict == Verdict::Tle {
                first
            } else {
                alone
            },
        )
    }

    pub fn batcher(&self, compiled: &'a CompiledSubmission) -> Option<Batcher<'a>> {
        self.tools
            .batcher(&compiled.program, compiled.limits, &compiled.files)
    }

    /// Returns whether an output from a batch is right. That spares a search the run, and is no verdict.
    pub fn accepts(&self, compiled: &CompiledSubmission, test: &Test, output: &Blob) -> bool {
        let trial = Trial {
            judge: self,
            compiled,
            limits: &compiled.limits,
            test,
        };
        trial
            .check(output)
            .is_ok_and(|decision| decision.is_accepted())
    }

    /// Judges a test by one run of a fresh process, to see how the program behaves. Repetitions count from 1.
    pub fn repeat(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        repetition: u32,
    ) -> Result<Judged> {
        Trial {
            judge: self,
            compiled,
            limits,
            test,
        }
        .attempt(Timing::Shared, repetition)
    }
}

struct Trial<'a> {
    judge: &'a Judge<'a>,
    compiled: &'a CompiledSubmission,
    limits: &'a Limits,
    test: &'a Test,
}

/// A finished run, and the decision on it unless its own fault comes first.
struct Attempt {
    outcome: Outcome,
    decision: Option<Result<Decision>>,
}

impl Trial<'_> {
    /// Once, or twice if the program nearly made it.
    fn attempt_alone(&self) -> Result<Judged> {
        let judged = self.attempt(Timing::Alone, 0)?;
        let finished_late = judged.verdict == Verdict::Tle
            && judged.run.as_ref().is_some_and(|run| run.stop.is_none());
        if finished_late {
            self.attempt(Timing::Alone, 1)
        } else {
            Ok(judged)
        }
    }

    fn attempt(&self, timing: Timing, repetition: u32) -> Result<Judged> {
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

    fn attempt_once(&self, timing: Timing, repetition: u32, is_fresh: bool) -> Result<Judged> {
        let mut job = self
            .compiled
            .program
            .job(*self.limits, self.test.arguments.iter());
        job.files_in = [&self.compiled.files[..], &self.test.working_files].concat();
        job.io = self.judge.tools.problem.io.clone();
        (job.timing, job.repetition, job.is_fresh) = (timing, repetition, is_fresh);
        if timing == Timing::Doubled {
            job.limits.time *= 2;
        }
        let Attempt { outcome, decision } = match self.run(&mut job) {
            Ok(attempt) => attempt,
            Err(error) => return verdict::of_error(error),
        };
        let (request, program) = (self.judge.tools.request, &self.compiled.program);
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
        if judged.verdict == Verdict::Ac
            || (is_rejected && !run.was_starved() && !run.conditions.was_warm)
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
        let submitted = if self.judge.tools.problem.shows_submission {
            &self.compiled.files[..]
        } else {
            &[]
        };
        Case {
            submitted,
            ..self.test.case()
        }
    }

    fn check(&self, output: &Blob) -> Result<Decision> {
        match self.test.is_unanswered {
            true => self.judge.tools.check_unanswered(&self.case(), output),
            false => self
                .judge
                .tools
                .check_answered(&self.case(), self.test.sample, output),
        }
    }

    fn run(&self, job: &mut Job) -> Result<Attempt> {
        let (tools, case) = (self.judge.tools, self.case());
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
        let talk = check::interact(tools.request, interactor, &case, job)?;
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
        let tools = self.judge.tools;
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
