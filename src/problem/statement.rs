//! The statement as Markdown, HTML or LaTeX, with what the spec says filled in, so that the two cannot drift apart.

mod constraint;
mod examples;
mod file;
mod formula;
mod html;
mod images;
mod latex;
mod latex_table;
mod latex_text;
mod markup;
mod parts;
mod to_latex;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::examples::dialogues;
use self::file::OWN;
pub use self::file::pdf;
use self::images::Images;
use self::parts::Part;
pub use self::to_latex::Latex;
use super::model::{Pinned, Problem, Test, Tests};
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

/// The tests that the problem states itself, so that none has to be made. A sample has its given output, else
/// what `reference` answers. Those of an interactive problem are secret; it has [`dialogues`].
pub fn stated_tests(
    problem: &Problem,
    mut reference: impl FnMut(&str, &Blob) -> Result<Option<Blob>>,
) -> Result<Vec<Test>> {
    let of_case = |case: &Pinned| {
        let input = Blob::from(&case.input[..]);
        let answer = match &case.output {
            Some(given) => Some(Blob::from(&given[..])),
            None if case.sample && problem.reference.is_some() => {
                reference(&case.name, &input).map_err(|error| error.within(&case.name))?
            }
            None => None,
        };
        let mut test = Test {
            name: case.name.clone(),
            sample: case.sample,
            input,
            is_unanswered: answer.is_none(),
            answer: answer.unwrap_or_default(),
            ..Test::default()
        };
        test.invoke_with(&case.invocation);
        Ok(test)
    };
    match &problem.tests {
        _ if problem.interactor.is_some() => Ok(Vec::new()),
        Tests::Planned(plan) => plan.pinned.iter().map(of_case).collect(),
        Tests::Given { tests, .. } => Ok(tests.clone()),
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
    /// It holds its images, but no title and nothing that runs or loads anything.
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

    /// Whether it is written, and no longer the template's.
    pub fn is_finished(&self) -> bool {
        self.is_written() && !self.is_the_template()
    }

    fn is_the_template(&self) -> bool {
        let words: Vec<&str> = self.written.split_whitespace().collect();
        words.join(" ").contains(TEMPLATE)
    }

    /// The problem's, else the heading that the text opens with, else the id.
    pub fn title(&self) -> String {
        let titles = [
            self.problem.title.trim(),
            markup::split_title(&self.written).0,
        ];
        let title = titles.into_iter().find(|title| !title.is_empty());
        text::visible(title.unwrap_or(&self.problem.id).as_bytes(), 200)
    }

    /// Whether it has a sample to show, if the problem is interactive.
    pub fn shows_an_interaction(&self) -> bool {
        let shown = examples::plain(
            self.problem,
            self.folder(),
            &[],
            self.encoding,
            str::to_owned,
        );
        shown.is_ok_and(|text| !text.is_empty())
    }

    /// Such a text is only close to what its setter meant.
    pub fn is_from_latex(&self) -> bool {
        self.file.as_deref().is_some_and(is_latex)
    }

    /// The setter's text with its placeholders filled in, and nothing appended.
    pub fn filled(&self, samples: &[Test]) -> Result<String> {
        Ok(self.fill(self.plain_parts(samples, str::to_owned)?).0)
    }

    /// The whole statement. What has no placeholder is appended. `cut` may shorten each text of a sample.
    pub fn markdown(&self, samples: &[Test], cut: fn(&str) -> String) -> Result<String> {
        Ok(self.completed(self.plain_parts(samples, cut)?))
    }

    fn plain_parts(
        &self,
        samples: &[Test],
        cut: fn(&str) -> String,
    ) -> Result<impl Fn(Part) -> String> {
        let samples = examples::plain(self.problem, self.folder(), samples, self.encoding, cut)?;
        Ok(move |part| match part {
            Part::Samples => samples.clone(),
            _ => part.markdown(self.problem),
        })
    }

    /// The whole statement, for those who solve the problem.
    pub fn html(&self, judging: &Judging) -> Result<Html> {
        let (problem, folder) = (self.problem, self.folder());
        let samples = examples::boxed(problem, folder, judging.tests, self.encoding)?;
        let text = self.completed(|part| match part {
            Part::Limits => parts::applied_limits(problem, judging.limits, judging.languages),
            Part::Samples => samples.clone(),
            _ => part.markdown(problem),
        });
        let text = markup::split_title(&text).1;
        let (body, warnings) = html::render(text, Images::new(folder, judging.tests));
        Ok(Html { body, warnings })
    }

    /// The statement of an ICPC package, to which the judge adds the limits and the samples.
    pub fn latex(&self, tests: &[Test]) -> Latex {
        let text = self.completed(|part| match part {
            Part::Limits => String::new(),
            _ => part.markdown(self.problem),
        });
        let text = markup::split_title(&text).1;
        let mut latex = to_latex::render(text, Images::new(self.folder(), tests));
        let title = self.title();
        let heading = format!(
            "\\problemname{{{}}}\n%% plainproblemname: {title}\n\n",
            latex_text::escaped(&title)
        );
        latex.text.insert_str(0, &heading);
        latex.losses.extend(latex_text::lacking_font(&latex.text));
        latex
    }

    fn folder(&self) -> &Path {
        let own = self.file.as_deref().and_then(Path::parent);
        own.unwrap_or(&self.problem.folder)
    }

    /// What its setter should mend.
    pub fn warnings(&self) -> Vec<String> {
        if !self.file.as_ref().is_some_and(|path| path.ends_with(OWN)) {
            return Vec::new();
        }
        let mut warnings = Vec::new();
        if self.is_the_template() {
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
