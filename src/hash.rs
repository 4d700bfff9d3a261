//! Identities: of contents, of values, and of files that are too many to read.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::Serialize;

/// BLAKE3. Shown and stored in hexadecimal.
pub type Hash = blake3::Hash;

/// Hashes a list of parts so that no two lists collide.
#[derive(Default, Clone)]
pub struct Hasher(blake3::Hasher);

impl Hasher {
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
        self
    }

    /// Adds a file's path and [`Stamp`], or the fact that it is missing.
    pub fn add_stamp(&mut self, path: &Path) -> &mut Self {
        let stamp = path.metadata().ok().as_ref().map(Stamp::of);
        self.add(format!("{path:?} {stamp:?}"))
    }

    pub fn finish(&self) -> Hash {
        self.0.finalize()
    }
}

/// A hash of every field of a value, so that none can be forgotten. A blob counts by its contents.
pub fn key_of(value: &impl Serialize) -> io::Result<Hash> {
    let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    Ok(blake3::hash(&bytes))
}

/// Stands in for a file's contents. The inode's change time moves with every write and cannot be set back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self {
            inode: file.ino(),
            size: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}
