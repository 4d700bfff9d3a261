//! Writes `problem.yaml` and the statement.

use super::yaml;
use crate::error::Result;
use crate::export::files::Files;
use crate::hash::Hasher;
use crate::problem::statement::{self, Statement};
use crate::problem::{Problem, Scoring};
use crate::sandbox::Limits;
use crate::suite::{ProblemTools, Suite};
use crate::units::ByteSize;

fn title(problem: &Problem) -> &str {
    match problem.title.trim() {
        "" => &problem.id,
        title => title,
    }
}

/// It depends on the id and the title alone, so that a judge knows a revised problem again.
fn uuid(problem: &Problem) -> String {
    let mut hasher = Hasher::default();
    let hash = hasher
        .add(&problem.id)
        .add(title(problem))
        .finish()
        .to_hex();
    let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|digits| &hash[digits]);
    // The two eights mark the version and the variant of a UUID that is made in one's own way.
    format!("{a}-{b}-8{c}-8{d}-{e}")
}

pub fn settings(
    problem: &Problem,
    limits: Limits,
    scoring: &Scoring,
    notes: &mut Vec<String>,
) -> String {
    let kind = match (*scoring != Scoring::PassFail, problem.interactor.is_some()) {
        (false, false) => "pass-fail",
        (false, true) => "interactive",
        (true, false) => "scoring",
        (true, true) => "[scoring, interactive]",
    };
    if *scoring != Scoring::PassFail {
        notes.push(
            "the points, in DOMjudge, which does not read this version's keys for them".into(),
        );
    }
    if limits.processes > 1 {
        notes.push(format!(
            "the limit of {} processes: the judge sets its own",
            limits.processes
        ));
    }
    let mut mib = |what: &str, size: ByteSize| {
        let mib = size.0.div_ceil(ByteSize::mib(1).0);
        if ByteSize::mib(mib) != size {
            notes.push(format!(
                "the {what} limit of {size}: it is rounded up to {mib} MB"
            ));
        }
        mib
    };
    let time = limits.time.as_secs_f64();
    let mut lines = vec![
        "problem_format_version: 2025-09".into(),
        format!("type: {kind}"),
        format!("name: {}", yaml::value(title(problem))),
        format!("uuid: {}", uuid(problem)),
        "limits:".into(),
        format!("  time_limit: {time:?}"),
        // The limit must be a multiple of the resolution.
        format!(
            "  time_resolution: {:?}",
            if time.fract() == 0.0 { 1.0 } else { time }
        ),
        // A label promises a verdict at the limit, and no margin around it.
        "  time_multipliers:\n    ac_to_time_limit: 1.0\n    time_limit_to_tle: 1.0".into(),
        format!("  memory: {}", mib("memory", limits.memory)),
        format!("  output: {}", mib("output", limits.output)),
    ];
    let judge_seconds = problem.judge_time.as_secs_f64().ceil();
    if judge_seconds > 60.0 {
        lines.push(format!("  validation_time: {judge_seconds}"));
    }
    if problem.languages.is_some() {
        notes.push("the list of permitted languages".into());
    }
    lines.join("\n") + "\n"
}

pub fn add_statement(
    files: &mut Files,
    tools: &ProblemTools,
    suite: &Suite,
    notes: &mut Vec<String>,
) -> Result<()> {
    let problem = tools.problem;
    let statement = Statement::read(problem, tools.encoding())?;
    for warning in statement.warnings() {
        tools.request.events.warn(warning);
    }
    if !statement.is_written() {
        notes.push("a statement: there is no statement.md".into());
    }
    if statement.is_from_latex() {
        notes.push("the statement's LaTeX: it became Markdown, so read it over".into());
    }
    let text = statement.without_title_samples_and_limits();
    if text.contains("![") {
        notes.push("the statement's images: copy them into statement/".into());
    }
    files.add_text("statement/problem.en.md", text);
    let samples = statement::samples(problem, |name, _| {
        let sample = suite.tests.iter().find(|test| test.name == name);
        Ok(sample.map(|test| test.answer.clone()))
    })?;
    // DOMjudge reads no Markdown, and adds nothing to this file.
    files.add_text("problem.txt", statement.markdown(&samples));
    Ok(())
}
