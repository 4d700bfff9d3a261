//! Reads the `#include` lines of C and C++ sources.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// The contents of files, by their names in the build folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The names in a source's `#include` lines.
pub fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let name = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?
            .trim_start();
        name.strip_prefix(['"', '<'])?.split(['"', '>']).next()
    })
}

/// The files among `files` that some other includes.
pub fn all_included(files: &Files) -> HashSet<PathBuf> {
    let mut included = HashSet::new();
    for (name, bytes) in files {
        included.extend(
            includes(&String::from_utf8_lossy(bytes))
                .map(|other| tidy(&name.with_file_name(other))),
        );
    }
    included
}

/// Resolves `.` and `..` without looking at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}
