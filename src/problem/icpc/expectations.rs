//! `submissions.yaml`: patterns of submissions, each with the verdicts and score that it expects.

use std::path::Path;

use super::super::label::{Labelled, Rule, ScoreRule};
use super::super::model::Test;
use super::super::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use super::glob::Glob;
use super::language_ids;
use crate::error::Result;
use crate::event::Events;
use crate::problem::yaml::Node;

/// The format has no verdict for too much memory or output. Judges call the latter either of these.
pub const WA: &[Verdict] = &[Wa, Ole];
pub const RTE: &[Verdict] = &[Mle, Ole, Re];

const RULE_KEYS: [&str; 3] = ["permitted", "required", "message"];
const OTHER_KEYS: [&str; 6] =
    ["score", "use_for_time_limit", "language", "entrypoint", "authors", "model_solution"];

/// Authors round the scores that they write down.
const SCORE_SLACK: f64 = 1e-6;

pub struct Expectations<'a> {
    patterns: Vec<Pattern>,
    events: &'a Events,
}

struct Pattern {
    written: String,
    glob: Glob,
    settings: Node,
    /// Its rules for some of the tests.
    parts: Vec<Rule>,
    /// The groups that it expects a score of.
    scored_parts: Vec<String>,
}

impl<'a> Expectations<'a> {
    pub fn read(path: &Path, tests: &[Test], events: &'a Events) -> Result<Self> {
        let mut patterns = Vec::new();
        for (written, settings) in Node::read(path)?.entries()? {
            let (mut parts, mut scored_parts) = (Vec::new(), Vec::new());
            let is_part = |key: &str| !RULE_KEYS.contains(&key) && !OTHER_KEYS.contains(&key);
            for (key, part) in settings.entries()?.iter().filter(|(key, _)| is_part(key)) {
                let glob = Glob::new(key).map_err(|cause| part.fault(cause))?;
                let chosen: Vec<usize> =
                    (0..tests.len()).filter(|&test| glob.covers(&tests[test].name)).collect();
                if chosen.is_empty() || !part.is_map() {
                    part.warn(
                        events,
                        format!("`{key}` is ignored: it is neither a known key nor a rule for some tests"),
                    );
                    continue;
                }
                part.check_keys("permitted required message score use_for_time_limit", events)?;
                scored_parts.extend(part.get("score").map(|_| key.clone()));
                parts.extend(rule_of(part)?.map(|rule| Rule { tests: Some(chosen), ..rule }));
            }
            let glob = Glob::new(written).map_err(|cause| settings.fault(cause))?;
            patterns.push(Pattern {
                written: written.clone(),
                glob,
                settings: settings.clone(),
                parts,
                scored_parts,
            });
        }
        Ok(Self { patterns, events })
    }

    /// Adds to a submission that has its label's rule. Returns whether anything is expected of it here.
    pub fn apply(&self, submission: &mut Labelled, legacy: bool) -> Result<bool> {
        let (mut described, mut bounds_time, mut own_use) = (false, false, None);
        let name = submission.name.clone();
        for Pattern { written, settings, parts, .. } in
            self.patterns.iter().filter(|it| it.glob.covers(&name))
        {
            let used = settings.get("use_for_time_limit").map(use_for_time_limit).transpose()?.flatten();
            if *written == submission.label {
                amend(&mut submission.rules[0], settings)?;
                own_use = used;
            } else {
                let rule = rule_of(settings)?;
                bounds_time |= used.unwrap_or(rule.as_ref().is_some_and(forbids_tle));
                // Alone, the key can only be meant for the label's rule.
                own_use = used.filter(|_| rule.is_none()).or(own_use);
                submission.rules.extend(rule);
            }
            submission.rules.extend_from_slice(parts);
            if let Some(score) = settings.get("score") {
                submission.score = Some(narrow(submission.score.take(), score)?);
            }
            if let Some(language) = settings.get("language") {
                submission.language = language_ids(language.text()?).into_iter().next();
            }
            if let Some(entry) = settings.get("entrypoint") {
                submission.entry = Some(entry.text()?.into());
            }
            described |= !parts.is_empty()
                || RULE_KEYS.iter().chain(&["score"]).any(|key| settings.get(key).is_some());
        }
        let by_label =
            if legacy { submission.label == "accepted" } else { forbids_tle(&submission.rules[0]) };
        submission.bounds_time = bounds_time || own_use.unwrap_or(by_label);
        Ok(described)
    }

    /// Warns of patterns that match none of `names`, and returns the expectations that are not checked.
    pub fn review(&self, names: &[String]) -> Vec<(String, String)> {
        let mut unchecked = Vec::new();
        for Pattern { written, glob, settings, scored_parts, .. } in &self.patterns {
            if !names.iter().any(|name| glob.covers(name)) {
                settings.warn(self.events, format!("`{written}` matches no submission"));
            }
            let reason = |group| format!("the score of {group} alone is not checked, only a total score");
            unchecked
                .extend(scored_parts.iter().map(|group| (format!("submissions/{written}"), reason(group))));
        }
        unchecked
    }
}

fn forbids_tle(rule: &Rule) -> bool {
    !rule.permitted.contains(&Tle)
}

/// Whether the submission is a lower bound; `None` leaves that to its rules.
fn use_for_time_limit(node: &Node) -> Result<Option<bool>> {
    node.choice(&[
        ("false", Some(false)),
        ("False", Some(false)),
        ("true", None),
        ("True", None),
        ("lower", Some(true)),
        ("upper", Some(false)),
    ])
}

fn rule_of(settings: &Node) -> Result<Option<Rule>> {
    if RULE_KEYS.iter().all(|key| settings.get(key).is_none()) {
        return Ok(None);
    }
    let mut rule =
        Rule { tests: None, permitted: Verdict::OF_A_RUN.into(), required: Vec::new(), message: None };
    amend(&mut rule, settings)?;
    Ok(Some(rule))
}

fn amend(rule: &mut Rule, settings: &Node) -> Result<()> {
    if let Some(node) = settings.get("permitted") {
        rule.permitted = verdicts(node)?;
    }
    if let Some(node) = settings.get("required") {
        rule.required = verdicts(node)?;
        // Any first test would meet it, and the rest would then go unjudged.
        if rule.permitted.iter().all(|verdict| rule.required.contains(verdict)) {
            rule.required.clear();
        }
    }
    if let Some(node) = settings.get("message") {
        rule.message = Some(node.text()?.to_owned()).filter(|message| !message.is_empty());
    }
    Ok(())
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for word in node.words()? {
        verdicts.extend_from_slice(match word.as_str() {
            "AC" => &[Ac],
            "WA" => WA,
            "TLE" => &[Tle],
            "RTE" => RTE,
            _ => {
                return Err(
                    node.fault(format!("`{word}` is not a verdict here; choose from AC, WA, TLE, RTE"))
                );
            }
        });
    }
    verdicts.sort();
    verdicts.dedup();
    Ok(verdicts)
}

/// The scores that both an earlier rule and `score` allow.
fn narrow(earlier: Option<ScoreRule>, score: &Node) -> Result<ScoreRule> {
    let ends: Option<Vec<f64>> = score.words()?.iter().map(|word| word.parse().ok()).collect();
    let (least, most) = match ends.as_deref() {
        Some(&[only]) if only.is_finite() => (only - SCORE_SLACK, only + SCORE_SLACK),
        Some(&[least, most]) if least <= most => (least, most),
        _ => return Err(score.fault("write `score` as a number, or as a range like [20, 40]")),
    };
    Ok(ScoreRule::Within(match earlier {
        Some(ScoreRule::Within(range)) => least.max(*range.start())..=most.min(*range.end()),
        _ => least..=most,
    }))
}
