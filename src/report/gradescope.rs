//! Gradescope's `results.json`.

use std::io::{self, Write};

use serde::Serialize;

use super::{json, phrase};
use crate::judge::{Grading, SubmissionResult, TestResult};
use crate::problem::{GroupScore, Verdict, whole_if_possible};

/// Gradescope renders output as HTML unless it is told otherwise.
const TEXT: &str = "text";

#[derive(Serialize)]
struct Report {
    /// Without any score, Gradescope shows that the autograder failed, and records no grade.
    #[serde(flatten)]
    total: Option<Total>,
    output: String,
    output_format: &'static str,
    tests: Vec<Entry>,
}

#[derive(Serialize)]
struct Total {
    #[serde(serialize_with = "whole_if_possible")]
    score: f64,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    name_format: &'static str,
    status: &'static str,
    /// Points belong to groups, so a test has none.
    #[serde(flatten)]
    points: Option<Points>,
    output: String,
    output_format: &'static str,
}

#[derive(Serialize)]
struct Points {
    #[serde(serialize_with = "whole_if_possible")]
    score: f64,
    #[serde(serialize_with = "whole_if_possible")]
    max_score: f64,
}

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let judged: Vec<_> = grading
        .results
        .iter()
        .filter(|result| !phrase::is_skipped(result))
        .collect();
    let is_open = |result: &SubmissionResult| {
        result.grade().is_none() && (result.unrunnable || !phrase::is_skipped(result))
    };
    // They all answer one problem, so a sum would pay twice for the same solution.
    let best = judged
        .iter()
        .filter_map(|result| Some((result.grade()?, result.max_score)))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let total = best
        .filter(|(score, max_score)| score >= max_score || !grading.results.iter().any(is_open))
        .map(|(score, _)| Total { score });
    let mut tests = Vec::new();
    for result in &judged {
        let prefix = if judged.len() > 1 {
            format!("{}: ", result.submission)
        } else {
            String::new()
        };
        // Gradescope would add the groups' points up in place of a missing total.
        tests.extend(
            result
                .groups
                .iter()
                .filter(|_| total.is_some())
                .map(|it| group(&prefix, it)),
        );
        tests.extend(result.tests.iter().map(|it| test(&prefix, it)));
    }
    let lines: Vec<_> = phrase::notes(grading)
        .into_iter()
        .chain(grading.results.iter().map(overview))
        .collect();
    json::write_line(
        &Report {
            total,
            output: lines.join("\n"),
            output_format: TEXT,
            tests,
        },
        out,
    )
}

fn overview(result: &SubmissionResult) -> String {
    let verdict = result
        .verdict
        .map_or("no verdict".into(), |verdict| verdict.to_string());
    let message = phrase::own_message(result)
        .map(|message| format!("\n{message}"))
        .unwrap_or_default();
    format!(
        "{}: {verdict} · {}{message}",
        phrase::name(result),
        phrase::summary(result)
    )
}

fn entry(name: String, verdict: Option<Verdict>, points: Option<Points>, output: String) -> Entry {
    let status = if verdict == Some(Verdict::Ac) {
        "passed"
    } else {
        "failed"
    };
    Entry {
        name,
        name_format: TEXT,
        status,
        points,
        output,
        output_format: TEXT,
    }
}

fn group(prefix: &str, group: &GroupScore) -> Entry {
    let points = Points {
        score: group.score,
        max_score: group.max_score,
    };
    let output = group.verdict.map_or("not run", Verdict::meaning).into();
    entry(
        format!("{prefix}group {}", group.name),
        group.verdict,
        Some(points),
        output,
    )
}

fn test(prefix: &str, test: &TestResult) -> Entry {
    let message = phrase::test_message(test);
    let output = match test.verdict {
        None => format!("not run: {message}"),
        Some(verdict) => {
            let (time, memory) = (phrase::time(test.cpu_ms), phrase::memory(test.memory_kib));
            format!(
                "{verdict} · {time} · {memory}\n{message}\n{}",
                phrase::evidence(test)
            )
            .trim_end()
            .into()
        }
    };
    entry(format!("{prefix}{}", test.name), test.verdict, None, output)
}
