//! Made-up results for the tests of the reports.

mod course;
mod formats;
mod hostile;
mod merging;
mod since;

use super::{Format, Options};
use crate::course::{Course, CourseProblem, Student, Unassigned, Work};
use crate::judge::{ShownLimits, Skip, SubmissionResult, TestResult};
use crate::problem::{Scoring, Verdict};
use crate::results::{Grading, Results};
use crate::sandbox::Isolation;
use crate::verify::{Check, ProblemChecks, Status, Verification};

/// Only the first test is a sample.
fn test(index: usize, verdict: Verdict) -> TestResult {
    let passed = TestResult {
        name: if index == 0 {
            "sample-1".into()
        } else {
            format!("edge-{index}")
        },
        verdict: Some(verdict),
        cpu_ms: 14.0,
        memory_kib: 7270,
        exit_code: Some(0),
        sample: index == 0,
        ..TestResult::default()
    };
    if verdict == Verdict::Ac {
        return passed;
    }
    TestResult {
        message: format!("line 1: expected 4{index}, got -1"),
        input: format!("17 5{index}"),
        diff: format!("- 4{index}\n+ -1"),
        stderr: format!("debug {index}"),
        ..passed
    }
}

fn submission(name: &str, verdicts: &[Verdict]) -> SubmissionResult {
    let mut result = SubmissionResult {
        problem: "17071".into(),
        title: "Hide and Seek 5".into(),
        submission: name.into(),
        language: "cpp".into(),
        language_name: "C++17".into(),
        isolation: Isolation::Full,
        limits: ShownLimits {
            time_ms: 250,
            memory_kib: 512 << 10,
        },
        base_limits: None,
        suite_hash: "5e".into(),
        submission_hash: "ab".into(),
        likeness: None,
        verdict: None,
        skipped: None,
        unrunnable: false,
        message: String::new(),
        file: String::new(),
        hints: Vec::new(),
        debug: false,
        interactive: false,
        score: Some(0.0),
        max_score: 100.0,
        groups: Vec::new(),
        tests: verdicts
            .iter()
            .enumerate()
            .map(|(index, &verdict)| test(index, verdict))
            .collect(),
    };
    if !verdicts.is_empty() {
        result.conclude(&Scoring::PassFail);
    }
    result
}

fn uncompilable(name: &str, message: &str) -> SubmissionResult {
    SubmissionResult {
        verdict: Some(Verdict::Ce),
        message: message.into(),
        ..submission(name, &[])
    }
}

fn skipped(name: &str, reason: &str) -> SubmissionResult {
    SubmissionResult {
        skipped: Some(reason.to_owned().into()),
        ..submission(name, &[])
    }
}

fn graded(results: Vec<SubmissionResult>) -> Results {
    Results::Grade(Grading {
        results,
        ..Grading::default()
    })
}

/// `sum` for 40 points and `max` for 60, with a share for each test. Work without tests was not handed in.
fn assignment(class: &[(&str, [&[Verdict]; 2])]) -> Grading {
    let problems = [("sum", 40.0), ("max", 60.0)].map(|(name, points)| CourseProblem {
        name: name.into(),
        title: String::new(),
        points,
        scoring: None,
    });
    let (mut students, mut results) = (Vec::new(), Vec::new());
    for (name, verdicts) in class {
        let mut work = vec![Work::default(); problems.len()];
        for index in (0..problems.len()).filter(|&index| !verdicts[index].is_empty()) {
            let file = format!("{name}/{}.c", problems[index].name);
            let mut result = submission(&file, verdicts[index]);
            result.conclude(&Scoring::PerTest);
            work[index].result = Some(results.len());
            results.push(result);
        }
        students.push(Student {
            name: (*name).into(),
            id: None,
            late: None,
            work,
            total: None,
        });
    }
    let mut grading = Grading {
        course: Some(Course {
            assignment: Some("Homework".into()),
            problems: problems.into(),
            students,
            ..Course::default()
        }),
        results,
        ..Grading::default()
    };
    grading.add_up_points();
    grading
}

fn stray(file: &str, student: Option<usize>) -> Unassigned {
    Unassigned {
        file: file.into(),
        student,
        reason: "it fits nothing".into(),
        problems: Vec::new(),
    }
}

fn check(name: &str, status: Status, message: &str, result: Option<SubmissionResult>) -> Check {
    Check {
        name: name.into(),
        status,
        message: message.into(),
        file: Some(name.into()),
        result,
        is_submission: false,
        timing: None,
    }
}

fn verification(checks: Vec<Check>) -> Verification {
    let problem = ProblemChecks {
        lacks: Vec::new(),
        partial: false,
        limits: None,
        problem: "17071".into(),
        title: String::new(),
        suite_hash: "5e".into(),
        checks,
        time_limit: None,
    };
    Verification {
        problems: vec![problem],
        ..Verification::default()
    }
}

fn raw(results: &Results, format: Format, options: Options) -> String {
    let mut bytes = Vec::new();
    results.write(format, options, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// With the default options, and without colours.
fn text(results: &Results, format: Format) -> String {
    anstream::adapter::strip_str(&raw(results, format, Options::default())).to_string()
}

fn formats_for(results: &Results) -> impl Iterator<Item = Format> {
    let all = <Format as clap::ValueEnum>::value_variants()
        .iter()
        .copied();
    all.filter(move |format| matches!(results, Results::Grade(_)) || format.suits_verify())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
