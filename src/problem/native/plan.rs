//! Reads the cases, generators and groups from which a spec's tests are made.

use std::collections::HashSet;
use std::path::{Component, PathBuf};

use toml::Spanned;

use super::loader::Loader;
use crate::blob::NamedBlobs;
use crate::error::{Context, Result};
use crate::input::Format;
use crate::problem::invocation::Invocation;
use crate::problem::model::{Budget, Generator, Group, Pinned, Plan};
use crate::problem::spec::{self, Spec, Text};
use crate::problem::typed::typed_input;
use crate::units::ByteSize;
use crate::walk::blobs_in;

const LARGEST_CASE: ByteSize = ByteSize::mib(256);
const MOST_TESTS: u32 = 100_000;
const MOST_GROUPS: usize = 64;

fn written(texts: &[Text]) -> Vec<String> {
    texts.iter().map(|text| text.get_ref().clone()).collect()
}

impl Loader<'_> {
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

    pub fn plan(&self, spec: &Spec, format: Option<&Format>) -> Result<Plan> {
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
                    dialogue: (case.get_ref().dialogue.as_ref())
                        .map(|text| {
                            self.dialogue(text, kind == "sample" && spec.interactor.is_some())
                        })
                        .transpose()?,
                    invocation: self.invocation(spec, case)?,
                });
            }
        }
        let generators = spec
            .generators
            .iter()
            .map(|generator| self.generator(spec, generator, &mut taken))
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
                credit: group.score.unwrap_or(spec.score),
                depends: Vec::new(),
                about: group.about.clone().filter(|text| !text.trim().is_empty()),
                constraints: written(&group.constraints),
                format,
            });
        }
        for (group, depends) in groups.iter_mut().zip(self.dependencies(spec)?) {
            group.depends = depends;
        }
        Ok(Plan {
            spec: self.file.path.to_owned(),
            folder: self
                .folder
                .join(spec.tests.dir.as_deref().unwrap_or("testdata")),
            seed: spec.tests.seed.unwrap_or(1),
            random: self
                .number(&spec.tests.random, 0..=MOST_TESTS)?
                .unwrap_or(Plan::USUAL_RANDOM),
            budget: Budget {
                most: self.number(&spec.tests.most, 0..=MOST_TESTS)?,
                size: self.quantity(&spec.tests.size, str::parse)?,
                candidates: self.number(&spec.tests.candidates, 0..=MOST_TESTS)?,
            },
            pinned,
            generators,
            groups,
            credit: spec.score,
            wording,
            layout: spec
                .input
                .layout
                .as_ref()
                .map(|text| text.get_ref().clone()),
            constraints: written(&spec.input.constraints),
        })
    }

    fn dialogue(&self, text: &Text, is_shown: bool) -> Result<String> {
        if !is_shown {
            return Err(self.fault(
                text,
                "only a sample of a problem with an `interactor` has a dialogue",
            ));
        }
        let lines = text.get_ref().trim().lines().map(str::trim);
        if lines.clone().next().is_none() || !lines.clone().all(|line| line.starts_with(['<', '>']))
        {
            return Err(self.fault(
                text,
                "begin each line with `<` if the solution reads it, and with `>` if it writes it",
            ));
        }
        Ok(lines.flat_map(|line| [line, "\n"]).collect())
    }

    fn invocation(&self, spec: &Spec, case: &Spanned<spec::Case>) -> Result<Invocation> {
        let spec::Case {
            args, files, exit, ..
        } = case.get_ref();
        let arguments = args.as_ref().map(|args| self.words(args, case));
        let files = files.iter().map(|name| self.working_files(name));
        let invocation = Invocation {
            arguments: arguments.transpose()?.unwrap_or_default(),
            files: files.collect::<Result<Vec<_>>>()?.concat(),
            exit: self.number(exit, 0..=255)?.unwrap_or(0) as u8,
        };
        if spec.interactor.is_some() && !invocation.is_plain() {
            return Err(self.fault(
                case,
                "an interactive test takes no `args`, `files` or `exit`",
            ));
        }
        Ok(invocation)
    }

    fn working_files(&self, written: &Text) -> Result<NamedBlobs> {
        let name = PathBuf::from(written.get_ref().replace('\\', "/"));
        let name: PathBuf = name
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        // The whole folder would hand the answers to the solution.
        if name.as_os_str().is_empty()
            || !name
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(self.fault(
                written,
                "name a file or folder inside the problem's folder, without `..`",
            ));
        }
        let path = self.path(written.get_ref(), written)?;
        if path.is_file() {
            return Ok(vec![(name, crate::lfs::open(&path).reading(&path)?)]);
        }
        let inner = blobs_in(&path).reading(&path)?.into_iter();
        Ok(inner
            .map(|(file, contents)| (name.join(file), contents))
            .collect())
    }

    fn case_input(&self, case: &Spanned<spec::Case>, format: Option<&Format>) -> Result<Vec<u8>> {
        let (text, at) = match (&case.get_ref().input, &case.get_ref().file) {
            (Some(input), None) => (input.get_ref().replace("\r\n", "\n"), input),
            (None, Some(file)) => (
                self.encoding
                    .read(&self.path(file.get_ref(), file)?, LARGEST_CASE)?,
                file,
            ),
            (None, None)
                if case.get_ref().args.is_some()
                    || !case.get_ref().files.is_empty()
                    || case.get_ref().exit.is_some() =>
            {
                return typed_input("", format)
                    .map_err(|_| self.fault(case, "give either `input` or `file`"));
            }
            _ => return Err(self.fault(case, "give either `input` or `file`")),
        };
        typed_input(&text, format)
            .map_err(|violation| self.fault(at, &format!("this input is not valid: {violation}")))
    }

    fn generator(
        &self,
        spec: &Spec,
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
        let arguments = match &generator.args {
            None => Vec::new(),
            Some(arguments) => self.words(arguments, &generator.program)?,
        };
        let count = self.number(&generator.count, 0..=MOST_TESTS)?.unwrap_or(1);
        Ok(Generator {
            name: self.name(&name, "generator", taken)?,
            program,
            arguments,
            count,
            group: (generator.group.as_ref())
                .map(|name| self.group_index(spec, name))
                .transpose()?,
        })
    }
}
