//! The built-in problems, which are part of the binary.

use std::path::Path;

use crate::error::{Context, Result};

/// Each file's path under `problems/`, and its contents.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/problems.rs"));

pub fn ids() -> impl Iterator<Item = &'static str> {
    FILES
        .iter()
        .filter_map(|(name, _)| name.strip_suffix("/problem.toml"))
}

pub fn files(id: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .filter_map(move |(name, bytes)| Some((name.strip_prefix(id)?.strip_prefix('/')?, *bytes)))
}

pub fn write_files<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    folder: &Path,
) -> Result<()> {
    files.into_iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&path, bytes))
            .writing(&path)
    })
}
