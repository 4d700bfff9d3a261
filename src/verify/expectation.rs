//! Holds the result of a labelled submission to its label. Nothing is run here.

use super::record::Status;
use crate::judge::SubmissionResult;
use crate::problem::{
    Labelled, PARTIALLY_ACCEPTED, Rule, ScoreRule, Scoring, Verdict, default_limits,
};

/// A built-in reference keeps to the default limits, even where its problem allows more.
pub fn over_budget(result: &SubmissionResult) -> Option<String> {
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

/// The verdicts that prove or break the label at once.
pub fn decisive(label: &Labelled) -> Vec<Verdict> {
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

pub fn demands_only_a_score(label: &Labelled) -> bool {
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
pub fn could_score_fully(result: &SubmissionResult, scoring: &Scoring) -> bool {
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

pub fn judgement(
    label: &Labelled,
    result: &SubmissionResult,
    scoring: &Scoring,
) -> (Status, String) {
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
            let reason = result.skipped.clone().map(String::from);
            return (Status::Skipped, reason.unwrap_or_default());
        }
        None => result.skipped.clone().map(String::from),
        Some(Verdict::Ce) => Some(format!("does not compile:\n{}", result.message)),
        Some(_) => label
            .rules
            .iter()
            .find_map(|rule| breach(rule, result))
            .or_else(|| wrong_score(label.score.as_ref()?, result, scoring))
            .or_else(|| not_partial(label, result, scoring))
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

/// A stated score adds to what the label demands, but in an ICPC package it takes its place.
fn not_partial(label: &Labelled, result: &SubmissionResult, scoring: &Scoring) -> Option<String> {
    let is_icpc = matches!(scoring, Scoring::Legacy(_) | Scoring::Modern(_));
    (label.label == PARTIALLY_ACCEPTED && !is_icpc)
        .then(|| wrong_score(&ScoreRule::Partial, result, scoring))?
}

fn wrong_score(rule: &ScoreRule, result: &SubmissionResult, scoring: &Scoring) -> Option<String> {
    let (score, most) = (result.score?, result.max_score);
    match rule {
        ScoreRule::Within(range) => (score < range.start() - 1e-6 || score > range.end() + 1e-6)
            .then(|| match (range.start(), range.end()) {
                (least, most) if least == most => format!("scores {score}, not {least}"),
                (least, most) => format!("scores {score}, not from {least} to {most}"),
            }),
        ScoreRule::Partial => {
            let accepted = match scoring {
                Scoring::Legacy(_) | Scoring::Modern(_) => scoring
                    .tally(&result.outcomes(|_| false))
                    .is_ok_and(|tally| tally.accepted),
                _ => score > 0.0,
            };
            (!accepted || score == most)
                .then(|| format!("scores {score} of {most}, which is not a partial success"))
        }
    }
}
