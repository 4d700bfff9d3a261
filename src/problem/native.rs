//! Loads a `problem.toml`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use super::label::{LABELS, Labelled, Rule, entries};
use super::model::{Generator, Group, Pinned, Plan, Problem, ProgramFile, Reference, Tests};
use super::spec::{self, Allowances, Argument, Arguments, Spec, Text};
use super::spec_file::SpecFile;
use super::typed::typed_input;
use crate::check::{Checker, Comparison, Protocol};
use crate::error::{Error, Result};
use crate::input::{Format, FormatPart};
use crate::sandbox::Limits;
use crate::text::Encoding;
use crate::units::{ByteSize, parse_duration};
use crate::{reference, text};

const LARGEST_SPEC: ByteSize = ByteSize::mib(4);
const LARGEST_CASE: ByteSize = ByteSize::mib(256);
const MOST_TESTS: u32 = 100_000;
const MOST_GROUPS: usize = 64;

/// `encoding` is the command line's, which wins over the spec's own.
pub fn load(path: &Path, id: String, encoding: Encoding) -> Result<Problem> {
    let bytes = text::read_bytes(path, LARGEST_SPEC)?;
    let is_foreign = text::is_foreign(&bytes);
    let encoding = encoding.or(own_encoding(&bytes));
    let text = encoding.decode(&bytes);
    let mut problem = Loader::new(path, &text, encoding)
        .problem(id)
        .map_err(|error| {
            if !is_foreign {
                return error;
            }
            Error {
                message: format!("{error}\n{}", encoding.hint("the spec")),
                ..error
            }
        })?;
    problem.has_foreign_spec = is_foreign;
    problem.submissions = labelled(&problem.folder.join("submissions"))?;
    Ok(problem)
}

/// The spec's `encoding`, which is needed before the spec can be parsed.
fn own_encoding(spec: &[u8]) -> Encoding {
    let stated = |line: &str| {
        line.parse::<toml::Table>()
            .ok()?
            .get("encoding")?
            .as_str()?
            .parse()
            .ok()
    };
    let text = String::from_utf8_lossy(spec);
    text.lines()
        .filter(|line| line.trim_start().starts_with("encoding"))
        .find_map(stated)
        .unwrap_or_default()
}

/// Reads arbitrary bytes as a spec in a folder that does not exist. It must never panic.
pub fn fuzz_spec(data: &[u8]) {
    let text = text::decode(data);
    let _ = Loader::new(
        Path::new("/nonexistent/problem.toml"),
        &text,
        Encoding::default(),
    )
    .problem(String::new());
}

/// A checker that has a name, in a spec or after `--checker`.
pub fn named_checker(name: &str) -> Option<Checker<ProgramFile>> {
    Some(match name {
        "lines" => Checker::Compare(Comparison::Lines),
        "tokens" => Checker::Compare(Comparison::TOKENS),
        "words" => Checker::Compare(Comparison::WORDS),
        "exact" => Checker::Compare(Comparison::Exact),
        _ => reference::find(name.strip_prefix("builtin:")?)?
            .check
            .map_or(Checker::Compare(Comparison::Lines), Checker::Builtin),
    })
}

fn labelled(folder: &Path) -> Result<Vec<Labelled>> {
    let mut submissions = Vec::new();
    for group in entries(folder)?.iter().filter(|path| path.is_dir()) {
        let label = group.file_name().unwrap_or_default().to_string_lossy();
        let rule = Rule::of_label(&label).ok_or_else(|| {
            let cure = text::nearest(&label, LABELS)
                .map_or_else(|| format!("one of {}", LABELS.join(", ")), str::to_owned);
            Error::usage(format!(
                "{} is not a known label; rename it to {cure}",
                group.display()
            ))
        })?;
        submissions.extend(
            entries(group)?
                .into_iter()
                .map(|path| Labelled::new(&label, path, rule.clone())),
        );
    }
    Ok(submissions)
}

struct Loader<'a> {
    file: SpecFile<'a>,
    folder: &'a Path,
    encoding: Encoding,
}

impl<'a> Loader<'a> {
    fn new(path: &'a Path, text: &'a str, encoding: Encoding) -> Self {
        let folder = path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        Self {
            file: SpecFile { path, text },
            folder,
            encoding,
        }
    }

    fn fault<T>(&self, at: &Spanned<T>, message: &str) -> Error {
        self.file.error(at.span(), message, None)
    }

    fn problem(&self, id: String) -> Result<Problem> {
        let spec = self.file.parse()?;
        if let Some(format) = spec.format.as_ref().filter(|format| *format.get_ref() != 1) {
            return Err(self.fault(format, "there is no such format; write 1"));
        }
        let format = self.format(&spec, &[])?;
        let plan = self.plan(&spec, format.as_ref())?;
        let mut problem = Problem::new(id, self.folder.to_owned(), Tests::Planned(plan));
        let (limits, usual) = (&spec.limits, problem.limits);
        problem.limits = Limits::new(
            self.quantity(&limits.time, parse_duration)?
                .unwrap_or(usual.time),
            self.quantity(&limits.memory, str::parse)?
                .unwrap_or(usual.memory),
            self.quantity(&limits.output, str::parse)?
                .unwrap_or(usual.output),
            self.number(&limits.processes, 1..=256)?
                .unwrap_or(usual.processes),
        );
        let generous = problem.judge_time.max(problem.limits.time * 10);
        problem.judge_time = self
            .quantity(&limits.judge_time, parse_duration)?
            .unwrap_or(generous);
        problem.allowances = limits.allowances == Allowances::Baekjoon;
        if let Some(checker) = &spec.checker {
            (problem.checker, problem.checker_stated) = (self.checker(checker)?, true);
        }
        if let Some(name) = &spec.encoding {
            name.get_ref()
                .parse::<Encoding>()
                .map_err(|cause| self.fault(name, &cause))?;
        }
        problem.encoding = self.encoding;
        problem.uses = spec.languages.clone().into_iter().collect();
        problem.interactor = spec
            .interactor
            .as_ref()
            .map(|program| self.program(program))
            .transpose()?;
        problem.validators = spec
            .input
            .validator
            .iter()
            .map(|program| self.program(program))
            .collect::<Result<_>>()?;
        problem.reference = spec
            .reference
            .as_ref()
            .map(|name| self.reference(name))
            .transpose()?;
        Ok(Problem {
            title: spec.title,
            format,
            ..problem
        })
    }

    fn quantity<T>(
        &self,
        value: &Option<Spanned<Value>>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let Some(value) = value else { return Ok(None) };
        let written = value
            .get_ref()
            .as_str()
            .or(self.file.text.get(value.span()))
            .unwrap_or_default();
        parse(written)
            .map(Some)
            .map_err(|cause| self.fault(value, &cause))
    }

    fn number(
        &self,
        value: &Option<Spanned<u32>>,
        range: std::ops::RangeInclusive<u32>,
    ) -> Result<Option<u32>> {
        match value {
            Some(value) if !range.contains(value.get_ref()) => Err(self.fault(
                value,
                &format!("write a number from {} to {}", range.start(), range.end()),
            )),
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        }
    }

    fn path<T>(&self, name: &str, at: &Spanned<T>) -> Result<PathBuf> {
        let path = self.folder.join(name.replace('\\', "/"));
        if name.is_empty() || !path.exists() {
            let message = format!("{} does not exist", path.display());
            return Err(self.file.error(
                at.span(),
                &message,
                Some("paths are relative to this file"),
            ));
        }
        Ok(path)
    }

    fn program(&self, program: &spec::Program) -> Result<ProgramFile> {
        if program.protocol == Protocol::Cms {
            return Err(self.fault(
                &program.program,
                r#"only a checker has the "cms" protocol; write "testlib" or "kattis""#,
            ));
        }
        Ok(ProgramFile::new(
            self.path(program.program.get_ref(), &program.program)?,
            program.protocol,
        ))
    }

    fn reference(&self, name: &Text) -> Result<Reference> {
        let Some(id) = name.get_ref().strip_prefix("builtin:") else {
            return self.path(name.get_ref(), name).map(Reference::Program);
        };
        let ids = || {
            reference::ALL
                .iter()
                .map(|builtin| builtin.id)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let unknown = || {
            self.fault(
                name,
                &format!(
                    "there is no built-in reference `{id}`; choose from {}",
                    ids()
                ),
            )
        };
        reference::find(id)
            .map(Reference::Builtin)
            .ok_or_else(unknown)
    }

    fn checker(&self, value: &Spanned<Value>) -> Result<Checker<ProgramFile>> {
        let checker = match value.get_ref().clone().try_into() {
            Ok(spec::Checker::Named(name)) => named_checker(&name),
            Ok(spec::Checker::Float { float }) => (0.0..f64::INFINITY)
                .contains(&float)
                .then(|| Checker::Compare(Comparison::float(float))),
            Ok(spec::Checker::Program { program, protocol }) => {
                Some(Checker::Programs(vec![ProgramFile::new(
                    self.path(&program, value)?,
                    protocol,
                )]))
            }
            Err(_) => None,
        };
        checker.ok_or_else(|| {
            let keys = value.get_ref().as_table().into_iter().flat_map(|table| table.keys()).map(String::as_str);
            let known = ["lines", "tokens", "words", "exact", "float", "program", "protocol"];
            let mut slips = keys.chain(value.get_ref().as_str()).filter(|word| !known.contains(word));
            let help = match slips.find_map(|word| text::nearest(word, known)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => r#"write "lines", "tokens", "words", "exact", "builtin:ID", { float = 1e-6 } or { program = "check.cpp", protocol = "testlib", "kattis" or "cms" }"#.into(),
            };
            self.file.error(value.span(), "this is not a checker", Some(&help))
        })
    }

    /// The problem's format, with a group's constraints added.
    fn format(&self, spec: &Spec, added: &[Text]) -> Result<Option<Format>> {
        let constraints: Vec<&Text> = spec.input.constraints.iter().chain(added).collect();
        let Some(layout) = &spec.input.layout else {
            return constraints.first().map_or(Ok(None), |first| {
                Err(self.fault(first, "constraints need a `layout` under [input]"))
            });
        };
        let texts: Vec<&str> = constraints
            .iter()
            .map(|constraint| constraint.get_ref().as_str())
            .collect();
        Format::parse(layout.get_ref(), &texts)
            .map(Some)
            .map_err(|error| {
                let string = match error.origin {
                    FormatPart::Constraint(index) => {
                        constraints.get(index).copied().unwrap_or(layout)
                    }
                    FormatPart::Layout => layout,
                };
                self.file.error(
                    self.file.inside(string, error.span),
                    &error.message,
                    error.help.as_deref(),
                )
            })
    }

    /// A name that is safe in a file name and not taken yet.
    fn name(&self, name: &Text, kind: &str, taken: &mut HashSet<String>) -> Result<String> {
        let text = name.get_ref();
        if text.is_empty()
            || text.len() > 80
            || !text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
        {
            return Err(self.fault(name, "a name has up to 80 letters, digits, `-` and `_`"));
        }
        if !taken.insert(format!("{kind}-{}", text.to_lowercase())) {
            return Err(self.fault(
                name,
                &format!("another {kind} is called `{text}`; give each a name of its own"),
            ));
        }
        Ok(text.clone())
    }

    fn plan(&self, spec: &Spec, format: Option<&Format>) -> Result<Plan> {
        let mut taken = HashSet::new();
        let mut pinned = Vec::new();
        for (kind, cases) in [("sample", &spec.samples), ("case", &spec.cases)] {
            for (position, case) in (1u32..).zip(cases) {
                let name = case
                    .get_ref()
                    .name
                    .clone()
                    .unwrap_or_else(|| Spanned::new(case.span(), position.to_string()));
                let name = format!("{kind}-{}", self.name(&name, kind, &mut taken)?);
                let ended = |output: &String| typed_input(output, None).unwrap_or_default();
                let (input, output) = (
                    self.case_input(case, format)?,
                    case.get_ref().output.as_ref().map(ended),
                );
                pinned.push(Pinned {
                    name,
                    sample: kind == "sample",
                    input,
                    output,
                });
            }
        }
        let generators = spec
            .generators
            .iter()
            .map(|generator| self.generator(generator, &mut taken))
            .collect::<Result<_>>()?;
        let mut wording: Vec<String> = spec
            .input
            .layout
            .iter()
            .chain(&spec.input.constraints)
            .map(|text| text.get_ref().clone())
            .collect();
        let mut groups = Vec::new();
        for group in &spec.groups {
            if groups.len() == MOST_GROUPS {
                return Err(self.fault(
                    &group.name,
                    &format!("a problem has at most {MOST_GROUPS} groups"),
                ));
            }
            if !(0.0..=1e9).contains(group.points.get_ref()) {
                return Err(self.fault(&group.points, "write points from 0 to 1e9"));
            }
            let name = self.name(&group.name, "group", &mut taken)?;
            wording.push(format!("group {name}"));
            wording.extend(group.constraints.iter().map(|text| text.get_ref().clone()));
            let format = if group.constraints.is_empty() {
                None
            } else {
                self.format(spec, &group.constraints)?
            };
            groups.push(Group {
                name,
                points: *group.points.get_ref(),
                format,
            });
        }
        Ok(Plan {
            spec: self.file.path.to_owned(),
            folder: self
                .folder
                .join(spec.tests.dir.as_deref().unwrap_or("testdata")),
            seed: spec.tests.seed.unwrap_or(1),
            random: self
                .number(&spec.tests.random, 0..=MOST_TESTS)?
                .unwrap_or(20),
            pinned,
            generators,
            groups,
            wording,
        })
    }

    fn case_input(&self, case: &Spanned<spec::Case>, format: Option<&Format>) -> Result<Vec<u8>> {
        let (text, at) = match (&case.get_ref().input, &case.get_ref().file) {
            (Some(input), None) => (input.get_ref().replace("\r\n", "\n"), input),
            (None, Some(file)) => (
                self.encoding
                    .read(&self.path(file.get_ref(), file)?, LARGEST_CASE)?,
                file,
            ),
            _ => return Err(self.fault(case, "give either `input` or `file`")),
        };
        typed_input(&text, format)
            .map_err(|violation| self.fault(at, &format!("this input is not valid: {violation}")))
    }

    fn generator(
        &self,
        generator: &spec::Generator,
        taken: &mut HashSet<String>,
    ) -> Result<Generator> {
        let program = self.path(generator.program.get_ref(), &generator.program)?;
        let name = generator.name.clone().unwrap_or_else(|| {
            let stem = program
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .replace(|c: char| !c.is_alphanumeric(), "_");
            let names =
                std::iter::once(stem.clone()).chain((2..).map(|repeat| format!("{stem}_{repeat}")));
            let free = names
                .into_iter()
                .find(|name| !taken.contains(&format!("generator-{}", name.to_lowercase())));
            Spanned::new(generator.program.span(), free.unwrap_or_default())
        });
        let word = |argument: &Argument| match argument {
            Argument::Text(text) => text.clone(),
            Argument::Number(number) => number.to_string(),
        };
        let arguments = match &generator.args {
            None => Vec::new(),
            Some(Arguments::List(list)) => list.iter().map(word).collect(),
            Some(Arguments::Line(line)) => shlex::split(line)
                .ok_or_else(|| self.fault(&generator.program, "its `args` has an open quote"))?,
        };
        let count = self.number(&generator.count, 0..=MOST_TESTS)?.unwrap_or(1);
        Ok(Generator {
            name: self.name(&name, "generator", taken)?,
            program,
            arguments,
            count,
        })
    }
}

#[cfg(test)]
mod tests;
