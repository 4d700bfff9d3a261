//! Gradescope's `results.json`.

use std::io::{self, Write};

use serde::Serialize;

use super::{json, phrase};
use crate::course::{Course, CourseProblem, Student, Work};
use crate::judge::{Grading, SubmissionResult, TestResult};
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

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    let report = match &grading.course {
        None => submissions(grading),
        Some(course) => match &course.students[..] {
            [student] => assignment(grading, course, student),
            students => {
                let reason = format!(
                    "No score: this file is for one student's work, and {} were graded. Pass --whole to take the upload as one student's.",
                    count(students.len(), "student")
                );
                Report::new(None, vec![reason], Vec::new())
            }
        },
    };
    json::write_line(&report, out)
}

fn assignment(grading: &Grading, course: &Course, student: &Student) -> Report {
    let is_all_there = student.work.iter().all(|work| work.result.is_some());
    // Nobody reads a note before this score becomes the grade, so it must be final.
    let is_final =
        phrase::extent(grading).is_none() && (is_all_there || course.unassigned.is_empty());
    let total = student.total.filter(|_| is_final);
    let mut tests = Vec::new();
    for (work, problem) in student.work.iter().zip(&course.problems) {
        let mut case = problem_case(grading, problem, work);
        // Gradescope would add the problems' points up in place of a missing total.
        case.points = case.points.filter(|_| total.is_some());
        tests.push(case);
        let prefix = format!("{}: ", problem.name);
        let results = phrase::result_of(grading, work).into_iter();
        tests.extend(results.flat_map(|it| &it.tests).map(|it| test(&prefix, it)));
    }
    let outcome = total.map_or("no score".into(), |_| phrase::total(course, student));
    let lines = [
        vec![format!("{}: {outcome}", phrase::course_title(course))],
        phrase::blanks(grading, course),
        course.unassigned.iter().map(phrase::unassigned).collect(),
        phrase::replacements(grading, course),
        phrase::notes(grading),
    ];
    Report::new(total, lines.concat(), tests)
}

/// The groups are only text here, so that their points are not added a second time.
fn problem_case(grading: &Grading, problem: &CourseProblem, work: &Work) -> TestCase {
    let result = phrase::result_of(grading, work);
    let earned = work.points.map(|it| phrase::score(it, problem.points));
    let mut lines = Vec::from_iter(earned.map(|earned| format!("earned {earned}")));
    lines.extend(phrase::remark(grading, work));
    lines.extend(result.map(overview));
    let scored = result.filter(|_| work.points.is_some());
    lines.extend(scored.into_iter().flat_map(phrase::group_scores));
    let points = work.points.map(|score| Points {
        score,
        max_score: problem.points,
    });
    let verdict = result.and_then(|result| result.verdict);
    let name = phrase::problem_title(problem);
    case(name, verdict, points, lines.join("\n"))
}

fn submissions(grading: &Grading) -> Report {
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
    let lines: Vec<_> = phrase::notes(grading)
        .into_iter()
        .chain(grading.results.iter().map(overview))
        .collect();
    Report::new(total, lines, tests)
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
