//! One unlinked temporary file that holds every large blob, so that any number of them take one descriptor
//! and none outlives the process. Like the heap, it belongs to the whole process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::FallocateFlags;

const BLOCK: u64 = 4096;

static FILE: LazyLock<io::Result<File>> = LazyLock::new(tempfile::tempfile);
static END: AtomicU64 = AtomicU64::new(0);

/// A part of the spool. Its disk space is given back when it is dropped.
#[derive(Debug)]
pub struct Extent {
    file: &'static File,
    start: u64,
    length: u64,
}

impl Extent {
    /// Copies exactly `length` bytes from `source`.
    pub fn copied_from(source: impl Read, length: u64) -> io::Result<Self> {
        let file = FILE
            .as_ref()
            .map_err(|cause| io::Error::new(cause.kind(), cause.to_string()))?;
        let start = END.fetch_add(length.next_multiple_of(BLOCK), Ordering::Relaxed);
        let extent = Self {
            file,
            start,
            length,
        };
        let mut source = BufReader::with_capacity(1 << 17, source.take(length));
        let mut written = 0;
        while let chunk @ [_, ..] = source.fill_buf()? {
            file.write_all_at(chunk, start + written)?;
            let count = chunk.len();
            written += count as u64;
            source.consume(count);
        }
        if written < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(extent)
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let wanted = self.length.saturating_sub(offset).min(buffer.len() as u64) as usize;
        self.file
            .read_at(&mut buffer[..wanted], self.start + offset)
    }
}

impl Drop for Extent {
    fn drop(&mut self) {
        let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        // Where holes cannot be punched, the space is free again when the process ends.
        let _ = rustix::fs::fallocate(
            self.file,
            flags,
            self.start,
            self.length.next_multiple_of(BLOCK),
        );
    }
}
