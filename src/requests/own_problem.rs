//! The problem that a request with its own tests describes.

use std::collections::HashSet;
use std::str::FromStr;

use serde_json::value::RawValue;

use super::written::{GradeRequest, WrittenGroup, WrittenProgram, WrittenTest};
use crate::check::Checker;
use crate::error::{Error, Result};
use crate::problem::{Problem, ProgramFile, Scoring, Settings, Test, Tests, checker_by_word};
use crate::sources::Harness;
use crate::text;
use crate::units::{ByteSize, parse_duration};

const MOST_TESTS: usize = 10_000;
const MOST_GROUPS: usize = 1000;

impl GradeRequest {
    pub fn settings(&self) -> Result<Settings> {
        let function = self.function.as_deref().map(Harness::function_name);
        Ok(Settings {
            time: quantity("time", &self.time, parse_duration)?,
            memory: quantity("memory", &self.memory, ByteSize::from_str)?,
            checker: self.checker.as_deref().map(checker).transpose()?,
            function: function
                .transpose()
                .map_err(|cause| Error::usage(cause).within("`function`"))?,
            ..Settings::default()
        })
    }

    pub fn own_problem(&self) -> Result<Problem> {
        let written = self.tests.as_deref().unwrap_or_default();
        if !(1..=MOST_TESTS).contains(&written.len()) {
            let count = written.len();
            return Err(Error::usage(format!(
                "`tests` has {count}; give 1 to {MOST_TESTS}"
            )));
        }
        let settings = self.settings()?;
        let is_compared =
            self.interactor.is_none() && !matches!(settings.checker, Some(Checker::Programs(_)));
        let tests = Tests::Given {
            tests: tests(written, is_compared)?,
            scoring: scoring(self.groups.as_deref().unwrap_or_default(), written)?,
        };
        let mut problem = Problem {
            tests,
            ..Problem::in_memory(Vec::new())
        };
        Settings::use_default_time(&mut problem);
        settings.apply(&mut problem);
        problem.interactor = self.interactor.as_ref().map(program);
        Ok(problem)
    }
}

/// A bare number gets the parser's advice to add a unit.
fn quantity<T>(
    key: &str,
    value: &Option<Box<RawValue>>,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>> {
    let parsed = value
        .as_ref()
        .map(|value| parse(value.get().trim_matches('"')));
    parsed
        .transpose()
        .map_err(|cause| Error::usage(format!("`{key}`: {}", shown(&cause))))
}

fn checker(value: &RawValue) -> Result<Checker<ProgramFile>> {
    let fault = |cause: String| Error::usage(format!("`checker`: {}", shown(&cause)));
    match serde_json::from_str::<String>(value.get()) {
        Ok(word) => checker_by_word(&word).ok_or_else(|| {
            fault(
                "give lines, tokens, words, exact, float=1e-6, contains, regex, json, \
                 or an object with `language` and `source`"
                    .into(),
            )
        }),
        Err(_) => serde_json::from_str(value.get())
            .map(|written| Checker::Programs(vec![program(&written)]))
            .map_err(|cause| fault(cause.to_string())),
    }
}

fn program(written: &WrittenProgram) -> ProgramFile {
    ProgramFile {
        text: Some(written.source.clone()),
        language: Some(written.language.clone()),
        ..ProgramFile::new("of the request".into(), written.protocol)
    }
}

fn tests(written: &[WrittenTest], is_compared: bool) -> Result<Vec<Test>> {
    let mut names = HashSet::new();
    let test = |(written, number): (&WrittenTest, usize)| {
        let name = written
            .name
            .as_deref()
            .map_or_else(|| number.to_string(), shown);
        if !names.insert(name.clone()) {
            return Err(Error::usage(format!("two tests are called `{name}`")));
        }
        if is_compared && written.output.is_none() {
            return Err(Error::usage(format!(
                "test {name} has no `output` to compare with"
            )));
        }
        Ok(Test {
            name,
            input: written.input.as_bytes().into(),
            answer: written
                .output
                .as_deref()
                .unwrap_or_default()
                .as_bytes()
                .into(),
            ..Test::default()
        })
    };
    written.iter().zip(1..).map(test).collect()
}

fn scoring(groups: &[WrittenGroup], tests: &[WrittenTest]) -> Result<Scoring> {
    let names: HashSet<&String> = groups.iter().map(|group| &group.name).collect();
    if names.len() < groups.len() || groups.len() > MOST_GROUPS {
        return Err(Error::usage(format!(
            "`groups` takes at most {MOST_GROUPS}, each with a name of its own"
        )));
    }
    let mut used = tests.iter().filter_map(|test| test.group.as_ref());
    if let Some(unknown) = used.find(|name| !names.contains(name)) {
        return Err(Error::usage(format!(
            "a test is in the group `{}`, which `groups` lacks",
            shown(unknown)
        )));
    }
    if groups.is_empty() {
        return Ok(Scoring::PassFail);
    }
    let subtask = |group: &WrittenGroup| {
        let is_member = |&test: &usize| tests[test].group.as_ref() == Some(&group.name);
        let (name, members) = (
            shown(&group.name),
            Vec::from_iter((0..tests.len()).filter(is_member)),
        );
        if members.is_empty() || !(0.0..=1e9).contains(&group.points) {
            return Err(Error::usage(format!(
                "the group `{name}` needs a test that names it in `group`, and `points` from 0 to 10^9"
            )));
        }
        Ok(group.score.subtask(name, group.points, members))
    };
    groups
        .iter()
        .map(subtask)
        .collect::<Result<_>>()
        .map(Scoring::Subtasks)
}

fn shown(text: &str) -> String {
    text::visible(text.as_bytes(), 200)
}
