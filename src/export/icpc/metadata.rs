//! Writes `problem.yaml`.

use super::validators::Validators;
use super::version::Version;
use super::yaml;
use crate::error::Result;
use crate::export::files::Files;
use crate::hash::Hasher;
use crate::problem::Problem;
use crate::problem::statement::Statement;
use crate::sandbox::Limits;
use crate::suite::ProblemTools;
use crate::units::{ByteSize, seconds};

/// It depends on the id and the spec's title alone, so that a judge knows a revised problem again.
fn uuid(problem: &Problem) -> String {
    let title = match problem.title.trim() {
        "" => &problem.id,
        title => title,
    };
    let hash = Hasher::default()
        .add(&problem.id)
        .add(title)
        .finish()
        .to_hex();
    let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|digits| &hash[digits]);
    // The two eights mark the version and the variant of a UUID that is made in one's own way.
    format!("{a}-{b}-8{c}-8{d}-{e}")
}

pub fn add(
    files: &mut Files,
    tools: &ProblemTools,
    limits: Limits,
    is_scored: bool,
    validators: &Validators,
    notes: &mut Vec<String>,
) -> Result<()> {
    let problem = tools.problem;
    let time = limits.time.as_secs_f64();
    let title = Statement::read(problem, tools.encoding())?.title();
    let mut text = format!("name: {}\nuuid: {}\n", yaml::value(title), uuid(problem));
    match validators.version {
        Version::Modern => {
            text.insert_str(0, &modern_kind(problem, is_scored, notes));
            // The limit must be a multiple of the resolution. A label promises a verdict at the limit, and no
            // margin around it.
            let resolution = if time.fract() == 0.0 { 1.0 } else { time };
            text += &format!(
                "limits:\n  time_limit: {time:?}\n  time_resolution: {resolution:?}\n  \
                 time_multipliers:\n    ac_to_time_limit: 1.0\n    time_limit_to_tle: 1.0\n"
            );
        }
        Version::Legacy => {
            text += &legacy_kind(validators, is_scored);
            // With the usual factor of 5, the derived limit would often let slow solutions pass.
            text += "limits:\n  time_multiplier: 2\n  time_safety_margin: 1\n";
            files.add_text(".timelimit", format!("{time}\n"));
            notes.push(format!(
                "the time limit of {}, except to DOMjudge: problemtools and Kattis derive one in whole seconds",
                seconds(limits.time)
            ));
        }
    }
    text += &other_limits(problem, limits, notes);
    files.add_text("problem.yaml", text);
    if problem.languages.is_some() {
        notes.push("the list of permitted languages".into());
    }
    Ok(())
}

fn modern_kind(problem: &Problem, is_scored: bool, notes: &mut Vec<String>) -> String {
    if is_scored {
        notes.push(
            "the points, to BAPCtools and DOMjudge, which cannot judge this package; use `--to icpc-legacy` \
             for DOMjudge and problemtools"
                .into(),
        );
    }
    let kind = match (is_scored, problem.interactor.is_some()) {
        (false, false) => "pass-fail",
        (false, true) => "interactive",
        (true, false) => "scoring",
        (true, true) => "[scoring, interactive]",
    };
    format!("problem_format_version: 2025-09\ntype: {kind}\n")
}

fn legacy_kind(validators: &Validators, is_scored: bool) -> String {
    let judging = &validators.judging;
    let validation = match () {
        () if judging.interactive => "custom interactive",
        () if judging.writes_scores => "custom score",
        () if !judging.files.is_empty() => "custom",
        () => "default",
    };
    let kind = match is_scored {
        true => "type: scoring\ngrading:\n  show_test_data_groups: true",
        false => "type: pass-fail",
    };
    format!("{kind}\nvalidation: {validation}\n")
}

fn other_limits(problem: &Problem, limits: Limits, notes: &mut Vec<String>) -> String {
    if limits.processes > 1 {
        notes.push(format!(
            "the limit of {} processes: the judge sets its own",
            limits.processes
        ));
    }
    let mut lines = String::new();
    for (key, size) in [("memory", limits.memory), ("output", limits.output)] {
        let mib = size.0.div_ceil(ByteSize::mib(1).0);
        if ByteSize::mib(mib) != size {
            notes.push(format!(
                "the {key} limit of {size}: it is rounded up to {mib} MB"
            ));
        }
        lines += &format!("  {key}: {mib}\n");
    }
    let judge_seconds = problem.judge_time.as_secs_f64().ceil();
    if judge_seconds > 60.0 {
        lines += &format!("  validation_time: {judge_seconds}\n");
    }
    lines
}
