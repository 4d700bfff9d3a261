//! What `audit` prints for a person.

use super::{labelled, painted, table};
use crate::search::{Audit, Hole};
use crate::text::{count, visible, visible_lines};

/// One row for each of `ids`, also for those that could not be audited.
pub fn overview(ids: &[String], audits: &[Audit]) -> String {
    let mut audits = audits.iter().peekable();
    let row = |id: &String| {
        let found = audits.next_if(|audit| audit.problem == *id).map(findings);
        vec![
            visible(id.as_bytes(), 80),
            found.unwrap_or("not audited".into()),
        ]
    };
    table(&Vec::from_iter(ids.iter().map(row)))
}

fn findings(audit: &Audit) -> String {
    let mut findings = vec![count(audit.holes.len(), "hole")];
    for (number, noun, state) in [
        (audit.pinned.len(), "test", "pinned"),
        (audit.unbroken().count(), "wrong solution", "not caught"),
        (audit.unreached_bounds.len(), "bound", "not reached"),
    ] {
        findings.extend((number > 0).then(|| format!("{} {state}", count(number, noun))));
    }
    findings.extend(audit.incomplete.then(|| "incomplete".into()));
    findings.join(", ")
}

pub fn describe(audit: &Audit) -> String {
    let name = |name: &str| format!("  {}", visible(name.as_bytes(), 80));
    let mut text = format!("{} · {}\n", audit.problem, count(audit.tests, "test"));
    if audit.bounds > 0 {
        text += &format!(
            "\nBounds: {} of {} reached\n",
            audit.bounds - audit.unreached_bounds.len(),
            audit.bounds
        );
        text.extend(
            audit
                .unreached_bounds
                .iter()
                .map(|bound| format!("  no test has {bound}\n")),
        );
    }
    if audit.answers.distinct > 0 {
        let shares = audit.answers.commonest.iter();
        let rows: Vec<_> = shares
            .map(|it| vec![format!("  {:>3.0}%", 100.0 * it.share), it.answer.clone()])
            .collect();
        let lines = count(audit.answers.distinct, "different line");
        text += &format!("\nAnswers: {lines}\n{}", table(&rows));
    }
    if !audit.wrong_submissions.is_empty() {
        let catchers = |tests: &[String]| match tests {
            [] => "no test".into(),
            [_, _, _, _, ..] => format!(
                "{} ({}, ...)",
                count(tests.len(), "test"),
                tests[..2].join(", ")
            ),
            few => format!("only {}", few.join(", ")),
        };
        let rows: Vec<_> = audit
            .wrong_submissions
            .iter()
            .map(|it| vec![name(&it.submission), catchers(&it.caught_by)])
            .collect();
        text += &format!("\nWrong submissions are caught by\n{}", table(&rows));
    }
    let mut rows = vec![
        ["Mutants of", "caught", "holes", "no difference found"]
            .map(String::from)
            .to_vec(),
    ];
    for source in &audit.sources {
        let counts =
            [source.caught, source.holes, source.no_difference].map(|count| count.to_string());
        let cells = source.skipped.as_ref().map_or(counts, |reason| {
            ["-".into(), "-".into(), format!("skipped: {reason}")]
        });
        rows.push([&[name(&source.source)], &cells[..]].concat());
    }
    text += &format!("\n{}", table(&rows));
    text.extend(audit.holes.iter().map(hole));
    let total = |part: fn(&crate::search::SourceTally) -> usize| {
        audit.sources.iter().map(part).sum::<usize>()
    };
    let (caught, alike) = (total(|it| it.caught), total(|it| it.no_difference));
    let unbroken = Vec::from_iter(audit.unbroken().map(|it| name(&it.submission)));
    let mut holes = count(audit.holes.len(), "hole");
    if !unbroken.is_empty() {
        text += &format!(
            "\nLabelled wrong, but passed by every test and fresh input:\n{}\n\
             Pin an input that breaks each, or change its label; `--harden` looks for one that times out\n",
            unbroken.join("\n")
        );
        holes = format!("{} passing", count(unbroken.len(), "wrong submission"));
        if !audit.holes.is_empty() {
            holes += &format!(", {}", count(audit.holes.len(), "hole"));
        }
    }
    text += &format!("\n{caught} caught, {holes}, {alike} with no difference found\n");
    text + &match () {
        () if audit.incomplete => "Interrupted, so these counts are incomplete\n".into(),
        () if !audit.pinned.is_empty() => format!("Pinned {}\n", audit.pinned.join(", ")),
        () if !audit.holes.is_empty() => {
            format!(
                "`--harden` closes them with {}\n",
                count(audit.killing_inputs.len(), "input")
            )
        }
        () => String::new(),
    }
}

fn hole(hole: &Hole) -> String {
    let source = visible(hole.source.as_bytes(), 80);
    let change = match hole.line {
        Some(line) => format!(
            "{source}:{line}\n  - {}\n  + {}",
            hole.original, hole.changed
        ),
        None => format!("{source}, as it stands"),
    };
    let input = labelled("  input  ", &visible_lines(hole.input.as_bytes(), 6, 100));
    format!(
        "\nHole: {change}\n{input}  {}  {}\n",
        painted(hole.verdict),
        hole.message
    )
}
