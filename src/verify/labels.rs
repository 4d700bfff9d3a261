//! Grades the reference and the labelled submissions.

use super::expectation::{
    could_score_fully, decisive, demands_only_a_score, judgement, over_budget,
};
use super::options::Options;
use super::record::{Check, Status};
use super::timing::Timing;
use crate::engine::Source;
use crate::error::Result;
use crate::judge::{Judge, Submission, SubmissionOrigin, SubmissionResult, grade};
use crate::problem::{Labelled, Reference, Rule, Storage, Verdict};
use crate::suite::{ProblemTools, Suite};

const REFERENCE: &str = "reference";

/// The reference as a submission like any other, unless it is an accepted submission already.
pub fn reference_submission(tools: &ProblemTools) -> Result<Option<Submission>> {
    let path = |path| SubmissionOrigin::Path {
        path,
        language: None,
        entry: None,
        trusted: true,
    };
    let origin = match &tools.problem.reference {
        None => return Ok(None),
        Some(Reference::Program(file))
            if tools
                .problem
                .submissions
                .iter()
                .any(|it| it.path == *file && it.is_right()) =>
        {
            return Ok(None);
        }
        Some(Reference::Program(file)) => path(file.clone()),
        Some(Reference::Builtin(builtin)) => {
            // In hideseek's own source tree, the file as it is now, and not as it was when this was built.
            let beside = tools
                .problem
                .folder
                .join("../../reference")
                .join(builtin.file_name);
            if matches!(tools.problem.storage, Storage::InPlace) && beside.is_file() {
                path(beside)
            } else {
                SubmissionOrigin::Source(Source::from_text(
                    tools.request.engine.languages.named("rust")?,
                    builtin.file_name,
                    builtin.source,
                ))
            }
        }
    };
    Ok(Some(Submission::new(REFERENCE.into(), origin)))
}

/// One check for the reference and each labelled submission. `owns_next` says whether it is this shard's.
pub fn check(
    judge: &Judge,
    suite: &Suite,
    options: &Options,
    mut owns_next: impl FnMut() -> bool,
) -> Result<Vec<Check>> {
    let tools = judge.tools;
    let accepted = Labelled::new("accepted", Default::default(), Rule::requiring(&[]));
    let reference = reference_submission(tools)?.map(|submission| (submission, &accepted));
    let labelled = tools
        .problem
        .submissions
        .iter()
        .map(|label| (Submission::labelled(label), label));
    let chosen = reference
        .into_iter()
        .chain(labelled)
        .filter(|(submission, _)| options.covers(&submission.name));

    // Each submission that is run has its label, and the position of its check.
    let (mut checks, mut submissions, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for (submission, label) in chosen {
        let (name, is_owned) = (&submission.name, owns_next());
        let missing = is_owned
            .then(|| missing_toolchain(tools, &submission))
            .flatten();
        let mut check = match &missing {
            Some(reason) => Check::unchecked(name, reason, options.strict),
            None => Check::elsewhere(name),
        };
        if let SubmissionOrigin::Path { path, .. } = &submission.origin {
            check.file = Some(path.to_string_lossy().into());
        }
        if is_owned && missing.is_none() {
            submissions.push(run_for_label(submission, label, options.full));
            labels.push((label, checks.len()));
        }
        check.is_submission = true;
        checks.push(check);
    }
    for (result, (label, position)) in results(judge, suite, submissions).into_iter().zip(labels) {
        let check = &mut checks[position];
        (check.status, check.message) = judgement(label, &result, &suite.scoring);
        let is_builtin = tools.problem.has_builtin_reference() && check.name == REFERENCE;
        if let Some(excess) =
            over_budget(&result).filter(|_| is_builtin && check.status == Status::Passed)
        {
            (check.status, check.message) = (Status::Failed, excess);
        }
        check.timing = Timing::of(
            &result,
            &suite.scoring,
            time_allowance(tools, &result),
            |again| judgement(label, again, &suite.scoring).0 == Status::Passed,
        );
        check.result = Some(result);
    }
    Ok(checks)
}

/// The factor and the extra milliseconds that the submission's language got.
fn time_allowance(tools: &ProblemTools, result: &SubmissionResult) -> (f64, u64) {
    let language = tools.request.engine.languages.named(&result.language).ok();
    language
        .and_then(|language| language.allowance)
        .filter(|_| tools.problem.allowances)
        .map_or((1.0, 0), |it| {
            (it.time_factor, it.time_extra.as_millis() as u64)
        })
}

fn missing_toolchain(tools: &ProblemTools, submission: &Submission) -> Option<String> {
    let error = submission
        .source(tools)
        .and_then(|source| tools.request.locate(&source.language))
        .err()?;
    error.lacks_toolchain().then_some(error.message)
}

/// Sets a submission up to run only as far as its label needs, unless every test is asked for.
fn run_for_label(submission: Submission, label: &Labelled, every_test: bool) -> Submission {
    Submission {
        stop_at: if every_test {
            Vec::new()
        } else {
            decisive(label)
        },
        only_for_score: !every_test && demands_only_a_score(label),
        expects_timeout: label
            .rules
            .iter()
            .any(|rule| rule.required.contains(&Verdict::Tle)),
        sought: label
            .rules
            .iter()
            .filter_map(|rule| rule.message.clone())
            .collect(),
        ..submission
    }
}

fn results(judge: &Judge, suite: &Suite, submissions: Vec<Submission>) -> Vec<SubmissionResult> {
    let results = grade(judge, suite, &submissions, None);
    // One that was stopped at a failure that costs nothing might still earn the full score.
    let finish = |(submission, result): (Submission, SubmissionResult)| {
        let was_stopped = result.first_failure().is_some()
            && result.tests.iter().any(|test| test.verdict.is_none());
        if !was_stopped || !could_score_fully(&result, &suite.scoring) {
            return result;
        }
        let unstopped = Submission {
            stop_at: vec![Verdict::Je],
            ..submission
        };
        grade(judge, suite, &[unstopped], None).remove(0)
    };
    submissions.into_iter().zip(results).map(finish).collect()
}
