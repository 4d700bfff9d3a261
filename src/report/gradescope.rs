//! Gradescope's `results.json`.

use std::io::{self, Write};

use serde::Serialize;

use super::rows::{Rows, Scope, StudentRow, WorkRow};
use super::{json, phrase};
use crate::judge::{SubmissionResult, TestResult};
use crate::problem::{GroupScore, Verdict, whole_if_possible};
use crate::text::count;

/// Gradescope renders output as HTML unless it is told otherwise.
const TEXT: &str = "text";

#[derive(Serialize)]
struct Report {
    /// Without any score, Gradescope shows that the autograder failed, and records no grade.
    #[serde(flatten)]
    total: Option<Total>,
    output: String,
    output_format: &'static str,
    tests: Vec<TestCase>,
}

#[derive(Serialize)]
struct Total {
    #[serde(serialize_with = "whole_if_possible")]
    score: f64,
}

#[derive(Serialize)]
struct TestCase {
    name: String,
    name_format: &'static str,
    status: &'static str,
    /// Points belong to a problem's groups or to an assignment's problems, so a test has none.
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

impl Report {
    fn new(score: Option<f64>, lines: Vec<String>, tests: Vec<TestCase>) -> Self {
        Self {
            total: score.map(|score| Total { score }),
            output: lines.join("\n"),
            output_format: TEXT,
            tests,
        }
    }
}

pub fn write(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let report = match (rows.scope, &rows.students[..]) {
        (Scope::Submissions, _) => submissions(rows),
        (_, [student]) => assignment(rows, student),
        (_, students) => {
            let reason = format!(
                "No score: this file is for one student's work, and {} were graded. Pass --whole to take the upload as one student's.",
                count(students.len(), "student")
            );
            Report::new(None, vec![reason], Vec::new())
        }
    };
    json::write_line(&report, out)
}

fn assignment(rows: &Rows, row: &StudentRow) -> Report {
    let is_all_there = row.work.iter().all(|work| work.result.is_some());
    // Nobody reads a note before this score becomes the grade, so it must be final.
    let is_final = rows.extent.is_none() && (is_all_there || rows.unassigned.is_empty());
    let total = row.student.total.filter(|_| is_final);
    let mut tests = Vec::new();
    for work in &row.work {
        let mut case = problem_case(work);
        // Gradescope would add the problems' points up in place of a missing total.
        case.points = case.points.filter(|_| total.is_some());
        tests.push(case);
        let prefix = format!("{}: ", work.problem.name);
        let own = work.result.iter().flat_map(|it| &it.tests);
        tests.extend(own.map(|it| test(&prefix, it)));
    }
    let outcome = phrase::earned(total, rows.course.full_points());
    let lines = [
        vec![format!("{}: {outcome}", rows.title)],
        Vec::from_iter((row.student.late == Some(true)).then(|| "handed in late".into())),
        rows.blanks(),
        Vec::from_iter(rows.unassigned.iter().map(|it| it.file.to_string())),
        rows.replacements(),
        rows.notes.clone(),
    ];
    Report::new(total, lines.concat(), tests)
}

/// The groups are only text here, so that their points are not added a second time.
fn problem_case(work: &WorkRow) -> TestCase {
    let mut lines = Vec::from_iter(work.score().map(|score| format!("earned {score}")));
    lines.extend(work.remark.clone());
    lines.extend(work.result.map(overview));
    let scored = work.result.filter(|_| work.points.is_some());
    lines.extend(scored.into_iter().flat_map(phrase::group_scores));
    let points = work.points.map(|score| Points {
        score,
        max_score: work.problem.points,
    });
    let name = phrase::problem(&work.problem.name, &work.problem.title);
    case(name, work.verdict, points, lines.join("\n"))
}

fn submissions(rows: &Rows) -> Report {
    let judged = Vec::from_iter(rows.results().filter(|it| !phrase::is_skipped(it)));
    let is_open = |result: &SubmissionResult| {
        result.grade().is_none() && (result.unrunnable || !phrase::is_skipped(result))
    };
    // They all answer one problem, so a sum would pay twice for the same solution.
    let best = judged
        .iter()
        .filter_map(|result| Some((result.grade()?, result.max_score)))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let total = best
        .filter(|(score, max_score)| score >= max_score || !rows.results().any(is_open))
        .map(|(score, _)| score);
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
    let lines = [rows.notes.clone(), rows.results().map(overview).collect()];
    Report::new(total, lines.concat(), tests)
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

fn case(
    name: String,
    verdict: Option<Verdict>,
    points: Option<Points>,
    output: String,
) -> TestCase {
    let status = if verdict == Some(Verdict::Ac) {
        "passed"
    } else {
        "failed"
    };
    TestCase {
        name,
        name_format: TEXT,
        status,
        points,
        output,
        output_format: TEXT,
    }
}

fn group(prefix: &str, group: &GroupScore) -> TestCase {
    let points = Points {
        score: group.score,
        max_score: group.max_score,
    };
    let output = group.verdict.map_or("not run", Verdict::meaning).into();
    case(
        format!("{prefix}group {}", group.name),
        group.verdict,
        Some(points),
        output,
    )
}

fn test(prefix: &str, test: &TestResult) -> TestCase {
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
    case(format!("{prefix}{}", test.name), test.verdict, None, output)
}
