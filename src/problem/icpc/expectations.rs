//! `submissions.yaml`: patterns of submissions, each with the verdicts and score that it expects.

use std::collections::BTreeSet;
use std::path::Path;

use super::super::label::{Labelled, Rule, ScoreRule};
use super::super::model::Test;
use super::super::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use super::glob::Glob;
use super::languages;
use crate::error::Result;
use crate::event::Events;
use crate::problem::yaml::Node;

/// The format has no verdict for too much memory or output. Judges call the latter either of these.
pub const WA: &[Verdict] = &[Wa, Ole];
pub const RTE: &[Verdict] = &[Mle, Ole, Re];

const RULE_KEYS: [&str; 3] = ["permitted", "required", "message"];
const OTHER_KEYS: [&str; 6] = [
    "score",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

/// Authors round the scores that they write down.
const SCORE_SLACK: f64 = 1e-6;

pub struct Expectations<'a> {
    patterns: Vec<Pattern>,
    test_count: usize,
    events: &'a Events,
}

struct Pattern {
    written: String,
    glob: Glob,
    settings: Node,
    /// Its rules for some of the tests.
    parts: Vec<Rule>,
    /// The tests on which those rules make it a lower bound for the time limit.
    timed_parts: Vec<usize>,
    /// The groups that it expects a score of.
    scored_parts: Vec<String>,
}

impl<'a> Expectations<'a> {
    pub fn read(path: &Path, tests: &[Test], events: &'a Events) -> Result<Self> {
        let mut patterns = Vec::new();
        for (written, settings) in Node::read(path)?.entries()? {
            let (mut parts, mut timed_parts, mut scored_parts) =
                (Vec::new(), Vec::new(), Vec::new());
            let is_part = |key: &str| !RULE_KEYS.contains(&key) && !OTHER_KEYS.contains(&key);
            for (key, part) in settings.entries()?.iter().filter(|(key, _)| is_part(key)) {
                let glob = Glob::new(key).map_err(|cause| part.fault(cause))?;
                let chosen: Vec<usize> = (0..tests.len())
                    .filter(|&test| glob.covers(&tests[test].name))
                    .collect();
                if chosen.is_empty() || !part.is_map() {
                    part.warn(
                        events,
                        format!("`{key}` is ignored: it is neither a known key nor a rule for some tests"),
                    );
                    continue;
                }
                part.check_keys(
                    "permitted required message score use_for_time_limit",
                    events,
                )?;
                scored_parts.extend(part.get("score").map(|_| key.clone()));
                let (rule, timing) = (rule_of(part)?, Timing::of(part)?);
                if timing.is_lower_bound(rule.as_ref()) {
                    timed_parts.extend_from_slice(&chosen);
                }
                let rules = rule.into_iter().chain(timing.rule());
                parts.extend(rules.map(|rule| Rule {
                    tests: Some(chosen.clone()),
                    ..rule
                }));
            }
            let glob = Glob::new(written).map_err(|cause| settings.fault(cause))?;
            patterns.push(Pattern {
                written: written.clone(),
                glob,
                settings: settings.clone(),
                parts,
                timed_parts,
                scored_parts,
            });
        }
        Ok(Self {
            patterns,
            test_count: tests.len(),
            events,
        })
    }

    /// Adds to a submission that has its label's rule. Returns whether anything is expected of it here.
    pub fn apply(&self, submission: &mut Labelled, legacy: bool) -> Result<bool> {
        let (mut described, mut all_timed, mut label_timing) = (false, false, Timing::ByRule);
        let mut timed = BTreeSet::new();
        let name = submission.name.clone();
        for Pattern {
            written,
            settings,
            parts,
            timed_parts,
            ..
        } in self.patterns.iter().filter(|it| it.glob.covers(&name))
        {
            let timing = Timing::of(settings)?;
            if *written == submission.label {
                amend(&mut submission.rules[0], settings)?;
                if timing != Timing::ByRule {
                    label_timing = timing;
                }
            } else {
                let rule = rule_of(settings)?;
                all_timed |= timing.is_lower_bound(rule.as_ref());
                // Alone, the key can only be meant for the label's rule.
                if rule.is_none() && timing != Timing::ByRule {
                    label_timing = timing;
                }
                submission.rules.extend(rule);
            }
            if let Some(implied) = timing.rule() {
                described = true;
                if !submission.rules.iter().any(|rule| implies(rule, &implied)) {
                    submission.rules.push(implied);
                }
            }
            timed.extend(timed_parts);
            submission.rules.extend_from_slice(parts);
            if let Some(score) = settings.get("score") {
                submission.score = Some(narrow(submission.score.take(), score)?);
            }
            if let Some(language) = settings.get("language") {
                submission.language = languages::ids_of(language.text()?).into_iter().next();
            }
            if let Some(entry) = settings.get("entrypoint") {
                submission.entry = Some(entry.text()?.into());
            }
            described |= !parts.is_empty()
                || RULE_KEYS
                    .iter()
                    .chain(&["score"])
                    .any(|key| settings.get(key).is_some());
        }
        let label_rule = submission
            .rules
            .first()
            .filter(|_| !legacy || submission.label == "accepted");
        if all_timed || label_timing.is_lower_bound(label_rule) {
            timed.extend(0..self.test_count);
        }
        submission.timed_tests = timed.into_iter().collect();
        Ok(described)
    }

    /// Warns of patterns that match none of `names`, and returns the expectations that are not checked.
    pub fn review(&self, names: &[String]) -> Vec<(String, String)> {
        let mut unchecked = Vec::new();
        for Pattern {
            written,
            glob,
            settings,
            scored_parts,
            ..
        } in &self.patterns
        {
            if !names.iter().any(|name| glob.covers(name)) {
                settings.warn(self.events, format!("`{written}` matches no submission"));
            }
            let reason =
                |group| format!("the score of {group} alone is not checked, only a total score");
            unchecked.extend(
                scored_parts
                    .iter()
                    .map(|group| (format!("submissions/{written}"), reason(group))),
            );
        }
        unchecked
    }
}

/// What `use_for_time_limit` says.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    ByRule,
    Unused,
    Lower,
    Upper,
}

impl Timing {
    fn of(settings: &Node) -> Result<Self> {
        let Some(node) = settings.get("use_for_time_limit") else {
            return Ok(Self::ByRule);
        };
        node.choice(&[
            ("false", Self::Unused),
            ("False", Self::Unused),
            ("true", Self::ByRule),
            ("True", Self::ByRule),
            ("lower", Self::Lower),
            ("upper", Self::Upper),
        ])
    }

    fn is_lower_bound(self, rule: Option<&Rule>) -> bool {
        match self {
            Self::ByRule => rule.is_some_and(|rule| !rule.permitted.contains(&Tle)),
            Self::Lower => true,
            Self::Unused | Self::Upper => false,
        }
    }

    /// A lower bound may not time out, and an upper bound must.
    fn rule(self) -> Option<Rule> {
        let mut rule = any_outcome();
        match self {
            Self::Lower => rule.permitted.retain(|verdict| *verdict != Tle),
            Self::Upper => rule.required.push(Tle),
            Self::ByRule | Self::Unused => return None,
        }
        Some(rule)
    }
}

/// Whether every submission that meets `rule` also gets the verdicts that `other` asks of all tests.
fn implies(rule: &Rule, other: &Rule) -> bool {
    rule.tests.is_none()
        && rule
            .permitted
            .iter()
            .all(|verdict| other.permitted.contains(verdict))
        && (other.required.is_empty() || other.required == rule.required)
}

fn any_outcome() -> Rule {
    Rule {
        tests: None,
        permitted: Verdict::OF_A_RUN.into(),
        required: Vec::new(),
        message: None,
    }
}

fn rule_of(settings: &Node) -> Result<Option<Rule>> {
    if RULE_KEYS.iter().all(|key| settings.get(key).is_none()) {
        return Ok(None);
    }
    let mut rule = any_outcome();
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
        if rule
            .permitted
            .iter()
            .all(|verdict| rule.required.contains(verdict))
        {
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
                return Err(node.fault(format!(
                    "`{word}` is not a verdict here; choose from AC, WA, TLE, RTE"
                )));
            }
        });
    }
    verdicts.sort();
    verdicts.dedup();
    Ok(verdicts)
}

/// The scores that both an earlier rule and `score` allow.
fn narrow(earlier: Option<ScoreRule>, score: &Node) -> Result<ScoreRule> {
    let ends: Option<Vec<f64>> = score
        .words()?
        .iter()
        .map(|word| word.parse().ok())
        .collect();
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
