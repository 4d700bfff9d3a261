//! A solution with its driver, and whose fault it is if the two do not build.

use crate::engine::{Source, Syntax};

use super::edits::has_main;

pub struct Linked {
    pub source: Source,
    /// The name of the driver's source in the build.
    pub(super) driver: Option<String>,
    /// The driver is compiled by itself, so nothing in the solution can cause an error in it.
    pub(super) is_separate: bool,
}

impl Linked {
    pub(super) fn without_driver(source: Source) -> Self {
        Self {
            source,
            driver: None,
            is_separate: false,
        }
    }

    /// Whether the build checks only the driver, so that the solution needs a check of its own.
    pub fn leaves_solution_unchecked(&self) -> bool {
        self.driver.is_some()
            && matches!(
                self.source.language.syntax,
                Some(Syntax::Python | Syntax::JavaScript)
            )
    }

    /// The driver's name, if the compiler's message shows that no solution could have been built with it.
    pub fn broken_driver(&self, message: &str) -> Option<&str> {
        let driver = self.driver.as_deref()?;
        let place = format!("{driver}:");
        let lines: Vec<&str> = message.lines().collect();
        let is_own = |line: &str| line.trim_start_matches("./").starts_with(&place);
        let is_broken = if self.is_separate {
            let mut errors = lines.iter().filter(|line| {
                line.contains(": error: ")
                    && !line.contains("ld returned")
                    && !line.contains("linker command")
            });
            errors.clone().next().is_some() && errors.all(|line| is_own(line))
        } else {
            let is_syntax =
                |line: &str| line.contains("syntax error") || line.ends_with("' expected");
            let in_rust = |pair: &[&str]| {
                pair[0].starts_with("error: expected")
                    && is_own(pair[1].trim_start_matches([' ', '-', '>']))
            };
            self.source.language.syntax != Some(Syntax::C)
                && (lines.iter().any(|line| is_own(line) && is_syntax(line))
                    || lines.windows(2).any(in_rust))
        };
        (is_broken || self.leaves_solution_unchecked()).then_some(driver)
    }
}

/// Whether a source seems to need no driver: it has a `main`, or is a script that reads its input.
pub fn is_whole_program(source: &Source) -> bool {
    const READS: [&str; 7] = [
        "input(",
        "stdin",
        "open(",
        "fileinput",
        "readFile",
        "readline",
        "argv",
    ];
    match source.language.syntax {
        Some(Syntax::Python | Syntax::JavaScript) => {
            let text = source.main_text();
            READS.iter().any(|sign| text.contains(sign))
        }
        None if source.language.family() != "go" => true,
        syntax => {
            let mut texts = source.files.values();
            texts.any(|text| has_main(text, syntax.unwrap_or(Syntax::C)))
        }
    }
}
