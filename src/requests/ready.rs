//! A problem that is ready for any number of requests.

use super::written::GradeRequest;
use crate::engine::Request;
use crate::error::Result;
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
    /// Fails if the machine lacks one of the request's languages, or the problem does not take its source.
    pub fn submission(&self, tools: &ProblemTools) -> Result<Submission> {
        let source = tools.solution_from_text(&self.language, &self.source)?;
        tools.request.locate(&source.language)?;
        for language in tools.problem.languages_of_programs_in_memory() {
            tools
                .request
                .locate(tools.request.engine.languages.of_text(language)?)?;
        }
        let mut submission =
            Submission::new(source.shown_name.clone(), SubmissionOrigin::Source(source));
        if self.fail_fast == Some(true) {
            submission.stop_at_first_failure();
        }
        submission.source(tools)?;
        Ok(submission)
    }
}
