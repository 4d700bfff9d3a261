//! What the loaders of other judges' formats share: finding and reading the files that a description lists.

use std::path::{Component, Path, PathBuf};

use super::model::{ProgramFile, Test};
use super::{compressed, data};
use crate::check::{Checker, Comparison, Protocol};
use crate::error::{Error, Result};

/// A test whose files are not read yet. A file that is not named is empty.
pub struct ListedTest {
    pub test: Test,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
}

impl ListedTest {
    pub fn new(name: String, input: Option<PathBuf>, answer: Option<PathBuf>) -> Self {
        Self {
            test: Test {
                name,
                ..Test::default()
            },
            input,
            answer,
        }
    }
}

/// Reads the tests. If files are missing, the error names them and ends with `advice`.
pub fn read_tests(folder: &Path, tests: &[ListedTest], advice: &str) -> Result<Vec<Test>> {
    let paths = tests
        .iter()
        .flat_map(|test| [&test.input, &test.answer])
        .flatten();
    let shown = |path: &PathBuf| {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let missing: Vec<String> = paths
        .filter(|path| !path.is_file() && !compressed::stored(path).is_file())
        .map(shown)
        .collect();
    if tests.is_empty() || !missing.is_empty() {
        let lack = if tests.is_empty() {
            "tests".into()
        } else {
            data::listed(&missing)
        };
        return Err(Error::usage(format!(
            "{} lacks {lack}; {advice}",
            folder.display()
        )));
    }
    let read = |path: &Option<PathBuf>| path.as_deref().map(data::read).transpose();
    data::read_all(tests, |listed| {
        Ok(Test {
            input: read(&listed.input)?.unwrap_or_default(),
            answer: read(&listed.answer)?.unwrap_or_default(),
            ..listed.test.clone()
        })
    })
}

/// The path that a description names, which may not lead out of the problem.
pub fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if Path::new(name).components().all(stays) {
        Ok(folder.join(name))
    } else {
        Err(Error::usage(format!(
            "`{name}` leads out of {}; put the file inside it",
            folder.display()
        )))
    }
}

/// One of the problem's own programs, which must be there.
pub fn program(folder: &Path, name: &str, protocol: Protocol) -> Result<ProgramFile> {
    let path = inside(folder, name)?;
    if !path.is_file() {
        return Err(Error::usage(format!(
            "{} lacks the program {name}; add it",
            folder.display()
        )));
    }
    Ok(ProgramFile::new(path, protocol))
}

/// A comparison, in the words of the ICPC default validator's flags.
pub fn comparison(flags: &str) -> Result<Checker<ProgramFile>> {
    let flags: Vec<String> = flags.split_whitespace().map(String::from).collect();
    Comparison::from_icpc_flags(&flags)
        .map(Checker::Compare)
        .map_err(Error::usage)
}

/// The message for a feature that changes verdicts or scores and that is not applied.
pub fn unsupported(feature: &str) -> String {
    format!("{feature} is not supported, and judging without it could give wrong results")
}
