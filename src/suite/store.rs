//! Writes test data so that no file is ever half-written, and no file of the user's is ever touched.
//!
//! A file is `gen`'s own if the manifest lists it, or the journal of a run that was cut short does.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::make::GeneratedTests;
use super::manifest::{self, Manifest};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};

const JOURNAL: &str = ".hideseek-journal";
const PARTIAL: &str = ".hideseek-partial";

#[derive(Debug, Default)]
pub struct Changes {
    pub written: usize,
    pub removed: usize,
    /// Files of dropped tests that somebody has edited.
    pub spared: Vec<String>,
}

pub fn has_data(folder: &Path) -> bool {
    folder.join(manifest::FILE).exists()
}

pub fn store(made: &GeneratedTests, folder: &Path) -> Result<Changes> {
    fs::create_dir_all(folder).writing(folder)?;
    let lock = fs::File::open(folder).writing(folder)?;
    let _ = rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive);
    let refuse = |name: &str| {
        let path = folder.join(name);
        Error::usage(format!(
            "{} was not written by `gen`, so it stays; move it away, or set `dir` under [tests]",
            path.display()
        ))
    };
    if has_data(folder) && !Manifest::is_ours(folder) {
        return Err(refuse(manifest::FILE));
    }
    // Pairs of a name and a hash that `gen` gave it.
    let mut owned = Manifest::files(folder);
    let journal = fs::read_to_string(folder.join(JOURNAL)).unwrap_or_default();
    let noted = journal
        .lines()
        .filter_map(|line| line.split_once(' '))
        .filter(|(_, name)| !name.contains('/'));
    owned.extend(noted.map(|(hash, name)| (name.to_owned(), hash.to_owned())));
    let owned_names: HashSet<&String> = owned.iter().map(|(name, _)| name).collect();

    let (mut planned, mut due) = (HashSet::new(), Vec::new());
    for (entry, test) in made.manifest.tests.iter().zip(&made.tests) {
        for ((name, hash), blob) in entry.files().into_iter().zip([&test.input, &test.answer]) {
            if manifest::open(folder, &name, hash).is_err() {
                if folder.join(&name).symlink_metadata().is_ok() && !owned_names.contains(&name) {
                    return Err(refuse(&name));
                }
                due.push((name.clone(), hash, blob));
            }
            planned.insert(name);
        }
    }

    let mut changes = Changes {
        written: due.len(),
        ..Changes::default()
    };
    if !due.is_empty() {
        let lines: String = due
            .iter()
            .map(|(name, hash, _)| format!("{hash} {name}\n"))
            .collect();
        write(folder, JOURNAL, &(journal + &lines).into_bytes().into())?;
    }
    due.iter()
        .try_for_each(|(name, _, blob)| write(folder, name, blob))?;
    let dropped = || owned.iter().filter(|(name, _)| !planned.contains(name));
    for (name, _) in dropped().filter(|(name, hash)| manifest::open(folder, name, hash).is_ok()) {
        fs::remove_file(folder.join(name)).writing(&folder.join(name))?;
        changes.removed += 1;
    }
    changes.spared = dropped()
        .map(|(name, _)| name.clone())
        .filter(|name| folder.join(name).exists())
        .collect();
    let text = made.manifest.text().into_bytes();
    if fs::read(folder.join(manifest::FILE)).ok().as_ref() != Some(&text) {
        write(folder, manifest::FILE, &text.into())?;
        changes.written += 1;
    }
    for leftover in [JOURNAL, PARTIAL] {
        let _ = fs::remove_file(folder.join(leftover));
    }
    Ok(changes)
}

fn write(folder: &Path, name: &str, contents: &Blob) -> Result<()> {
    let (partial, path) = (folder.join(PARTIAL), folder.join(name));
    let _ = fs::remove_file(&partial);
    let written = fs::File::create_new(&partial)
        .and_then(|mut file| contents.write_to(&mut file))
        .and_then(|()| fs::rename(&partial, &path));
    written
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .writing(&path)
}

/// A data folder as the user would write it from here.
pub fn shown_folder(folder: &Path) -> String {
    let relative = || {
        Some(
            folder
                .canonicalize()
                .ok()?
                .strip_prefix(std::env::current_dir().ok()?)
                .ok()?
                .to_owned(),
        )
    };
    relative()
        .filter(|path| !path.as_os_str().is_empty())
        .as_deref()
        .unwrap_or(folder)
        .display()
        .to_string()
}
