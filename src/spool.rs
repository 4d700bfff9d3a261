//! Unlinked temporary files that hold the large blobs, so that any number of them take few descriptors.
//!
//! Each thread writes to a file of its own, which is closed with the last blob in it. A request has its own
//! threads, so its bytes are gone when it is.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Weak};

use rustix::fs::FallocateFlags;

const BLOCK: u64 = 4096;

/// Space is given back but never used again, so past this offset a thread starts another file.
const LONGEST_FILE: u64 = 1 << 34;

thread_local! {
    /// This thread's file, and where it ends.
    static SPOOL: RefCell<(Weak<File>, u64)> = const { RefCell::new((Weak::new(), 0)) };
}

/// A part of the spool. Its disk space is given back when it is dropped.
#[derive(Debug)]
pub struct Extent {
    file: Arc<File>,
    start: u64,
    length: u64,
}

impl Extent {
    /// Copies exactly `length` bytes from `source`.
    pub fn copied_from(source: impl Read, length: u64) -> io::Result<Self> {
        let extent = SPOOL.with_borrow_mut(|(current, end)| {
            let (file, start) = match current.upgrade().filter(|_| *end < LONGEST_FILE) {
                Some(file) => (file, *end),
                None => (Arc::new(tempfile::tempfile()?), 0),
            };
            (*current, *end) = (
                Arc::downgrade(&file),
                start + length.next_multiple_of(BLOCK),
            );
            io::Result::Ok(Self {
                file,
                start,
                length,
            })
        })?;
        let mut source = BufReader::with_capacity(1 << 17, source.take(length));
        let mut written = 0;
        while let chunk @ [_, ..] = source.fill_buf()? {
            extent.file.write_all_at(chunk, extent.start + written)?;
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
        // Where holes cannot be punched, the space is free again with the file.
        let _ = rustix::fs::fallocate(
            &self.file,
            flags,
            self.start,
            self.length.next_multiple_of(BLOCK),
        );
    }
}
