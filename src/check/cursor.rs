//! Reads a blob of any size through a small window.

use std::io::{self, Read};

use crate::blob::Blob;

const WINDOW: u64 = 128 << 10;

pub struct Cursor<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes have been passed.
    pub offset: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(blob: &'a Blob) -> io::Result<Self> {
        Self::with_window(blob, blob.size().clamp(1, WINDOW) as usize)
    }

    pub fn with_window(blob: &'a Blob, window: usize) -> io::Result<Self> {
        Ok(Self {
            reader: blob.reader_at(0)?,
            buffer: vec![0; window],
            start: 0,
            end: 0,
            offset: 0,
        })
    }

    /// The next bytes; none only at the end.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            (self.start, self.end) = (0, self.reader.read(&mut self.buffer)?);
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    /// Passes at most `limit` bytes that satisfy `within`, handing them to `take`.
    #[inline]
    pub fn pass(
        &mut self,
        within: impl Fn(u8) -> bool,
        mut limit: usize,
        mut take: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let ahead = self.ahead()?;
            let count = ahead
                .iter()
                .take(limit)
                .take_while(|&&byte| within(byte))
                .count();
            let ended = count < ahead.len() || count == 0;
            take(&ahead[..count]);
            self.advance(count);
            limit -= count;
            if ended {
                return Ok(());
            }
        }
    }

    #[inline]
    pub fn skip(&mut self, within: impl Fn(u8) -> bool) -> io::Result<()> {
        self.pass(within, usize::MAX, |_| ())
    }
}

/// The length of the longest common beginning: fast for long ones, and cheap to start for short ones.
#[inline]
pub fn common_length(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    let (a, b) = (&a[..length], &b[..length]);
    let mut at = 0;
    while let (Some(x), Some(y)) = (a[at..].first_chunk(), b[at..].first_chunk()) {
        let difference = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if difference != 0 {
            return at + difference.trailing_zeros() as usize / 8;
        }
        at += 8;
        if at == 256 {
            let blocks = a[at..].chunks_exact(2048).zip(b[at..].chunks_exact(2048));
            at += 2048 * blocks.take_while(|(x, y)| x == y).count();
        }
    }
    at + a[at..]
        .iter()
        .zip(&b[at..])
        .take_while(|(x, y)| x == y)
        .count()
}
