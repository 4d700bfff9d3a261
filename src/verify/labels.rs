//! Grades the reference and the labelled submissions, and holds each to its label.

use super::{Check, Options, Status};
use crate::error::Result;
use crate::judge::{ELSEWHERE, Judge, Submission, SubmissionOrigin, SubmissionResult, grade};
use crate::problem::{
    Labelled, Reference, Rule, ScoreRule, Scoring, Storage, Verdict, default_limits,
};
use crate::program::Source;
use crate::suite::{ProblemTools, Suite};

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
                    tools.host.languages.named("rust")?,
                    builtin.file_name,
                    builtin.source,
                ))
            }
        }
    };
    Ok(Some(Submission::new("reference".into(), origin)))
}

pub fn check(
    judge: &Judge,
    suite: &Suite,
    options: Options,
    mut owns_next: impl FnMut() -> bool,
) -> Result<Vec<Check>> {
    let tools = judge.tools;
    let right = Labelled::new("accepted", Default::default(), Rule::requiring(&[]));
    let reference = reference_submission(tools)?.map(|submission| (submission, &right));
    let labelled = tools
        .problem
        .submissions
        .iter()
        .map(|labelled| (Submission::labelled(labelled), labelled));

    let (mut checks, mut submissions, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    for (mut submission, label) in reference.into_iter().chain(labelled) {
        let lacking = || {
            submission
                .source(tools)
                .and_then(|source| tools.host.locate(&source.language))
                .err()
                .filter(|error| error.missing_toolchain)
        };
        let mut check = Check::new(&submission.name, Status::Skipped, ELSEWHERE);
        let file = if let SubmissionOrigin::Path { path, .. } = &submission.origin {
            Some(path.to_string_lossy().into_owned())
        } else {
            None
        };
        if owns_next() {
            if let Some(error) = lacking() {
                check = Check::unchecked(&submission.name, &error.message, options);
            } else {
                submission.stop_at = if options.full {
                    Vec::new()
                } else {
                    decisive(label)
                };
                submission.only_for_score = !options.full && demands_only_a_score(label);
                submission.sought = label
                    .rules
                    .iter()
                    .filter_map(|rule| rule.message.clone())
                    .collect();
                submissions.push(submission);
                pending.push((checks.len(), label));
            }
        }
        checks.push(Check { file, ..check });
    }
    let mut results = grade(judge, suite, &submissions, None).results;
    // One that was stopped at a failure that costs nothing might still earn the full score.
    for (submission, result) in submissions.iter_mut().zip(&mut results) {
        let was_stopped = result.first_failure().is_some()
            && result.tests.iter().any(|test| test.verdict.is_none());
        if was_stopped && could_score_fully(result, &suite.scoring) {
            submission.stop_at = vec![Verdict::Je];
            *result = grade(judge, suite, std::slice::from_ref(submission), None)
                .results
                .remove(0);
        }
    }
    for (((at, label), submission), mut result) in
        pending.into_iter().zip(&submissions).zip(results)
    {
        (checks[at].status, checks[at].message) = judgement(label, &result, &suite.scoring);
        let built_in = std::ptr::eq(label, &right)
            && matches!(tools.problem.reference, Some(Reference::Builtin(_)));
        if let Some(excess) =
            over_budget(&result).filter(|_| built_in && checks[at].status == Status::Passed)
        {
            (checks[at].status, checks[at].message) = (Status::Failed, excess);
        }
        if checks[at].status == Status::Passed {
            measure_margin(judge, suite, submission, &mut result);
        }
        checks[at].result = Some(result);
    }
    Ok(checks)
}

/// A built-in reference keeps to the default limits, even where its problem allows more.
fn over_budget(result: &SubmissionResult) -> Option<String> {
    let budget = default_limits();
    let over = result.slowest_ms() > budget.time.as_secs_f64() * 1000.0
        || result.peak_kib() > budget.memory.as_kib();
    over.then(|| {
        format!(
            "it needs more than {} or {}",
            crate::units::seconds(budget.time),
            budget.memory
        )
    })
}

/// A run that is stopped at the limit does not show how slow it is, so the first is repeated with more time.
fn measure_margin(
    judge: &Judge,
    suite: &Suite,
    submission: &Submission,
    result: &mut SubmissionResult,
) -> Option<()> {
    const STRETCH: u32 = 3;
    let limit = result.limits.time_ms as f64;
    let at = result
        .tests
        .iter()
        .position(|test| test.verdict == Some(Verdict::Tle) && test.cpu_ms > limit)?;
    let compiled = judge
        .build(&submission.source(judge.tools).ok()?)
        .ok()?
        .ok()?;
    let limits = compiled.limits.with_time(compiled.limits.time * STRETCH);
    let longer = judge
        .test(&compiled, &limits, &suite.tests[at], &false)
        .ok()?
        .record(&suite.tests[at]);
    let test = Some(&mut result.tests[at]).filter(|test| longer.cpu_ms > test.cpu_ms)?;
    (test.cpu_ms, test.wall_ms, test.exit_code, test.signal) = (
        longer.cpu_ms,
        longer.wall_ms,
        longer.exit_code,
        longer.signal,
    );
    Some(())
}

/// The verdicts that prove or break the label at once.
fn decisive(label: &Labelled) -> Vec<Verdict> {
    match &label.rules[..] {
        [
            rule @ Rule {
                tests: None,
                message: None,
                ..
            },
        ] if label.score.is_none() => {
            let settles = |verdict: &Verdict| {
                rule.required.contains(verdict) || !rule.permitted.contains(verdict)
            };
            // An accepted test proves nothing about the later ones.
            Verdict::OF_A_RUN[1..]
                .iter()
                .copied()
                .filter(settles)
                .chain([Verdict::Je])
                .collect()
        }
        _ => vec![Verdict::Je],
    }
}

fn demands_only_a_score(label: &Labelled) -> bool {
    let demands_nothing = |rule: &Rule| {
        rule.required.is_empty()
            && rule.message.is_none()
            && Verdict::OF_A_RUN
                .iter()
                .all(|verdict| rule.permitted.contains(verdict))
    };
    label.rules.iter().all(demands_nothing)
}

/// Whether it earns the best score there is, if it passes every test that was not run.
fn could_score_fully(result: &SubmissionResult, scoring: &Scoring) -> bool {
    let has_best_score = match scoring {
        Scoring::Legacy(data) => data.is_bounded(),
        Scoring::Modern(secret) => secret.max_score.is_some(),
        _ => true,
    };
    let at_best = scoring.tally(&result.outcomes(|test| test.verdict.is_none()));
    has_best_score
        && at_best.is_ok_and(|tally| tally.max_score > 0.0 && tally.score >= tally.max_score)
}

/// A solution that is labelled wrong must lose points, unless its label states its score.
fn undeserved_score(
    label: &Labelled,
    result: &SubmissionResult,
    scoring: &Scoring,
) -> Option<String> {
    let is_wrong = |rule: &Rule| !rule.required.is_empty() && !rule.required.contains(&Verdict::Ac);
    let failure = result.first_failure()?;
    (label.score.is_none()
        && label.rules.iter().any(is_wrong)
        && could_score_fully(result, scoring))
    .then(|| {
        format!(
            "earns the full score although it fails {}; put that test in a group with points",
            failure.name
        )
    })
}

fn judgement(label: &Labelled, result: &SubmissionResult, scoring: &Scoring) -> (Status, String) {
    if let Some(test) = result
        .tests
        .iter()
        .find(|test| test.verdict == Some(Verdict::Je))
    {
        return (Status::Error, format!("{}: {}", test.name, test.message));
    }
    let breach = match result.verdict {
        Some(Verdict::Je) => return (Status::Error, result.message.clone()),
        None if !result.unrunnable => {
            return (Status::Skipped, result.skipped.clone().unwrap_or_default());
        }
        None => result.skipped.clone(),
        Some(Verdict::Ce) => Some(format!("does not compile:\n{}", result.message)),
        Some(_) => label
            .rules
            .iter()
            .find_map(|rule| breach(rule, result))
            .or_else(|| wrong_score(label.score.as_ref()?, result, scoring))
            .or_else(|| undeserved_score(label, result, scoring)),
    };
    breach.map_or((Status::Passed, String::new()), |breach| {
        (Status::Failed, breach)
    })
}

fn breach(rule: &Rule, result: &SubmissionResult) -> Option<String> {
    let concerned = result.tests.iter().enumerate().filter(|(index, _)| {
        rule.tests
            .as_ref()
            .is_none_or(|tests| tests.contains(index))
    });
    let judged: Vec<_> = concerned
        .filter_map(|(_, test)| Some((test.verdict?, test)))
        .collect();
    let either = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(Verdict::to_string)
            .collect::<Vec<_>>()
            .join(" or ")
    };
    if let Some((verdict, test)) = judged
        .iter()
        .find(|(verdict, _)| !rule.permitted.contains(verdict))
    {
        return Some(format!(
            "got {verdict} on {}, where only {} is permitted: {}",
            test.name,
            either(&rule.permitted),
            test.message
        ));
    }
    if !rule.required.is_empty()
        && !judged
            .iter()
            .any(|(verdict, _)| rule.required.contains(verdict))
    {
        return Some(format!(
            "no test gives {}; add one that does, or relabel it",
            either(&rule.required)
        ));
    }
    let unsaid = rule
        .message
        .as_ref()
        .filter(|message| !judged.iter().any(|(_, test)| test.found.contains(message)));
    unsaid.map(|message| format!("no test's message holds {message:?}"))
}

fn wrong_score(rule: &ScoreRule, result: &SubmissionResult, scoring: &Scoring) -> Option<String> {
    let (score, most) = (result.score?, result.max_score);
    match rule {
        ScoreRule::Within(range) => (score < range.start() - 1e-6 || score > range.end() + 1e-6)
            .then(|| {
                format!(
                    "scores {score}, not from {} to {}",
                    range.start(),
                    range.end()
                )
            }),
        ScoreRule::Partial => {
            let accepted = scoring
                .tally(&result.outcomes(|_| false))
                .is_ok_and(|tally| tally.accepted);
            (!accepted || score == most)
                .then(|| format!("scores {score} of {most}, which is not a partial success"))
        }
    }
}
