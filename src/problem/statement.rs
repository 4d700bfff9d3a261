//! The statement as Markdown or as HTML, with what the spec says filled in, so that the two cannot drift apart.

mod constraint;
mod examples;
mod file;
mod formula;
mod html;
mod images;
mod latex;
mod markup;
mod parts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::file::OWN;
pub use self::file::pdf;
use self::images::Images;
use self::parts::Part;
pub use self::parts::Sample;
use super::model::{Problem, Test, Tests};
use crate::blob::Blob;
use crate::engine::Language;
use crate::error::Result;
use crate::sandbox::Limits;
use crate::text::{self, Encoding};
use crate::units::ByteSize;

/// The rules for [`Html::body`] inside an element of the class `statement`.
pub const STYLE: &str = include_str!("statement/style.css");

const LARGEST: ByteSize = ByteSize::mib(1);

/// The text of the template of `new`.
const TEMPLATE: &str =
    "The first line holds n, and the second the n integers of the array a. Print their sum.";

/// The samples, each with its given output, else with what `reference` answers. An interaction has no
/// answer to show, so `reference` is not asked about one.
pub fn samples(
    problem: &Problem,
    mut reference: impl FnMut(&str, &Blob) -> Result<Option<Blob>>,
) -> Result<Vec<Sample>> {
    let can_answer = problem.reference.is_some() && problem.interactor.is_none();
    match &problem.tests {
        Tests::Planned(plan) => (plan.pinned.iter().filter(|case| case.sample))
            .map(|case| {
                let input = Blob::from(&case.input[..]);
                let answer = match &case.output {
                    Some(given) => Some(Blob::from(&given[..])),
                    None if can_answer => {
                        reference(&case.name, &input).map_err(|error| error.within(&case.name))?
                    }
                    None => None,
                };
                let (name, arguments) = (case.name.clone(), case.invocation.arguments.clone());
                Ok(Sample {
                    name,
                    arguments,
                    input,
                    answer,
                })
            })
            .collect(),
        Tests::Given { tests, .. } => Ok((tests.iter().filter(|test| test.sample))
            .map(|test| Sample {
                name: test.name.clone(),
                arguments: test.arguments.to_vec(),
                input: test.input.clone(),
                answer: Some(test.answer.clone()),
            })
            .collect()),
    }
}

/// How a judge judges the problem, which only its tests and its machine can tell.
pub struct Judging<'a> {
    pub limits: Limits,
    /// Of these, only the samples are shown.
    pub tests: &'a [Test],
    /// Those whose allowances are listed.
    pub languages: &'a [Arc<Language>],
}

pub struct Html {
    /// Plain text, which may be empty. It is not repeated in `body`.
    pub title: String,
    /// It holds its images, and nothing that runs or loads anything.
    pub body: String,
    /// The formulas and images that could not be shown.
    pub warnings: Vec<String>,
}

pub struct Statement<'a> {
    problem: &'a Problem,
    encoding: Encoding,
    file: Option<PathBuf>,
    /// The setter's text as Markdown, which is empty if there is no file.
    written: String,
}

impl<'a> Statement<'a> {
    pub fn read(problem: &'a Problem, encoding: Encoding) -> Result<Self> {
        let file = file::text(&problem.folder)?;
        let mut written = String::new();
        if let Some(path) = &file {
            let text = (problem.constants).fill(&encoding.read(path, LARGEST)?, path, LARGEST)?;
            written = match is_latex(path) {
                true => latex::markdown(&text, &problem.constants),
                // The ICPC format's places for samples. Ours all go in one place.
                false => (text.replace("{{nextsample}}", "")).replace("{{remainingsamples}}", ""),
            };
        }
        Ok(Self {
            problem,
            encoding,
            file,
            written,
        })
    }

    pub fn is_written(&self) -> bool {
        !self.written.trim().is_empty()
    }

    /// Such a text is only close to what its setter meant.
    pub fn is_from_latex(&self) -> bool {
        self.file.as_deref().is_some_and(is_latex)
    }

    /// The setter's text with its placeholders filled in, and nothing appended.
    pub fn filled(&self, samples: &[Sample]) -> String {
        self.fill(|part| self.part(part, samples)).0
    }

    /// The whole statement. What has no placeholder is appended.
    pub fn markdown(&self, samples: &[Sample]) -> String {
        self.completed(|part| self.part(part, samples))
    }

    /// The statement for a judge that renders the title, the samples and the limits by itself.
    pub fn without_title_samples_and_limits(&self) -> String {
        let text = self.completed(|part| match part {
            Part::Limits | Part::Samples => String::new(),
            _ => self.part(part, &[]),
        });
        markup::split_title(&text).1.into()
    }

    /// The whole statement, for those who solve the problem.
    pub fn html(&self, judging: &Judging) -> Result<Html> {
        let problem = self.problem;
        let folder = self.file.as_deref().and_then(Path::parent);
        let folder = folder.unwrap_or(&problem.folder);
        let samples = examples::markdown(problem, folder, judging.tests, self.encoding)?;
        let text = self.completed(|part| match part {
            Part::Limits => parts::applied_limits(problem, judging.limits, judging.languages),
            Part::Samples => samples.clone(),
            // It is the layout of the tests, which the solver of an interactive problem never reads.
            Part::Layout if problem.interactor.is_some() => String::new(),
            _ => self.part(part, &[]),
        });
        let (heading, text) = markup::split_title(&text);
        let (body, warnings) = html::render(text, Images::new(folder, judging.tests));
        let title = match &*problem.title {
            "" => text::visible(heading.as_bytes(), 200),
            title => title.into(),
        };
        Ok(Html {
            title,
            body,
            warnings,
        })
    }

    /// What its setter should mend.
    pub fn warnings(&self) -> Vec<String> {
        if !self.file.as_ref().is_some_and(|path| path.ends_with(OWN)) {
            return Vec::new();
        }
        let words: Vec<&str> = self.written.split_whitespace().collect();
        let unwrapped = words.join(" ");
        let mut warnings = Vec::new();
        if unwrapped.contains(TEMPLATE) {
            warnings.push(format!(
                "{OWN} is still the template's; describe your problem in it"
            ));
        }
        markup::fill(&self.written, |name| {
            let names = Part::ALL.map(Part::name);
            if let Some(near) = text::nearest(name, names).filter(|_| !names.contains(&name)) {
                warnings.push(format!(
                    "{OWN} has `{{{{{name}}}}}`, which is not filled in; did you mean `{{{{{near}}}}}`?"
                ));
            }
            None
        });
        warnings
    }

    fn part(&self, part: Part, samples: &[Sample]) -> String {
        part.markdown(self.problem, samples, self.encoding)
    }

    /// Fills in each placeholder with what `body` gives, and returns the parts that had one.
    fn fill(&self, body: impl Fn(Part) -> String) -> (String, Vec<Part>) {
        let mut placed = Vec::new();
        let text = markup::fill(&self.written, |name| {
            let part = Part::ALL.into_iter().find(|part| part.name() == name)?;
            // A repeated placeholder could otherwise multiply large samples without bound.
            let is_first = !placed.contains(&part);
            placed.push(part);
            Some(if is_first { body(part) } else { String::new() })
        });
        (text, placed)
    }

    /// A setter describes the layout, and the setter of an imported problem often its groups.
    fn tells_in_words(&self, part: Part) -> bool {
        let is_about = |line: &str| line.starts_with('#') && line.contains(part.heading());
        match (part, &self.problem.tests) {
            (Part::Layout, _) => self.is_written(),
            (Part::Groups, Tests::Given { .. }) => self.written.lines().any(is_about),
            _ => false,
        }
    }

    fn completed(&self, body: impl Fn(Part) -> String) -> String {
        let (text, placed) = self.fill(&body);
        let mut blocks = vec![text.trim_end().to_owned()];
        for part in Part::ALL.into_iter().filter(|it| !placed.contains(it)) {
            if self.tells_in_words(part) {
                continue;
            }
            let body = body(part);
            if !body.is_empty() {
                blocks.push(format!("## {}\n\n{body}", part.heading()));
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

fn is_latex(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "tex")
}

#[cfg(test)]
mod tests;
