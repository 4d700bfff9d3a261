//! The files that test a problem's validators and its checker, as the ICPC format has them.

use std::path::Path;

use super::model::{Problem, Test, ValidatorTest, Validity};
use super::{compressed, data};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::sources::is_clutter;

/// The endings of the files that belong to `NAME.in`.
const COMPANIONS: [&str; 3] = ["ans", "out", "desc"];

/// Finds those beside a spec. A file that belongs to no test is named, since its author thinks it is run.
pub fn find(problem: &mut Problem) -> Result<()> {
    for (validity, folder) in Validity::places(&problem.folder) {
        let walk = walkdir::WalkDir::new(&folder).follow_links(true);
        let entries = walk.sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_clutter(entry.file_name())) {
            let path = entry
                .map_err(std::io::Error::from)
                .reading(&folder)?
                .into_path();
            let inner = path
                .strip_prefix(folder.parent().unwrap_or(&folder))
                .unwrap_or(&path);
            if path.is_dir() || is_companion(&path) {
                continue;
            }
            if path.extension().is_none_or(|it| it != "in") {
                let reason = "it is no NAME.in, and belongs to none";
                problem
                    .unchecked
                    .push((inner.display().to_string(), reason.into()));
                continue;
            }
            let settings = Test {
                name: inner.with_extension("").display().to_string(),
                ..Test::default()
            };
            problem.validator_tests.push(ValidatorTest {
                validity,
                input: path,
                settings,
            });
        }
    }
    Ok(())
}

fn is_companion(path: &Path) -> bool {
    let has_ending = |ending: &&str| path.extension().is_some_and(|it| it == *ending);
    let is_prose = path.file_stem().is_some_and(|it| it == "README");
    is_prose || (COMPANIONS.iter().any(has_ending) && path.with_extension("in").is_file())
}

impl ValidatorTest {
    /// The file of this test with another ending, if there is one.
    pub fn read(&self, ending: &str) -> Result<Option<Blob>> {
        let path = self.input.with_extension(ending);
        let is_there = compressed::stored(&path).symlink_metadata().is_ok();
        is_there.then(|| data::read(&path)).transpose()
    }
}
