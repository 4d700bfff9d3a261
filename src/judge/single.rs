//! A whole grading in one call.

use super::judging::Judge;
use super::record::SubmissionResult;
use super::schedule::grade;
use super::submission::{Submission, SubmissionOrigin};
use super::time_limit::derive_time_limit;
use crate::engine::{Request, Source};
use crate::error::Result;
use crate::problem::Problem;
use crate::suite::{ProblemTools, Suite};

/// Grades one source that is at hand, on all of a problem's tests.
pub fn grade_source(
    request: &Request,
    problem: &Problem,
    source: Source,
) -> Result<SubmissionResult> {
    request.install(|| {
        let tools = ProblemTools::new(request, problem);
        let judge = Judge::new(&tools, derive_time_limit(&tools)?)?;
        let name = source.shown_name.clone();
        let submission = Submission::new(name, SubmissionOrigin::Source(source));
        let mut results = grade(&judge, &Suite::open(&tools)?, &[submission], None);
        Ok(results.remove(0))
    })
}
