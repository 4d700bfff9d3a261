//! One submission on one test. Every command judges through here.

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use super::record::TestResult;
use super::verdict;
use crate::blob::{Blob, Hasher};
use crate::check::{self, Case, Checker, Decision, Ruling, Score, last_lines};
use crate::error::Result;
use crate::problem::{Test, Verdict};
use crate::program::{Program, Source};
use crate::sandbox::{Ending, Limits, Run};
use crate::suite::{ProblemTools, Suite};
use crate::text;

pub struct Judge<'a> {
    pub tools: &'a ProblemTools<'a>,
    /// The problem's, before any allowance.
    pub limits: Limits,
    /// Of how outputs are judged.
    rules: Hasher,
    /// Shared by all work, and held alone by a run whose time is in doubt.
    cores: RwLock<()>,
}

pub struct CompiledSubmission {
    pub program: Program,
    pub limits: Limits,
    /// What it finds in its working directory.
    files: Vec<(PathBuf, Blob)>,
}

#[derive(Debug, Clone)]
pub struct Judged {
    pub verdict: Verdict,
    pub message: String,
    pub diff: String,
    pub award: Option<Score>,
    /// All that the checker wrote for the judges.
    pub judge_message: String,
    /// None if the judge failed before the program ran.
    pub run: Option<Run>,
}

impl<'a> Judge<'a> {
    /// Builds the checker and interactor, so that their faults show before any submission's.
    pub fn new(tools: &'a ProblemTools<'a>, limits: Limits) -> Result<Self> {
        tools.host.sandbox.isolation()?;
        let mut rules = Hasher::default();
        let mut programs: Vec<_> = tools.interactor()?.into_iter().collect();
        match tools.checker()? {
            Checker::Compare(comparison) => _ = rules.add(format!("{comparison:?}")),
            Checker::IcpcDefault => _ = rules.add("icpc"),
            Checker::Builtin(_) => _ = rules.add("builtin"),
            Checker::Programs(checkers) => programs.extend(checkers),
        }
        for tool in programs {
            rules
                .add(tool.source_hash.as_bytes())
                .add([tool.protocol as u8]);
        }
        let problem = tools.problem;
        if problem.interactor.is_some() && problem.checker_stated && !tools.checks_record() {
            tools
                .host
                .events
                .warn("the checker is not used, since a Kattis interactor's word is final");
        }
        rules
            .add(limits.output.0.to_le_bytes())
            .add(limits.processes.to_le_bytes());
        Ok(Self {
            tools,
            limits,
            rules,
            cores: RwLock::new(()),
        })
    }

    /// Equal for two gradings that have the same tests and judge them in the same way.
    pub fn suite_hash(&self, suite: &Suite) -> String {
        self.rules.clone().add(&suite.hash).finish().to_string()
    }

    /// Does work that may disturb a timing, but never while a run is being timed alone.
    pub fn alongside<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub fn limits_for(&self, source: &Source) -> Limits {
        let allowance = source
            .language
            .allowance
            .filter(|_| self.tools.problem.allowances);
        allowance.map_or(self.limits, |allowance| allowance.apply(self.limits))
    }

    /// The contestant, or the compiler's message.
    pub fn build(&self, source: &Source) -> Result<Result<CompiledSubmission, String>> {
        let built = self.alongside(|| self.tools.host.build(source))?;
        let shown = self.tools.problem.shows_submission;
        let files = if shown {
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

    /// Judges a test. A busy machine makes a program slower and never faster, so a timeout is run again
    /// alone if `doubt` says that it matters: once, or twice if the program nearly made it.
    /// Only an interrupt is an error; other failures are JE.
    pub fn test(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        retry: &impl RetryPolicy,
    ) -> Result<Judged> {
        let mut judged = self.alongside(|| self.attempt(compiled, limits, test))?;
        if judged.verdict != Verdict::Tle || !retry.matters() {
            return Ok(judged);
        }
        let _alone = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        if retry.matters() {
            judged = self.attempt(compiled, limits, test)?;
            if judged.verdict == Verdict::Tle
                && judged.run.as_ref().is_some_and(|run| run.stop.is_none())
            {
                judged = self.attempt(compiled, limits, test)?;
            }
            if judged.verdict == Verdict::Tle {
                retry.confirmed();
            }
        }
        Ok(judged)
    }

    fn attempt(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
    ) -> Result<Judged> {
        let (run, decision) = match self.run(compiled, limits, test) {
            Ok((run, decision)) => (Some(run), decision),
            Err(error) => (None, Some(Err(error))),
        };
        let program = &compiled.program;
        let out_of_memory = run
            .as_ref()
            .is_some_and(|run| program.ran_out_of_memory(&run.stderr));
        let fault = run
            .as_ref()
            .and_then(|run| verdict::fault(run, limits, out_of_memory));
        // A runtime that cannot start here fails like a program does, and that is not the contestant's fault.
        let broken = fault
            .as_ref()
            .and_then(|_| self.tools.host.prove(&program.language).err());
        let mut judged = match broken.map(Err).or(decision) {
            Some(Err(error)) if error.is_interrupt() => return Err(error),
            Some(Err(error)) => Judged::new((Verdict::Je, error.message.replace('\n', " "))),
            // A thread can die of it and leave the exit code 0.
            Some(Ok(decision)) if out_of_memory && !decision.is_accepted() => {
                Judged::new(verdict::ran_out(limits))
            }
            Some(Ok(decision)) => decision.into(),
            None => Judged::new(fault.expect("only a fault leaves no decision")),
        };
        if let Some(refusal) = run
            .as_ref()
            .and_then(|run| run.refused)
            .filter(|_| judged.verdict != Verdict::Ac)
        {
            judged.message += &format!("; the sandbox did not let it {refusal}");
        }
        Ok(Judged { run, ..judged })
    }

    /// The run, and the jury's decision unless the run's own fault comes first.
    fn run(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
    ) -> Result<(Run, Option<Result<Decision>>)> {
        let tools = self.tools;
        let command = compiled.program.command(limits, test.arguments.iter());
        let mut lease = tools.host.sandbox.lease()?;
        check::add_files(&mut lease, &compiled.files, test.files.as_deref())?;
        let submitted = if tools.problem.shows_submission {
            &compiled.files[..]
        } else {
            &[]
        };
        let case = Case {
            submitted,
            ..test.case()
        };
        let ended_well = |run: &Run| verdict::fault(run, limits, false).is_none();
        let Some(interactor) = tools.interactor()? else {
            let run = lease.run(&command, &test.input, limits)?;
            drop(lease);
            let decision = ended_well(&run).then(|| tools.check(&case, &run.stdout));
            return Ok((run, decision));
        };
        let talk = check::interact(tools.host, interactor, &case, &mut lease, &command, limits)?;
        drop(lease);
        let decision = match &talk.decision {
            Ok(decision) if !decision.is_accepted() && talk.decided_first => Some(talk.decision),
            Ok(_) if !ended_well(&talk.run) => None,
            // It tripped over the end of its input, after the program had already failed by itself.
            Err(_) if !talk.decided_first && !talk.interactor_stopped && !ended_well(&talk.run) => {
                None
            }
            Ok(decision) if decision.is_accepted() && tools.checks_record() => {
                Some(tools.check_record(&case, &talk.record))
            }
            _ => Some(talk.decision),
        };
        Ok((talk.run, decision))
    }
}

/// Whether a timeout is worth running again.
pub trait RetryPolicy {
    fn matters(&self) -> bool;
    /// It timed out alone as well.
    fn confirmed(&self) {}
}

impl RetryPolicy for bool {
    fn matters(&self) -> bool {
        *self
    }
}

impl From<Decision> for Judged {
    fn from(
        Decision {
            ruling,
            award,
            judge_message,
        }: Decision,
    ) -> Self {
        let (verdict, message, diff) = match ruling {
            Ruling::Accepted => (Verdict::Ac, String::new(), String::new()),
            Ruling::Wrong { message, diff } => (Verdict::Wa, message, diff),
        };
        Self {
            verdict,
            message,
            diff,
            award,
            judge_message,
            run: None,
        }
    }
}

impl Judged {
    fn new((verdict, message): (Verdict, String)) -> Self {
        Self {
            verdict,
            message,
            diff: String::new(),
            award: None,
            judge_message: String::new(),
            run: None,
        }
    }

    pub fn record(self, test: &Test) -> TestResult {
        let Self {
            verdict,
            message,
            diff,
            award,
            run,
            ..
        } = self;
        let mut result = TestResult {
            verdict: Some(verdict),
            message,
            diff,
            award,
            ..TestResult::of(test)
        };
        if verdict != Verdict::Ac {
            result.input = excerpt(&test.input, 6, 100);
        }
        let Some(run) = run else { return result };
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        (result.cpu_ms, result.wall_ms, result.memory_kib) = (
            milliseconds(run.cpu),
            milliseconds(run.wall),
            run.memory.as_kib(),
        );
        match run.ending {
            Ending::Exited(code) => result.exit_code = Some(code),
            Ending::Signalled(signal) => result.signal = Some(signal),
        }
        if verdict != Verdict::Ac {
            result.stderr = text::visible_lines(last_lines(&run.stderr, 6), 6, 140);
        }
        result
    }
}

impl TestResult {
    pub fn of(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            sample: test.sample,
            ..Self::default()
        }
    }
}

/// The beginning of a blob, safe to show.
pub fn excerpt(blob: &Blob, lines: usize, width: usize) -> String {
    const READ: u64 = 16 << 10;
    let head = blob.slice(0, READ).unwrap_or_default();
    let shown = text::visible_lines(&head, lines, width);
    if head.len() as u64 == READ && !shown.ends_with("\n…") {
        shown + "\n…"
    } else {
        shown
    }
}
