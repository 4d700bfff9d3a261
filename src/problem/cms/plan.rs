//! Counts the tests and subtasks in a task's generation plan: `gen/cases.gen` or `gen/GEN`.

use std::path::Path;

use crate::error::{Error, Result};
use crate::problem::listed::unsupported;
use crate::problem::scoring::Subtask;
use crate::text;
use crate::units::ByteSize;

#[derive(Default)]
pub struct Plan {
    pub tests: usize,
    pub subtasks: Vec<Subtask>,
    /// Pairs of a subtask, and the name of another whose tests it includes.
    inclusions: Vec<(usize, String)>,
}

enum Line<'a> {
    Test,
    /// The points, and perhaps a name.
    Subtask(&'a str),
    Name(&'a str),
    Includes(&'a str),
    Nothing,
}

pub fn read(folder: &Path) -> Result<Option<Plan>> {
    let Some(path) = ["gen/cases.gen", "gen/GEN"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|it| it.is_file())
    else {
        return Ok(None);
    };
    let mut plan = Plan::default();
    for (index, line) in text::read(&path, ByteSize::mib(16))?.lines().enumerate() {
        let line = if path.ends_with("GEN") {
            Ok(line_of_gen(line))
        } else {
            line_of_cases(line)
        };
        line.and_then(|line| plan.add(line)).map_err(|message| {
            Error::usage(message).within(format_args!("{}:{}", path.display(), index + 1))
        })?;
    }
    plan.include_tests()
        .map_err(|message| Error::usage(message).within(path.display()))?;
    Ok(Some(plan))
}

fn without_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default().trim()
}

fn line_of_gen(line: &str) -> Line<'_> {
    if !without_comment(line).is_empty() {
        return Line::Test;
    }
    match line
        .trim()
        .strip_prefix('#')
        .and_then(|comment| comment.trim().split_once(':'))
    {
        Some(("COPY", _)) => Line::Test,
        Some(("ST", rest)) => Line::Subtask(without_comment(rest)),
        Some(("STNAME", rest)) => Line::Name(without_comment(rest)),
        Some(("STDEP", rest)) => Line::Includes(without_comment(rest)),
        _ => Line::Nothing,
    }
}

fn line_of_cases(line: &str) -> Result<Line<'_>, String> {
    let line = without_comment(line);
    let Some(command) = line.strip_prefix(':').map(str::trim) else {
        return Ok(if line.is_empty() {
            Line::Nothing
        } else {
            Line::Test
        });
    };
    Ok(
        match command
            .split_once(char::is_whitespace)
            .unwrap_or((command, ""))
        {
            ("COPY" | "RUN", _) => Line::Test,
            ("SUBTASK", rest) => Line::Subtask(rest),
            ("STDEP", rest) => Line::Includes(rest),
            ("GEN" | "VAL" | "CONSTRAINT", _) => Line::Nothing,
            (other, _) => return Err(unsupported(&format!("the command `{other}`"))),
        },
    )
}

impl Plan {
    fn add(&mut self, line: Line) -> Result<(), String> {
        let current = self.subtasks.len().checked_sub(1);
        match (line, current) {
            (Line::Nothing, _) => {}
            (Line::Test, _) => {
                if let Some(subtask) = self.subtasks.last_mut() {
                    subtask.tests.push(self.tests);
                }
                self.tests += 1;
            }
            (Line::Subtask(_), None) if self.tests > 0 => {
                return Err(
                    "the tests before the first subtask belong to none; move them into one".into(),
                );
            }
            (Line::Subtask(text), _) => {
                let mut words = text.split_whitespace();
                let points = words.next().and_then(|word| word.parse().ok());
                let points = points.filter(|points| (0.0..=1e9).contains(points));
                let name = words
                    .next()
                    .map_or_else(|| (self.subtasks.len() + 1).to_string(), String::from);
                self.subtasks.push(Subtask::new(
                    name,
                    points.ok_or("a subtask needs its points")?,
                    Vec::new(),
                ));
            }
            (Line::Name(name), Some(current)) => self.subtasks[current].name = name.into(),
            (Line::Includes(names), Some(current)) => {
                self.inclusions
                    .extend(names.split_whitespace().map(|name| (current, name.into())));
            }
            (Line::Name(_) | Line::Includes(_), None) => {
                return Err("this line must follow a subtask".into());
            }
        }
        Ok(())
    }

    /// In task-maker, a subtask is scored on the tests of its dependencies as on its own. `*` names all.
    fn include_tests(&mut self) -> Result<(), String> {
        let mut linked = self.subtasks.clone();
        for (subtask, name) in &self.inclusions {
            if name == "*" {
                linked[*subtask].depends.extend(0..self.subtasks.len());
            } else {
                let other = linked.iter().position(|other| other.name == *name);
                linked[*subtask]
                    .depends
                    .push(other.ok_or(format!("there is no subtask `{name}`"))?);
            }
        }
        for (subtask, links) in self.subtasks.iter_mut().zip(&linked) {
            let mut tests = links.required_tests(&linked);
            tests.extend(&subtask.tests);
            subtask.tests = tests.into_iter().collect();
        }
        Ok(())
    }
}
