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
    #[serde(serialize_with = "whole_if_possible")]
    score: f64,
    output: String,
    output_format: &'static str,
    tests: Vec<Entry>,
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
    let judged: Vec<_> = grading.results.iter().filter(|result| !phrase::is_skipped(result)).collect();
    let mut tests = Vec::new();
    for result in &judged {
        let prefix = if judged.len() > 1 { format!("{}: ", result.submission) } else { String::new() };
        tests.extend(result.groups.iter().map(|it| group(&prefix, it)));
        tests.extend(result.tests.iter().map(|it| test(&prefix, it)));
    }
    // They all answer one problem, so a sum would pay twice for the same solution.
    let score = judged.iter().map(|result| result.score).reduce(f64::max).unwrap_or(0.0);
    let lines: Vec<_> =
        phrase::notes(grading).into_iter().chain(grading.results.iter().map(overview)).collect();
    json::write_line(&Report { score, output: lines.join("\n"), output_format: TEXT, tests }, out)
}

fn overview(result: &SubmissionResult) -> String {
    let verdict = result.verdict.map_or("no verdict".into(), |verdict| verdict.to_string());
    let message = phrase::own_message(result).map(|message| format!("\n{message}")).unwrap_or_default();
    format!("{}: {verdict} · {}{message}", result.submission, phrase::summary(result))
}

fn entry(name: String, verdict: Option<Verdict>, points: Option<Points>, output: String) -> Entry {
    let status = if verdict == Some(Verdict::Ac) { "passed" } else { "failed" };
    Entry { name, name_format: TEXT, status, points, output, output_format: TEXT }
}

fn group(prefix: &str, group: &GroupScore) -> Entry {
    let points = Points { score: group.score, max_score: group.max_score };
    let output = group.verdict.map_or("not run", Verdict::meaning).into();
    entry(format!("{prefix}group {}", group.name), group.verdict, Some(points), output)
}

fn test(prefix: &str, test: &TestResult) -> Entry {
    let message = phrase::test_message(test);
    let output = match test.verdict {
        None => format!("not run: {message}"),
        Some(verdict) => {
            let (time, memory) = (phrase::time(test.cpu_ms), phrase::memory(test.memory_kib));
            format!("{verdict} · {time} · {memory}\n{message}\n{}", phrase::evidence(test)).trim_end().into()
        }
    };
    entry(format!("{prefix}{}", test.name), test.verdict, None, output)
}
