//! A problem that is ready for any number of requests.

use std::sync::Arc;

use super::written::GradeRequest;
use crate::engine::{Language, Request};
use crate::error::Result;
use crate::hash::Hasher;
use crate::judge::{self, Judge, Submission, SubmissionOrigin, SubmissionResult};
use crate::problem::Problem;
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};

/// Its tests are taken and its time limit is settled.
pub struct ReadyProblem {
    pub problem: Problem,
    /// Before any allowance.
    pub limits: Limits,
    pub suite: Suite,
}

impl ReadyProblem {
    pub fn new(request: &Request, problem: Problem) -> Result<Self> {
        let tools = ProblemTools::new(request, &problem);
        let (limits, suite) = (judge::derive_time_limit(&tools)?, Suite::open(&tools)?);
        drop(tools);
        Ok(Self {
            problem,
            limits,
            suite,
        })
    }

    /// Stands for its tests and all its rules, on any machine. So a time limit that was derived is no part of it.
    pub fn fingerprint(&self, request: &Request) -> Result<String> {
        let Self {
            problem,
            limits,
            suite,
        } = self;
        let tools = ProblemTools::new(request, problem);
        let judging = Judge::new(&tools, *limits)?.suite_hash(suite);
        let rules = (
            problem.limits,
            problem.allowances,
            &suite.scoring,
            &problem.languages,
            &problem.uses,
            problem.prefers_pypy,
        );
        let mut hasher = Hasher::default();
        hasher
            .add(&problem.id)
            .add(&problem.title)
            .add(judging)
            .add(format!("{rules:?}"));
        Ok(hasher.finish().to_string())
    }

    /// Call it within [`Request::install`].
    pub fn grade(&self, request: &Request, asked: &GradeRequest) -> Result<SubmissionResult> {
        let tools = ProblemTools::new(request, &self.problem);
        let submission = [asked.submission(&tools)?];
        let judge = match Judge::new(&tools, self.limits) {
            Err(error) if !error.is_interrupt() => {
                let isolation = request.isolation()?;
                return Ok(
                    judge::grade_nothing(&self.problem, isolation, &submission, &error).remove(0),
                );
            }
            judge => judge?,
        };
        let mut result = judge::grade(&judge, &self.suite, &submission, None).remove(0);
        // The search costs a second build, which only a person who reads a sample's failure gains from.
        if result.first_failure().is_some_and(|test| test.sample) {
            judge::add_findings(&judge, &self.suite, &submission[0], &mut result);
        }
        Ok(result)
    }
}

impl GradeRequest {
    /// That of its source, and those of the programs that it brings.
    pub fn languages(&self, tools: &ProblemTools) -> Result<Vec<Arc<Language>>> {
        let own = tools.solution_from_text(&self.language, &self.source);
        let others = tools
            .problem
            .languages_of_programs_in_memory()
            .map(|language| tools.source_from_text(language, ""));
        std::iter::once(own)
            .chain(others)
            .map(|source| Ok(source?.language))
            .collect()
    }

    /// Fails if the machine lacks one of the request's languages, or the problem does not take its source.
    pub fn submission(&self, tools: &ProblemTools) -> Result<Submission> {
        for language in self.languages(tools)? {
            tools.request.locate(&language)?;
        }
        let source = tools.solution_from_text(&self.language, &self.source)?;
        let mut submission =
            Submission::new(source.shown_name.clone(), SubmissionOrigin::Source(source));
        if self.fail_fast == Some(true) {
            submission.stop_at_first_failure();
        }
        submission.source(tools)?;
        Ok(submission)
    }
}
