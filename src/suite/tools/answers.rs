//! Gets an input's answer from the reference.

use std::time::Duration;

use super::ProblemTools;
use crate::blob::{Blob, NamedBlobs};
use crate::check::{self, Case, Tool};
use crate::engine::{Batcher, Job, Program};
use crate::error::{Context, Error, Result, own_result};
use crate::problem::{Invocation, Reference};
use crate::sandbox::Limits;

impl ProblemTools<'_> {
    /// Whether new inputs can be judged, by a reference's answer or by an interactor.
    pub fn can_answer(&self) -> bool {
        self.problem.reference.is_some() || self.problem.interactor.is_some()
    }

    /// Whether [`answer`](Self::answer) can be called. A reference that is named and does not build is an error.
    pub fn has_answers(&self) -> Result<bool> {
        match &self.problem.reference {
            Some(Reference::Builtin(_)) => Ok(true),
            Some(Reference::Program(_)) => self.reference().map(|_| true),
            None if self.problem.interactor.is_some() && !self.checks_record() => Ok(true),
            None if self.problem.interactor.is_some() => self.reference().map(|_| true),
            None => Ok(own_result(self.reference())?.is_ok()),
        }
    }

    pub fn reference_starts_slowly(&self) -> bool {
        !self.problem.has_builtin_reference() && self.reference().is_ok_and(Tool::starts_slowly)
    }

    /// Returns a way to screen inputs in batches, if the language and the problem allow it.
    pub fn batcher<'b>(
        &'b self,
        program: &'b Program,
        limits: Limits,
        files: &NamedBlobs,
    ) -> Option<Batcher<'b>> {
        if self.problem.interactor.is_some() || self.problem.io.has_files() {
            return None;
        }
        Batcher::new(self.request, program, limits, files.clone())
    }

    pub fn reference_batcher(&self) -> Option<Batcher<'_>> {
        if self.problem.has_builtin_reference() {
            return None;
        }
        let reference = self.reference().ok()?;
        self.batcher(&reference.program, reference.limits, &reference.files)
    }

    /// The reference's answer. An interactive problem has one only for a checker to read.
    pub fn answer(&self, input: &Blob) -> Result<Blob> {
        self.answer_with(input, &Invocation::default())
    }

    /// The answer to the test of this name, which may have arguments and files.
    pub fn answer_test(&self, name: &str, input: &Blob) -> Result<Blob> {
        self.answer_with(
            input,
            self.problem
                .invocation(name)
                .unwrap_or(&Invocation::default()),
        )
    }

    fn answer_with(&self, input: &Blob, invocation: &Invocation) -> Result<Blob> {
        if let Some(interactor) = self.interactor()? {
            let answerable = self.problem.reference.is_some() || self.problem.checker.is_custom();
            return if self.checks_record() && answerable {
                self.record(interactor, input)
            } else {
                Ok(Blob::default())
            };
        }
        if let Some(Reference::Builtin(builtin)) = &self.problem.reference {
            let answer = (builtin.solve)(&input.bytes().doing("read the input")?);
            return answer.map(Blob::from).map_err(|cause| {
                Error::judge(format!(
                    "cannot get the built-in reference's answer: {cause}"
                ))
            });
        }
        let job = self.reference_job(input, invocation)?;
        self.reference()?
            .produce(self.request, &job, invocation.exit)
    }

    /// The CPU time of the reference's run on this input. A built-in one makes no run.
    pub fn answer_time(&self, input: &Blob) -> Result<Duration> {
        if self.problem.has_builtin_reference() {
            return Ok(Duration::ZERO);
        }
        let job = self.reference_job(input, &Invocation::default())?;
        Ok(self.request.run(&job)?.run.cpu)
    }

    fn reference_job(&self, input: &Blob, invocation: &Invocation) -> Result<Job> {
        let mut job = Job {
            stdin: input.clone(),
            io: self.problem.io.or_streams(),
            ..self.reference()?.job(&invocation.arguments)
        };
        job.files_in.extend_from_slice(&invocation.files);
        Ok(job)
    }

    /// What the interactor writes for the checker when it talks to the reference.
    fn record(&self, interactor: &Tool, input: &Blob) -> Result<Blob> {
        let reference = self.reference()?;
        let unknown = Blob::default();
        let talk = check::interact(
            self.request,
            interactor,
            &Case::new(input, &unknown),
            &reference.job(None::<&str>),
            false,
        )?;
        if let Some(message) = talk.decision?.complaint() {
            return Err(Error::judge(format!(
                "the interactor rejects {}: {message}",
                reference.role
            )));
        }
        reference.ended_with(&talk.outcome.run, 0)?;
        self.request.keep(&talk.outcome);
        Ok(talk.record)
    }
}
