//! Chooses the solutions that an audit tries to break.

use super::record::Dependence;
use crate::engine::Source;
use crate::error::{Error, Result};
use crate::judge::{Judge, Submission, grade};
use crate::problem::{Labelled, Verdict};
use crate::suite::Suite;
use crate::verify::reference_submission;

pub struct Solution {
    /// Its path within the problem's folder.
    pub file: String,
    /// These submissions have this source.
    pub names: Vec<String>,
    pub source: Source,
    /// Otherwise it is labelled wrong and passes the tests, and is tried only as it stands.
    pub is_right: bool,
    pub is_labelled_slow: bool,
}

/// Which tests catch each submission that is labelled wrong.
pub fn dependences(judge: &Judge, suite: &Suite) -> Result<Vec<Dependence>> {
    let wrong = judge
        .tools
        .problem
        .submissions
        .iter()
        .filter(|labelled| !labelled.is_right());
    let wrong: Vec<Submission> = wrong.map(Submission::labelled).collect();
    let results = grade(judge, suite, &wrong, None);
    let mut tests = results.iter().flat_map(|result| &result.tests);
    if let Some(test) = tests.find(|test| test.verdict == Some(Verdict::Je)) {
        return Err(Error::judge(&test.message).within(&test.name));
    }
    let judged = results
        .into_iter()
        .filter(|result| !result.tests.is_empty());
    Ok(judged
        .map(|result| Dependence {
            caught_by: result
                .tests
                .iter()
                .filter(|test| test.failed())
                .map(|test| test.name.clone())
                .collect(),
            submission: result.submission,
            is_hole: false,
        })
        .collect())
}

/// The reference, the right submissions and the wrong ones that no test catches, each once.
pub fn solutions(judge: &Judge, dependences: &[Dependence]) -> Result<Vec<Solution>> {
    let tools = judge.tools;
    let is_uncaught = |name: &str| {
        dependences
            .iter()
            .any(|it| it.submission == name && it.caught_by.is_empty())
    };
    let is_slow = |it: &Labelled| {
        it.rules
            .iter()
            .any(|rule| rule.required.contains(&Verdict::Tle))
    };
    let labelled = tools.problem.submissions.iter();
    let right = labelled
        .clone()
        .filter(|it| it.is_right())
        .map(Submission::labelled);
    let right = reference_submission(tools)?.into_iter().chain(right);
    let uncaught = labelled
        .filter(|it| is_uncaught(&it.name))
        .map(Submission::labelled);

    let mut solutions: Vec<Solution> = Vec::new();
    for (submission, is_right) in right
        .map(|it| (it, true))
        .chain(uncaught.map(|it| (it, false)))
    {
        let source = submission
            .source(tools)
            .and_then(|source| tools.request.locate(&source.language).map(|_| source));
        match source {
            Ok(mut source) => {
                let is_same = |other: &&mut Solution| other.source.hash() == source.hash();
                if let Some(same) = solutions.iter_mut().find(is_same) {
                    same.names.push(submission.name);
                    continue;
                }
                // A mutant that does not compile should not be tried under every other standard.
                if let Ok(compiled) = judge.build(&source)? {
                    (source.language, source.pinned) = (compiled.program.language, true);
                }
                solutions.push(Solution {
                    file: submission.file_name(tools.problem),
                    names: vec![submission.name.clone()],
                    source,
                    is_right,
                    is_labelled_slow: tools
                        .problem
                        .submissions
                        .iter()
                        .any(|it| it.name == submission.name && is_slow(it)),
                });
            }
            Err(error) if error.is_from_outside() => return Err(error),
            Err(error) => tools
                .request
                .events
                .warn(format!("{} is left out: {error}", submission.name)),
        }
    }
    Ok(solutions)
}
