//! The folder of each submission in a 2025-09 package, and what `submissions.yaml` expects of it.

use std::collections::BTreeSet;

use super::submissions::{Candidate, Place};
use super::yaml;
use crate::engine::{Source, Syntax};
use crate::problem::{Labelled, ScoreRule, Verdict};

pub fn place(Candidate { label, source }: &Candidate) -> Place {
    let (folder, folder_rule, own) = expectations(label);
    Place {
        folder,
        folder_rule,
        settings: own + &how_to_run(source),
    }
}

fn how_to_run(source: &Source) -> String {
    let mut settings = String::new();
    if source.language.syntax == Some(Syntax::Java) && source.entry != "Main" {
        settings += &format!("  entrypoint: {}\n", yaml::value(&*source.entry));
    } else if source.files.len() > 1 && source.main.extension().is_some_and(|it| it == "py") {
        settings += &format!(
            "  entrypoint: {}\n",
            yaml::value(source.main.to_string_lossy())
        );
    }
    if source.language.id == "python2" {
        settings += "  language: python2\n";
    }
    settings
}

/// The format's verdicts, which have none for too much memory or output.
fn codes(verdicts: &[Verdict]) -> Vec<&'static str> {
    let code = |verdict: &Verdict| match verdict {
        Verdict::Ac => "AC",
        Verdict::Wa => "WA",
        Verdict::Tle => "TLE",
        _ => "RTE",
    };
    Vec::from_iter(BTreeSet::from_iter(verdicts.iter().map(code)))
}

/// Its folder, that folder's rule, and what is expected of it alone.
fn expectations(label: &Labelled) -> (&'static str, String, String) {
    let list = |key: &str, codes: &[&str]| format!("  {key}: [{}]\n", codes.join(", "));
    let any = Verdict::OF_A_RUN;
    let rule = label.rules.first();
    let required = codes(rule.map_or(&[], |rule| &rule.required));
    let permitted = codes(rule.map_or(&any, |rule| &rule.permitted));
    let mut own = match &label.score {
        Some(ScoreRule::Within(range)) if range.start() == range.end() => {
            format!("  score: {:?}\n", range.start())
        }
        Some(ScoreRule::Within(range)) => {
            format!("  score: [{:?}, {:?}]\n", range.start(), range.end())
        }
        _ => String::new(),
    };
    let (folder, required) = match required[..] {
        _ if label.is_right() => return ("accepted", list("permitted", &["AC"]), own),
        [] if label.score.is_some() => ("partially_accepted", Vec::new()),
        [] => {
            own += &list("permitted", &permitted);
            ("mixed", Vec::new())
        }
        ["WA"] => ("wrong_answer", required),
        ["TLE"] => ("time_limit_exceeded", required),
        ["RTE"] => ("run_time_error", required),
        ["RTE", "TLE"] => ("brute_force", required),
        _ => ("rejected", vec!["RTE", "TLE", "WA"]),
    };
    // `verify` proves a label by the first failure, whereas the format's own rule is about every test.
    let mut rule = list("permitted", &codes(&any));
    if !required.is_empty() {
        rule += &list("required", &required);
    }
    (folder, rule, own)
}
