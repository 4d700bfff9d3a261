//! Folders whose files a program may load, as a part of a key.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Context, Error, Result};
use crate::hash::{Hash, Hasher};
use crate::sandbox;

pub struct Libraries {
    pub folders: Vec<PathBuf>,
    /// They may hold many thousand files, so they are walked only when a key needs it.
    stamps: OnceLock<Hash>,
}

impl Libraries {
    pub fn new(folders: Vec<PathBuf>) -> Arc<Self> {
        Arc::new(Self {
            folders,
            stamps: OnceLock::new(),
        })
    }

    /// Changes whenever a file at any depth does, or what a link leads to.
    pub fn hash(&self) -> Hash {
        *self.stamps.get_or_init(|| {
            let mut hasher = Hasher::default();
            // The system's libraries are a part of the machine.
            let is_covered = |folder: &&PathBuf| {
                let is_above = |other: &PathBuf| other != *folder && folder.starts_with(other);
                self.folders.iter().any(is_above)
                    || sandbox::libraries().iter().any(|it| folder.starts_with(it))
            };
            for folder in self.folders.iter().filter(|folder| !is_covered(folder)) {
                files_beneath(folder).for_each(|file| _ = hasher.add_stamp(file.path()));
            }
            hasher.finish()
        })
    }
}

impl Serialize for Libraries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash().serialize(serializer)
    }
}

/// In order, with links followed. What Python and Git keep for themselves changes without meaning anything.
pub fn files_beneath(folder: &Path) -> impl Iterator<Item = DirEntry> {
    let matters = |entry: &DirEntry| {
        !["__pycache__", ".git"]
            .iter()
            .any(|it| entry.file_name() == *it)
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(matters).flatten();
    entries.filter(|entry| entry.file_type().is_file())
}

/// The real path of a folder that `--include` names.
pub fn resolve(folder: &Path) -> Result<PathBuf> {
    let real = folder.canonicalize().reading(folder)?;
    let fault = match real.to_string_lossy() {
        _ if !real.is_dir() => "is not a folder",
        name if name.contains(':') => "has a colon in its path, which search paths cannot hold",
        _ => return Ok(real),
    };
    Err(Error::usage(format!(
        "--include {} {fault}",
        folder.display()
    )))
}
