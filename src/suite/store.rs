//! Writes test data so that no file is ever half-written, and no file of the user's is ever touched.
//!
//! A file is `gen`'s own if the manifest lists it, or the journal of a run that was cut short does.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use super::manifest::{self, GeneratedTests, Manifest};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::event::Events;

const JOURNAL: &str = ".hideseek-journal";
const PARTIAL: &str = ".hideseek-partial";

#[derive(Debug, Default)]
pub struct Changes {
    pub written: usize,
    pub removed: usize,
}

pub fn has_data(folder: &Path) -> bool {
    folder.join(manifest::FILE).exists()
}

pub fn store(made: &GeneratedTests, folder: &Path, events: &Events) -> Result<Changes> {
    fs::create_dir_all(folder).writing(folder)?;
    let lock = fs::File::open(folder).writing(folder)?;
    let _ = rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive);
    if has_data(folder) && !Manifest::is_ours(folder) {
        return Err(not_ours(&folder.join(manifest::FILE)));
    }
    let journal = fs::read_to_string(folder.join(JOURNAL)).unwrap_or_default();
    let own_files = own_files(folder, &journal);
    let is_unedited = |name: &str| {
        own_files[name]
            .iter()
            .any(|hash| manifest::open(folder, name, hash).is_ok())
    };

    let (mut planned, mut due, mut edited) = (HashSet::new(), Vec::new(), Vec::new());
    for (entry, test) in made.manifest.tests.iter().zip(&made.tests) {
        for ((name, hash), blob) in entry.files().into_iter().zip([&test.input, &test.answer]) {
            planned.insert(name.clone());
            if manifest::open(folder, &name, hash).is_ok() {
                continue;
            }
            if folder.join(&name).symlink_metadata().is_ok() {
                let hashes = own_files
                    .get(&name)
                    .ok_or_else(|| not_ours(&folder.join(&name)))?;
                if !is_unedited(&name) && hashes.iter().any(|hash| !hash.is_empty()) {
                    edited.push(name.clone());
                }
            }
            due.push((name, hash, blob));
        }
    }
    if let Some(first) = edited.first() {
        let others = if edited.len() > 1 {
            format!(" and {} more", edited.len() - 1)
        } else {
            String::new()
        };
        events.warn(format!(
            "replacing {first}{others}, edited since `gen` wrote it; to keep such a test, pin it under [[cases]]"
        ));
    }

    let mut changes = Changes {
        written: due.len(),
        removed: 0,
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
    for name in own_files.keys().filter(|name| !planned.contains(*name)) {
        let path = folder.join(name);
        if is_unedited(name) {
            fs::remove_file(&path).writing(&path)?;
            changes.removed += 1;
        } else if path.exists() {
            events.warn(format!(
                "{name} is no longer a test, but it was edited, so it stays"
            ));
        }
    }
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

/// The name of each file that `gen` wrote, with every hash that it may have given it.
fn own_files(folder: &Path, journal: &str) -> BTreeMap<String, Vec<String>> {
    let noted = journal
        .lines()
        .filter_map(|line| line.split_once(' '))
        .filter(|(_, name)| !name.contains('/'));
    let noted = noted.map(|(hash, name)| (name.to_owned(), hash.to_owned()));
    let mut files: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, hash) in Manifest::files(folder).into_iter().chain(noted) {
        files.entry(name).or_default().push(hash);
    }
    files
}

fn not_ours(path: &Path) -> Error {
    Error::usage(format!(
        "{} was not written by `gen`, so it stays; move it away, or set `dir` under [tests]",
        path.display()
    ))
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
