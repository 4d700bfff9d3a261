//! Lists the files of a tree.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::blob::NamedBlobs;
use crate::lfs;

/// The relative paths of all regular files beneath a folder, in order. Links are not followed.
pub fn files_in(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(
                entry
                    .path()
                    .strip_prefix(root)
                    .unwrap_or(entry.path())
                    .to_owned(),
            );
        }
    }
    Ok(files)
}

/// The files beneath a folder as they are now, links followed.
pub fn blobs_in(root: &Path) -> io::Result<NamedBlobs> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let named = |cause| io::Error::other(format!("{}: {cause}", name.display()));
            files.push((name.to_owned(), lfs::open(entry.path()).map_err(named)?));
        }
    }
    Ok(files)
}
