//! Bytes of any size: inputs, answers and outputs. Small ones live in memory, large ones on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Up to this size a blob is kept in memory, so 10,000 tests hold at most 20 MB.
const SMALL: u64 = 1024;

#[derive(Debug, Clone)]
pub enum Blob {
    Memory(Arc<[u8]>),
    Path(Arc<PathBuf>),
    /// An unlinked temporary file.
    Spilled(Arc<File>),
}

impl Default for Blob {
    fn default() -> Self {
        Self::Memory(Arc::default())
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

impl From<File> for Blob {
    fn from(file: File) -> Self {
        Self::Spilled(Arc::new(file))
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        Self::Memory(bytes.into())
    }
}

impl Blob {
    /// The file's contents if it is small, else a reference to it.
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
        Ok(Self::Path(Arc::new(path.to_owned())))
    }

    /// What `write` writes: in memory if it is short, else in a temporary file.
    pub fn written_by(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut sink = io::BufWriter::new(tempfile::spooled_tempfile(32 * SMALL as usize));
        write(&mut sink)?;
        Ok(match sink.into_inner()?.into_inner() {
            tempfile::SpooledData::InMemory(bytes) => bytes.into_inner().into(),
            tempfile::SpooledData::OnDisk(file) => Self::Spilled(Arc::new(file)),
        })
    }

    /// Moves large contents out of memory, for a blob that will be kept among many.
    pub fn spilled(self) -> io::Result<Self> {
        match &self {
            Self::Memory(bytes) if bytes.len() as u64 > 32 * SMALL => {
                let mut file = tempfile::tempfile()?;
                file.write_all(bytes)?;
                Ok(Self::Spilled(Arc::new(file)))
            }
            _ => Ok(self),
        }
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::Memory(bytes) => Ok(bytes.len() as u64),
            Self::Path(path) => Ok(path.metadata()?.len()),
            Self::Spilled(file) => Ok(file.metadata()?.len()),
        }
    }

    pub fn reader_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(bytes.get(offset as usize..).unwrap_or_default()),
            Self::Path(path) => Box::new(Positioned {
                file: Arc::new(File::open(&**path)?),
                offset,
            }),
            Self::Spilled(file) => Box::new(Positioned {
                file: Arc::clone(file),
                offset,
            }),
        })
    }

    /// At most `limit` bytes from `offset` on.
    pub fn slice(&self, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader_at(offset)?
            .take(limit)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn bytes(&self) -> io::Result<Arc<[u8]>> {
        match self {
            Self::Memory(bytes) => Ok(Arc::clone(bytes)),
            _ => Ok(self.slice(0, u64::MAX)?.into()),
        }
    }

    pub fn write_to(&self, sink: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => sink.write_all(bytes),
            _ => io::copy(
                &mut io::BufReader::with_capacity(1 << 17, self.reader_at(0)?),
                sink,
            )
            .map(drop),
        }
    }

    pub fn hash(&self) -> io::Result<Hash> {
        let mut hasher = Hasher::default();
        self.write_to(&mut hasher.0)?;
        Ok(hasher.finish())
    }
}

/// Reads without moving the file's own offset, so that threads can share one descriptor.
struct Positioned {
    file: Arc<File>,
    offset: u64,
}

impl Read for Positioned {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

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

    pub fn finish(&self) -> Hash {
        self.0.finalize()
    }
}
