//! The checks of each problem, a table of its submissions, and then every failure in full.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::groups::scores_by_group;
use super::style::{coloured, headings, notes, verdict};
use crate::judge::SubmissionResult;
use crate::problem::Verdict;
use crate::report::phrase;
use crate::report::terminal::{BOLD, DIM, GREEN, RED, indented, styled, table};
use crate::verify::{Check, ProblemChecks, Status, Verification};

pub fn write(verification: &Verification, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    for problem in &verification.problems {
        writeln!(
            out,
            "{}",
            styled(BOLD, phrase::problem(&problem.problem, &problem.title))
        )?;
        for rows in [
            plain_checks(problem),
            submissions(problem, verbose),
            scores_by_group(problem),
        ] {
            if !rows.is_empty() {
                writeln!(out, "{}", indented(2, &table(&rows)))?;
            }
        }
        let range = phrase::time_range(problem);
        if !range.is_empty() {
            let text = range.join("\n") + "\n" + &notes(phrase::margin_warnings(problem));
            writeln!(out, "{}", indented(2, &text))?;
        }
    }
    for problem in &verification.problems {
        for check in problem
            .checks
            .iter()
            .filter(|check| phrase::has_failed(check))
        {
            let file = check
                .file
                .as_ref()
                .map(|file| format!(" ({file})"))
                .unwrap_or_default();
            writeln!(
                out,
                "{} {} {}{file}",
                status(check.status),
                problem.problem,
                check.name
            )?;
            writeln!(
                out,
                "{}",
                indented(4, &coloured(&phrase::check_failure(check)))
            )?;
        }
    }
    if verification.problems.len() > 1 {
        let rows = Vec::from_iter(verification.problems.iter().map(overview));
        writeln!(out, "{}", table(&rows))?;
    }
    writeln!(
        out,
        "{}{}",
        notes(phrase::check_notes(verification)),
        phrase::check_summary(verification)
    )
}

/// A problem in one row: the checks that failed, and what it lacks.
fn overview(problem: &ProblemChecks) -> Vec<String> {
    let failed = Vec::from_iter(problem.checks.iter().filter(|it| phrase::has_failed(it)));
    let worst = (failed.iter().map(|check| check.status)).max_by_key(|status| status.exit());
    let is_run = problem.checks.iter().all(|it| it.status != Status::Skipped);
    let names = Vec::from_iter(failed.iter().map(|check| &*check.name));
    let mut remarks = vec![names.join(", "), phrase::lacks(&problem.lacks)];
    remarks.insert(
        1,
        if is_run {
            String::new()
        } else {
            "some checks were skipped".into()
        },
    );
    remarks.retain(|remark| !remark.is_empty());
    let status = status(worst.unwrap_or(Status::Passed));
    vec![status, problem.problem.clone(), remarks.join("; ")]
}

fn status(status: Status) -> String {
    let style = match status {
        Status::Passed => GREEN,
        Status::Skipped => DIM,
        Status::Failed | Status::Unreadable | Status::Error => RED.bold(),
    };
    styled(style, phrase::status(status))
}

fn plain_checks(problem: &ProblemChecks) -> Vec<Vec<String>> {
    let row = |it: &Check| {
        vec![
            status(it.status),
            it.name.clone(),
            phrase::first_line(&it.message).into(),
        ]
    };
    problem
        .checks
        .iter()
        .filter(|check| check.result.is_none())
        .map(row)
        .collect()
}

fn submissions(problem: &ProblemChecks, verbose: bool) -> Vec<Vec<String>> {
    let judged: Vec<(&Check, &SubmissionResult)> = problem
        .checks
        .iter()
        .filter_map(|check| Some((check, check.result.as_ref()?)))
        .collect();
    if judged.is_empty() {
        return Vec::new();
    }
    let seen: BTreeSet<Verdict> = judged
        .iter()
        .flat_map(|(_, result)| &result.tests)
        .filter_map(|test| test.verdict)
        .collect();
    let mut heading = headings(["submission", "verdict"]);
    heading.extend(
        seen.iter()
            .map(|verdict| styled(DIM, format!("{verdict:>3}"))),
    );
    heading.extend(headings(["slowest", "margin", "label"]));
    let row = |(check, result): (&Check, &SubmissionResult)| {
        let mut row = vec![check.name.clone(), verdict(result.verdict)];
        for &column in &seen {
            row.push(
                match result
                    .tests
                    .iter()
                    .filter(|test| test.verdict == Some(column))
                    .count()
                {
                    0 => styled(DIM, "  ·"),
                    count => format!("{count:>3}"),
                },
            );
        }
        let timed = [
            format!("{:>7}", phrase::time(result.slowest_ms())),
            phrase::margin(result),
        ];
        row.extend(if result.tests.iter().any(|test| test.verdict.is_some()) {
            timed
        } else {
            Default::default()
        });
        let explained = verbose || check.status == Status::Skipped;
        let remark = if explained {
            phrase::first_line(&check.message)
        } else {
            ""
        };
        row.push(format!("{}  {remark}", status(check.status)));
        row
    };
    [heading]
        .into_iter()
        .chain(judged.into_iter().map(row))
        .collect()
}
