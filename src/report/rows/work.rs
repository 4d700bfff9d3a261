//! What one student did for one problem.

use crate::course::{CourseProblem, Work};
use crate::judge::SubmissionResult;
use crate::problem::Verdict;
use crate::report::phrase;

pub const NOT_HANDED_IN: &str = "not handed in";
pub const NOT_FOUND: &str = "not found";

pub struct WorkRow<'a> {
    pub problem: &'a CourseProblem,
    pub points: Option<f64>,
    /// Its place among the submissions.
    pub index: Option<usize>,
    pub result: Option<&'a SubmissionResult>,
    pub verdict: Option<Verdict>,
    /// The file that ran, without the folders that the student's name stands for; or why there is none.
    pub file: String,
    /// Why it has no points, or that it was not handed in.
    pub remark: Option<String>,
    pub replaced: &'a [String],
}

impl<'a> WorkRow<'a> {
    pub(super) fn of(
        work: &'a Work,
        problem: &'a CourseProblem,
        results: &'a [SubmissionResult],
    ) -> Self {
        let result = work.result.and_then(|index| results.get(index));
        let no_score = |why: &str| Some(format!("no score, {why}"));
        let (file, remark) = match (result, work.points) {
            (Some(result), Some(_)) => (short_name(result), None),
            (Some(result), None) => (short_name(result), no_score(&why_unscored(result))),
            (None, Some(_)) => (NOT_HANDED_IN.into(), Some(NOT_HANDED_IN.into())),
            (None, None) => (
                NOT_FOUND.into(),
                no_score("a file that could not be assigned may be this work"),
            ),
        };
        Self {
            problem,
            points: work.points,
            index: result.and(work.result),
            result,
            verdict: result.and_then(|result| result.verdict),
            file,
            remark,
            replaced: &work.replaced,
        }
    }

    /// `35/40`, if the points are known.
    pub fn score(&self) -> Option<String> {
        Some(phrase::score(self.points?, self.problem.points))
    }

    /// `WA · earned 35/40 · 7 of 8 passed · ...`, or why it has no points.
    pub fn outcome(&self) -> String {
        let parts = [
            self.verdict.map(|verdict| verdict.to_string()),
            self.score().map(|score| format!("earned {score}")),
            (self.remark.clone()).or_else(|| self.result.map(phrase::summary)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

fn short_name(result: &SubmissionResult) -> String {
    let entry = result.submission.trim_end_matches('/').rsplit('/').next();
    let parts = entry.into_iter().chain(phrase::inner_file(result));
    parts.collect::<Vec<_>>().join("/")
}

fn why_unscored(result: &SubmissionResult) -> String {
    let mut tests = result.tests.iter();
    if result.verdict.is_none() {
        phrase::first_line(&phrase::reason(result.skipped.as_ref())).into()
    } else if let Some(test) = tests.find(|test| test.verdict == Some(Verdict::Je)) {
        format!("the judge failed on {} ({})", test.name, test.message)
    } else if let Some(why) = result.why_unfinished() {
        format!("some tests were not run ({why})")
    } else {
        format!("the judge failed ({})", phrase::cause(result))
    }
}
