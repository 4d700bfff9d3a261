//! Reads a solution, and what the problem adds to it.

use std::path::Path;

use super::{ProblemTools, once};
use crate::engine::Source;
use crate::error::{Result, own_result};
use crate::problem::{Labelled, Problem, entries};
use crate::sources::{Harness, Linker, Reading, is_whole_program};

impl ProblemTools<'_> {
    /// A solution as it was written. The package's constants go only into its example submissions,
    /// since in a contestant's code `{{n}}` means what the language says.
    pub fn solution(&self, path: &Path, reading: Reading) -> Result<Source> {
        let Problem {
            id,
            folder,
            constants,
            ..
        } = self.problem;
        let home = std::path::absolute(path)
            .ok()
            .and_then(|path| path.parent()?.canonicalize().ok());
        let examples = folder.join("submissions").canonicalize().ok();
        let is_example = home
            .zip(examples)
            .is_some_and(|(home, examples)| home.starts_with(examples));
        let reading = Reading {
            constants: is_example.then_some(constants),
            problem: Some((id, folder)),
            language: reading
                .language
                .or_else(|| is_example.then(|| self.stated_language(path)).flatten()),
            ..reading
        };
        let source = match own_result(self.read(path, reading))? {
            Err(error) if self.problem.harness.has_drivers() && reading.entry.is_none() => {
                self.read_without_entry_point(path, reading)?.ok_or(error)
            }
            read => read,
        }?;
        self.as_solution(source)
    }

    pub fn solution_from_text(&self, language: &str, text: &str) -> Result<Source> {
        self.as_solution(self.source_from_text(language, text)?)
    }

    fn as_solution(&self, mut source: Source) -> Result<Source> {
        source.is_unbuffered = self.problem.unbuffers_solutions;
        if self.problem.prefers_pypy
            && source.language.id == "python"
            && !source.pinned
            && !needs_cpython(&source)
        {
            source.language = self.languages()?.named("pypy")?.clone();
        }
        Ok(source)
    }

    /// Under a driver, none of a folder's files need be a program. The one called `solution` is then meant,
    /// or all of them where they are compiled together.
    fn read_without_entry_point(&self, folder: &Path, reading: Reading) -> Result<Option<Source>> {
        let languages = self.languages()?;
        let mut files = entries(folder)?;
        files.retain(|file| languages.of_file(file).is_some());
        let first = files.first().and_then(|file| file.file_name()?.to_str());
        for entry in [Some("solution"), first].into_iter().flatten() {
            let named = Reading {
                entry: Some(entry),
                ..reading
            };
            if let Ok(source) = own_result(self.read(folder, named))? {
                let takes_all = source
                    .language
                    .compile
                    .iter()
                    .any(|word| word == "{sources}")
                    && source.sources().len() >= files.len();
                if entry == "solution" || takes_all {
                    return Ok(Some(source));
                }
            }
        }
        Ok(None)
    }

    /// The language that the package gives one of its example submissions.
    fn stated_language(&self, path: &Path) -> Option<&str> {
        let real = path.canonicalize().ok()?;
        let is_it = |it: &&Labelled| it.path.canonicalize().is_ok_and(|other| other == real);
        self.problem
            .submissions
            .iter()
            .find(is_it)?
            .language
            .as_deref()
    }

    /// What the problem adds to a submission when it is built.
    pub fn linker(&self) -> Result<&Linker> {
        once(&self.linker, || self.read_linker(&self.problem.harness))
    }

    fn read_linker(&self, harness: &Harness) -> Result<Linker> {
        let Problem {
            constants,
            is_legal,
            ..
        } = self.problem;
        Linker::read(
            harness,
            self.languages()?,
            self.encoding(),
            constants,
            *is_legal,
        )
    }

    /// A reference as it is built. Drivers and flags from outside its spec are for submissions, unless it
    /// cannot run without them.
    pub fn linked_reference(&self, source: &Source) -> Result<Source> {
        let is_whole = is_whole_program(source);
        let own = self
            .problem
            .own_harness
            .as_ref()
            .filter(|own| own.has_drivers() || is_whole);
        let own = own.map(|own| self.read_linker(own)).transpose()?;
        let linker = own.as_ref().map_or_else(|| self.linker(), Ok)?;
        if !is_whole {
            linker.require_driver(&source.shown_name, source)?;
        }
        Ok(linker.link(source)?.source)
    }
}

/// PyPy is seldom installed with these libraries.
fn needs_cpython(source: &Source) -> bool {
    let imports_one = |line: &str| {
        line.contains("import ")
            && ["numpy", "scipy", "sympy", "pandas"]
                .iter()
                .any(|it| line.contains(it))
    };
    let mut texts = source.files.values();
    texts.any(|text| String::from_utf8_lossy(text).lines().any(imports_one))
}
