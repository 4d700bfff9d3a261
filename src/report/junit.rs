//! JUnit XML: a suite per submission with a case per test, or a suite per problem with a case per student
//! or check.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::phrase;
use super::rows::{Rows, Scope, StudentRow, WorkRow};
use crate::course::Unassigned;
use crate::error::Exit;
use crate::judge::{Shard, SubmissionResult, TestResult};
use crate::problem::Verdict;
use crate::verify::{Check, ProblemChecks, Status, Verification};

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Skipped,
    Failure,
    Error,
}

impl Outcome {
    fn of(verdict: Option<Verdict>) -> Self {
        match verdict {
            None => Self::Skipped,
            Some(Verdict::Ac) => Self::Passed,
            Some(Verdict::Je) => Self::Error,
            Some(_) => Self::Failure,
        }
    }
}

/// What a case stands for.
#[derive(Clone, Copy)]
enum Case<'a> {
    Test(&'a TestResult),
    /// What happened outside any test, such as a compile error.
    Submission(&'a SubmissionResult),
    /// All that one student did for one problem.
    Work(&'a StudentRow<'a>, &'a WorkRow<'a>),
    Unassigned(&'a Unassigned),
    Check(&'a Check),
    Mark(Outcome, &'a str),
}

impl<'a> Case<'a> {
    fn name(self) -> String {
        match self {
            Self::Test(test) => test.name.clone(),
            Self::Submission(_) => "submission".into(),
            Self::Work(student, work) => match work.result {
                Some(_) if student.student.late == Some(true) => {
                    format!("{}: {} (late)", student.label, work.file)
                }
                Some(_) => format!("{}: {}", student.label, work.file),
                None => student.label.clone(),
            },
            Self::Unassigned(file) => file.file.clone(),
            Self::Check(check) => check.name.clone(),
            Self::Mark(_, mark) => mark.split(':').next().unwrap_or(mark).into(),
        }
    }

    fn outcome(self) -> Outcome {
        match self {
            Self::Test(test) => Outcome::of(test.verdict),
            Self::Submission(result) if result.unrunnable => Outcome::Error,
            Self::Submission(result) => Outcome::of(result.verdict),
            Self::Work(_, work) => match work.result {
                None => work.points.map_or(Outcome::Error, |_| Outcome::Failure),
                Some(result) => match result.exit() {
                    Exit::Success => Outcome::of(result.verdict),
                    Exit::Rejected => Outcome::Failure,
                    _ => Outcome::Error,
                },
            },
            Self::Unassigned(_) => Outcome::Error,
            Self::Check(check) => match check.status {
                Status::Passed => Outcome::Passed,
                Status::Skipped => Outcome::Skipped,
                Status::Failed => Outcome::Failure,
                Status::Unreadable | Status::Error => Outcome::Error,
            },
            Self::Mark(outcome, _) => outcome,
        }
    }

    fn seconds(self) -> f64 {
        let result = match self {
            Self::Test(test) => return test.cpu_ms / 1000.0,
            Self::Work(_, work) => work.result,
            Self::Check(check) => check.result.as_ref(),
            Self::Submission(_) | Self::Unassigned(_) | Self::Mark(..) => None,
        };
        let tests = result.iter().flat_map(|it| &it.tests);
        tests.fold(0.0, |sum, it| sum + it.cpu_ms / 1000.0)
    }

    /// Its first line also serves as the message.
    fn details(self) -> String {
        match self {
            Self::Test(test) if test.failed() => phrase::failure(test),
            Self::Test(test) => phrase::test_message(test),
            Self::Submission(result) => {
                format!(
                    "{}\n{}",
                    phrase::summary(result),
                    phrase::explanation(result)
                )
            }
            Self::Work(_, work) => {
                let explanation = work.result.map(phrase::explanation).unwrap_or_default();
                format!("{}\n{explanation}", work.outcome())
            }
            Self::Unassigned(file) => file.to_string(),
            Self::Check(check) => phrase::check_failure(check),
            Self::Mark(_, mark) => mark.into(),
        }
    }
}

type Suite<'a> = (String, Vec<Case<'a>>);

pub fn grade(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    fn suite(result: &SubmissionResult) -> Suite<'_> {
        let mut cases: Vec<_> = result.tests.iter().map(Case::Test).collect();
        let unexplained =
            result.verdict == Some(Verdict::Je) && phrase::own_message(result).is_some();
        if cases.is_empty() || unexplained {
            cases.push(Case::Submission(result));
        }
        (
            format!("{}/{}", result.problem, phrase::name(result)),
            cases,
        )
    }
    let suites = match rows.scope {
        Scope::Submissions => rows.results().map(suite).collect(),
        Scope::Download | Scope::Assignment => course_suites(rows),
    };
    write(suites, rows.incomplete, rows.shard, out)
}

fn course_suites<'a>(rows: &'a Rows) -> Vec<Suite<'a>> {
    let mut suites = Vec::new();
    for (index, problem) in rows.problems.iter().enumerate() {
        let case = |it: &'a StudentRow| Some(Case::Work(it, it.work.get(index)?));
        let cases = rows.students.iter().filter_map(case);
        suites.push((problem.name.into(), cases.collect()));
    }
    let files = Vec::from_iter(rows.unassigned.iter().map(|it| Case::Unassigned(it.file)));
    suites.extend((!files.is_empty()).then(|| ("unassigned files".into(), files)));
    suites
}

pub fn verify(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    fn suite(problem: &ProblemChecks) -> Suite<'_> {
        (
            problem.problem.clone(),
            problem.checks.iter().map(Case::Check).collect(),
        )
    }
    write(
        verification.problems.iter().map(suite).collect(),
        verification.incomplete,
        verification.shard,
        out,
    )
}

fn write(
    suites: Vec<Suite>,
    incomplete: bool,
    shard: Option<Shard>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (errors, skips) = (phrase::marks(incomplete, None), phrase::marks(false, shard));
    let mut marks: Vec<_> = errors
        .iter()
        .map(|mark| Case::Mark(Outcome::Error, mark))
        .collect();
    marks.extend(skips.iter().map(|mark| Case::Mark(Outcome::Skipped, mark)));
    let suites: Vec<Suite> = suites
        .into_iter()
        .chain((!marks.is_empty()).then(|| ("hideseek".into(), marks)))
        .collect();

    let mut report = Report::new("hideseek");
    let mut suite_names = HashMap::new();
    for (name, cases) in &suites {
        report.add_test_suite(test_suite(&unique(name, &mut suite_names), cases));
    }
    report.set_time(
        report
            .test_suites
            .iter()
            .filter_map(|it| it.time)
            .fold(Duration::ZERO, Duration::saturating_add),
    );
    // Writing the text here keeps the kind of an I/O error, such as a closed pipe.
    let xml = report.to_string().map_err(io::Error::other)?;
    out.write_all(xml.as_bytes())
}

/// GitLab drops a case whose names it has seen before.
fn unique(name: &str, seen: &mut HashMap<String, usize>) -> String {
    match *seen
        .entry(name.into())
        .and_modify(|times| *times += 1)
        .or_insert(1)
    {
        1 => name.into(),
        times => format!("{name} ({times})"),
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn test_suite(name: &str, cases: &[Case]) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.set_time(duration(cases.iter().map(|case| case.seconds()).sum()));
    let mut case_names = HashMap::new();
    for &case in cases {
        let mut written = TestCase::new(unique(&case.name(), &mut case_names), status(case));
        written
            .set_classname(name)
            .set_time(duration(case.seconds()));
        if let Case::Check(check) = case
            && let Some(file) = &check.file
        {
            written.extra.insert("file".into(), file.into());
        }
        suite.add_test_case(written);
    }
    suite
}

fn status(case: Case) -> TestCaseStatus {
    let mut status = match case.outcome() {
        Outcome::Passed => return TestCaseStatus::success(),
        Outcome::Skipped => TestCaseStatus::skipped(),
        Outcome::Failure => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let details = case.details();
    status
        .set_message(phrase::first_line(&details))
        .set_description(details.trim_end());
    status
}
