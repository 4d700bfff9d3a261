//! JUnit XML: a suite per submission with a case per test, or a suite per problem with a case per check.

use std::collections::HashMap;
use std::io::{self, Write};

use super::markup::Escaped;
use super::phrase;
use crate::judge::{Grading, Shard, SubmissionResult, TestResult};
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

/// What a case stands for. Its text is made only as it is written.
#[derive(Clone, Copy)]
enum Case<'a> {
    Test(&'a TestResult),
    /// What happened outside any test, such as a compile error.
    Submission(&'a SubmissionResult),
    Check(&'a Check),
    Mark(Outcome, &'a str),
}

impl<'a> Case<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Test(test) => &test.name,
            Self::Submission(_) => "submission",
            Self::Check(check) => &check.name,
            Self::Mark(_, mark) => mark.split(':').next().unwrap_or(mark),
        }
    }

    fn outcome(self) -> Outcome {
        match self {
            Self::Test(test) => Outcome::of(test.verdict),
            Self::Submission(result) if result.unrunnable => Outcome::Error,
            Self::Submission(result) => Outcome::of(result.verdict),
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
        match self {
            Self::Test(test) => test.cpu_ms / 1000.0,
            Self::Check(check) => check
                .result
                .iter()
                .flat_map(|it| &it.tests)
                .fold(0.0, |sum, it| sum + it.cpu_ms / 1000.0),
            Self::Submission(_) | Self::Mark(..) => 0.0,
        }
    }

    /// Its first line also serves as the message.
    fn details(self) -> String {
        match self {
            Self::Test(test) if test.failed() => phrase::failure(test),
            Self::Test(test) => phrase::test_message(test).into(),
            Self::Submission(result) => {
                format!(
                    "{}\n{}",
                    phrase::summary(result),
                    phrase::explanation(result)
                )
            }
            Self::Check(check) => phrase::check_failure(check),
            Self::Mark(_, mark) => mark.into(),
        }
    }
}

type Suite<'a> = (String, Vec<Case<'a>>);

pub fn grade(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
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
    write(
        grading.results.iter().map(suite).collect(),
        grading.incomplete,
        grading.shard,
        out,
    )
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

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="hideseek" {}>"#,
        counters(suites.iter().flat_map(|(_, cases)| cases))
    )?;
    let mut suite_names = HashMap::new();
    for (name, cases) in &suites {
        let suite = unique(name, &mut suite_names);
        writeln!(
            out,
            r#"  <testsuite name="{}" {}>"#,
            Escaped(&suite),
            counters(cases.iter())
        )?;
        let mut case_names = HashMap::new();
        for &case in cases {
            write_case(&suite, &unique(case.name(), &mut case_names), case, out)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

/// GitLab drops a case whose names it has seen before.
fn unique<'a>(name: &'a str, seen: &mut HashMap<&'a str, usize>) -> String {
    match *seen
        .entry(name)
        .and_modify(|times| *times += 1)
        .or_insert(1)
    {
        1 => name.into(),
        times => format!("{name} ({times})"),
    }
}

fn counters<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let with = |outcome| {
        cases
            .clone()
            .filter(|case| case.outcome() == outcome)
            .count()
    };
    let [failures, errors, skipped] =
        [Outcome::Failure, Outcome::Error, Outcome::Skipped].map(with);
    let (tests, time) = cases.fold((0, 0.0), |(tests, time), case| {
        (tests + 1, time + case.seconds())
    });
    format!(
        r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time:.4}""#
    )
}

fn write_case(suite: &str, name: &str, case: Case, out: &mut dyn Write) -> io::Result<()> {
    let (suite, name, time) = (Escaped(suite), Escaped(name), case.seconds());
    write!(
        out,
        r#"    <testcase classname="{suite}" name="{name}" time="{time:.4}""#
    )?;
    if let Case::Check(Check {
        file: Some(file), ..
    }) = case
    {
        write!(out, r#" file="{}""#, Escaped(file))?;
    }
    let element = match case.outcome() {
        Outcome::Passed => return writeln!(out, "/>"),
        Outcome::Skipped => "skipped",
        Outcome::Failure => "failure",
        Outcome::Error => "error",
    };
    let details = case.details();
    let (message, text) = (
        Escaped(phrase::first_line(&details)),
        Escaped(details.trim_end()),
    );
    writeln!(
        out,
        r#"><{element} message="{message}">{text}</{element}></testcase>"#
    )
}
