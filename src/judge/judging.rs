//! A problem's judge: it builds submissions, and makes sure of their verdicts. Every command judges through here.

use std::sync::{Mutex, PoisonError};

use super::judged::Judged;
use super::retry::RetryPolicy;
use super::trial::{CompiledSubmission, Trial};
use crate::blob::Blob;
use crate::engine::{Batcher, Source, Timing, safety_limits};
use crate::error::{Error, Result};
use crate::hash::Hasher;
use crate::problem::{Test, Verdict};
use crate::sandbox::{Limits, Stop};
use crate::suite::{ProblemTools, Suite};

pub struct Judge<'a> {
    pub tools: &'a ProblemTools<'a>,
    /// The problem's limits, before any allowance.
    pub limits: Limits,
    /// The hash of the checker, the interactor and whatever else beside the tests decides a verdict.
    rules: Hasher,
    /// Held while a timeout is run again, so that the next one can first ask whether it still matters.
    retrying: Mutex<()>,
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
        let trial = self.trial(compiled, limits, test);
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
        self.trial(compiled, &compiled.limits, test)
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
        self.trial(compiled, limits, test)
            .attempt(Timing::Shared, repetition)
    }

    /// What was said on an interactive test that failed with `message`. Listening in changes the timing, so
    /// it takes a second run, which decides nothing.
    pub fn dialogue(
        &self,
        compiled: &CompiledSubmission,
        limits: &Limits,
        test: &Test,
        message: &str,
    ) -> String {
        if self.tools.problem.interactor.is_none() {
            return String::new();
        }
        let trial = Trial {
            is_tapped: true,
            ..self.trial(compiled, limits, test)
        };
        let Ok(again) = trial.attempt_once(Timing::Shared, 0, true) else {
            return String::new();
        };
        let said = match &*again.dialogue {
            "" => "nothing was said",
            said => said,
        };
        match again.verdict {
            Verdict::Ac => "not shown, since a second run was accepted".into(),
            _ if again.message == message => said.into(),
            verdict => format!(
                "of a second run, which got {verdict}: {}\n{said}",
                again.message
            ),
        }
    }

    fn trial<'b>(
        &'b self,
        compiled: &'b CompiledSubmission,
        limits: &'b Limits,
        test: &'b Test,
    ) -> Trial<'b> {
        Trial {
            tools: self.tools,
            compiled,
            limits,
            test,
            is_tapped: false,
        }
    }
}
