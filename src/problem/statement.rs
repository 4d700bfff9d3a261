//! The statement as Markdown, with what the spec says filled in, so that the two cannot drift apart.

mod constraint;
mod markup;
mod parts;

use self::parts::Part;
pub use self::parts::Sample;
use super::model::{Problem, Tests};
use crate::blob::Blob;
use crate::error::Result;
use crate::text::{self, Encoding};
use crate::units::ByteSize;

const FILE: &str = "statement.md";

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

pub struct Statement<'a> {
    problem: &'a Problem,
    encoding: Encoding,
    /// The setter's text, which is empty if there is no file.
    written: String,
}

impl<'a> Statement<'a> {
    pub fn read(problem: &'a Problem, encoding: Encoding) -> Result<Self> {
        let path = problem.folder.join(FILE);
        let written = if path.is_file() {
            encoding.read(&path, ByteSize::mib(1))?
        } else {
            String::new()
        };
        Ok(Self {
            problem,
            encoding,
            written,
        })
    }

    /// The setter's text with its placeholders filled in, and nothing appended.
    pub fn filled(&self, samples: &[Sample]) -> String {
        self.fill(&Part::ALL, samples).0
    }

    /// The whole statement. What has no placeholder is appended.
    pub fn markdown(&self, samples: &[Sample]) -> String {
        self.completed(&Part::ALL, samples)
    }

    /// The statement for a judge that renders the samples and the limits by itself.
    pub fn without_samples_and_limits(&self) -> String {
        self.completed(&[Part::Layout, Part::Constraints, Part::Groups], &[])
    }

    /// What its setter should mend.
    pub fn warnings(&self) -> Vec<String> {
        let words: Vec<&str> = self.written.split_whitespace().collect();
        let unwrapped = words.join(" ");
        let mut warnings = Vec::new();
        if unwrapped.contains(TEMPLATE) {
            warnings.push(format!(
                "{FILE} is still the template's; describe your problem in it"
            ));
        }
        markup::fill(&self.written, |name| {
            let names = Part::ALL.map(Part::name);
            if let Some(near) = text::nearest(name, names).filter(|_| !names.contains(&name)) {
                warnings.push(format!(
                    "{FILE} has `{{{{{name}}}}}`, which is not filled in; did you mean `{{{{{near}}}}}`?"
                ));
            }
            None
        });
        warnings
    }

    /// Fills in the placeholders of `shown`, drops the others, and returns the parts that had one.
    fn fill(&self, shown: &[Part], samples: &[Sample]) -> (String, Vec<Part>) {
        let mut placed = Vec::new();
        let text = markup::fill(&self.written, |name| {
            let part = Part::ALL.into_iter().find(|part| part.name() == name)?;
            // A repeated placeholder could otherwise multiply large samples without bound.
            let is_shown = shown.contains(&part) && !placed.contains(&part);
            placed.push(part);
            Some(match is_shown {
                true => part.markdown(self.problem, samples, self.encoding),
                false => String::new(),
            })
        });
        (text, placed)
    }

    fn completed(&self, shown: &[Part], samples: &[Sample]) -> String {
        let (text, placed) = self.fill(shown, samples);
        let mut blocks = vec![text.trim_end().to_owned()];
        for &part in shown.iter().filter(|part| !placed.contains(part)) {
            // A setter describes the layout in words, so it only stands in for a missing text.
            if part == Part::Layout && !self.written.trim().is_empty() {
                continue;
            }
            let body = part.markdown(self.problem, samples, self.encoding);
            if !body.is_empty() {
                blocks.push(format!("## {}\n\n{body}", part.heading()));
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}
