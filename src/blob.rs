//! Bytes of any size that never change: inputs, answers and outputs. Small ones live in memory, large
//! ones on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

use crate::hash::{Hash, Stamp};
use crate::spool::Extent;

/// Up to this size a blob that is kept among many stays in memory, so 10,000 tests hold at most 20 MB.
const SMALL: u64 = 1024;

/// Files by their names in a working directory.
pub type NamedBlobs = Vec<(PathBuf, Blob)>;

#[derive(Debug, Clone)]
pub struct Blob(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    storage: Storage,
    size: u64,
    hash: OnceLock<Hash>,
}

#[derive(Debug)]
enum Storage {
    Memory(Arc<[u8]>),
    /// A file of the user's. Reading it fails once it has changed.
    InPlace {
        path: PathBuf,
        stamp: Stamp,
    },
    /// An unlinked file, which holds a descriptor.
    Temporary(File),
    Spooled(Extent),
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        bytes[..].into()
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        Self::new(Storage::Memory(bytes.into()), bytes.len() as u64)
    }
}

/// The file must be unlinked, and nothing may write to it any more.
impl From<File> for Blob {
    fn from(file: File) -> Self {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self::new(Storage::Temporary(file), size)
    }
}

/// As a part of a key, a blob is its hash.
impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash()
            .map_err(serde::ser::Error::custom)?
            .as_bytes()
            .serialize(serializer)
    }
}

impl Blob {
    fn new(storage: Storage, size: u64) -> Self {
        Self(Arc::new(Contents {
            storage,
            size,
            hash: OnceLock::new(),
        }))
    }

    /// The file's contents if it is small, else a reference to the file as it is now.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut head = [0; SMALL as usize];
        let mut filled = 0;
        while filled < head.len() {
            match file.read(&mut head[filled..])? {
                0 => return Ok(head[..filled].into()),
                count => filled += count,
            }
        }
        let metadata = file.metadata()?;
        Ok(Self::new(
            Storage::InPlace {
                path: path.into(),
                stamp: Stamp::of(&metadata),
            },
            metadata.len(),
        ))
    }

    /// At most `limit` bytes of a file, or none if it cannot be read.
    pub fn head_of(path: &Path, limit: u64) -> Vec<u8> {
        Self::open(path)
            .and_then(|blob| blob.slice(0, limit))
            .unwrap_or_default()
    }

    /// What `write` writes.
    pub fn written_by(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut sink = io::BufWriter::with_capacity(1 << 16, tempfile::spooled_tempfile(1 << 20));
        write(&mut sink)?;
        let written: Self = match sink.into_inner()?.into_inner() {
            tempfile::SpooledData::InMemory(bytes) => bytes.into_inner().into(),
            tempfile::SpooledData::OnDisk(file) => file.into(),
        };
        written.spilled()
    }

    /// A copy to keep among many: it takes little memory and no descriptor, and needs no file of the user's.
    pub fn spilled(self) -> io::Result<Self> {
        let Contents {
            storage,
            size,
            hash,
        } = &*self.0;
        let storage = match storage {
            Storage::Spooled(_) => return Ok(self),
            Storage::Memory(_) if *size <= SMALL => return Ok(self),
            _ => Storage::Spooled(Extent::copied_from(self.reader_at(0)?, *size)?),
        };
        Ok(Self(Arc::new(Contents {
            storage,
            size: *size,
            hash: hash.clone(),
        })))
    }

    pub fn size(&self) -> u64 {
        self.0.size
    }

    pub fn in_memory(&self) -> Option<&[u8]> {
        match &self.0.storage {
            Storage::Memory(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub fn reader_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.0.storage {
            Storage::Memory(bytes) => Box::new(bytes.get(offset as usize..).unwrap_or_default()),
            Storage::Temporary(file) => positioned(offset, |buffer, at| file.read_at(buffer, at)),
            Storage::Spooled(extent) => positioned(offset, |buffer, at| extent.read_at(buffer, at)),
            Storage::InPlace { path, stamp } => {
                let file = File::open(path)?;
                positioned(offset, move |buffer, at| {
                    let count = file.read_at(buffer, at)?;
                    if Stamp::of(&file.metadata()?) != *stamp {
                        return Err(io::Error::other(format!(
                            "{} changed while it was in use",
                            path.display()
                        )));
                    }
                    Ok(count)
                })
            }
        })
    }

    /// At most `limit` bytes from `offset` on.
    pub fn slice(&self, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size().saturating_sub(offset).min(limit) as usize);
        self.reader_at(offset)?
            .take(limit)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn bytes(&self) -> io::Result<Arc<[u8]>> {
        match &self.0.storage {
            Storage::Memory(bytes) => Ok(Arc::clone(bytes)),
            _ => Ok(self.slice(0, u64::MAX)?.into()),
        }
    }

    pub fn write_to(&self, sink: &mut impl Write) -> io::Result<()> {
        match self.in_memory() {
            Some(bytes) => sink.write_all(bytes),
            None => io::copy(
                &mut io::BufReader::with_capacity(1 << 17, self.reader_at(0)?),
                sink,
            )
            .map(drop),
        }
    }

    /// It is worked out once.
    pub fn hash(&self) -> io::Result<Hash> {
        if let Some(hash) = self.0.hash.get() {
            return Ok(*hash);
        }
        let mut hasher = blake3::Hasher::new();
        self.write_to(&mut hasher)?;
        Ok(*self.0.hash.get_or_init(|| hasher.finalize()))
    }

    /// Whether the two are known to be equal without reading either.
    pub fn is_known_to_equal(&self, other: &Self) -> bool {
        self.0
            .hash
            .get()
            .is_some_and(|hash| other.0.hash.get() == Some(hash))
    }
}

/// Reads without moving a file's own offset, so that threads can share one descriptor.
fn positioned<'a>(
    offset: u64,
    read_at: impl Fn(&mut [u8], u64) -> io::Result<usize> + 'a,
) -> Box<dyn Read + 'a> {
    struct Positioned<F>(F, u64);
    impl<F: Fn(&mut [u8], u64) -> io::Result<usize>> Read for Positioned<F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let Self(read_at, offset) = self;
            let count = read_at(buffer, *offset)?;
            *offset += count as u64;
            Ok(count)
        }
    }
    Box::new(Positioned(read_at, offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changes_cannot_be_read_but_its_copy_can() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [b'a'; 5000]).unwrap();
        let in_place = Blob::open(file.path()).unwrap();
        let copy = in_place.clone().spilled().unwrap();
        let neighbour = Blob::from(vec![b'n'; 5000]).spilled().unwrap();
        std::fs::write(&file, [b'b'; 5001]).unwrap();
        assert!(
            in_place
                .bytes()
                .unwrap_err()
                .to_string()
                .contains("changed while it was in use")
        );
        drop(neighbour);
        assert_eq!(*copy.bytes().unwrap(), [b'a'; 5000]);
    }
}
