//! Reads a test's input or answer, so that the way its text was saved never changes a verdict.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{EUC_KR, Encoding};
use rayon::prelude::*;

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::text;
use crate::units::ByteSize;

/// A file that needs converting passes through memory.
const MOST_CONVERTED: ByteSize = ByteSize::mib(1024);

/// The file as UTF-8 with LF line ends. Binary data and unknown encodings keep their bytes.
pub fn read(path: &Path) -> Result<Blob> {
    let blob = Blob::open(path).reading(path)?;
    let converted = match &blob {
        Blob::Memory(bytes) => convert(bytes),
        _ if blob.reader_at(0).and_then(is_plain).reading(path)? => None,
        _ => convert(&text::read_bytes(path, MOST_CONVERTED)?),
    };
    match converted {
        Some(bytes) => Blob::from(bytes).parked().doing(&format!("store {} as UTF-8", path.display())),
        None => Ok(blob),
    }
}

/// [`read`] for many files, side by side. The error is that of the first in order.
pub fn read_all<T: Sync, R: Send>(
    items: &[T],
    read: impl Fn(&T) -> Result<R> + Send + Sync,
) -> Result<Vec<R>> {
    items.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// The first of many names, for a message.
pub fn listed(names: &[String]) -> String {
    const SHOWN: usize = 200;
    let shown: Vec<String> =
        names.iter().take(SHOWN).map(|name| text::visible(name.as_bytes(), 300)).collect();
    let rest = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    shown.join(", ") + &rest
}

/// Whether it is UTF-8 without a BOM, CR or NUL.
fn is_plain(mut reader: impl Read) -> io::Result<bool> {
    let mut buffer = [0; 1 << 16];
    let (mut kept, mut first) = (0, true);
    loop {
        let count = reader.read(&mut buffer[kept..])?;
        if count == 0 {
            return Ok(kept == 0);
        }
        let filled = kept + count;
        let bytes = &buffer[..filled];
        if memchr::memchr2(b'\r', 0, bytes).is_some() || (first && Encoding::for_bom(bytes).is_some()) {
            return Ok(false);
        }
        let whole = match std::str::from_utf8(bytes) {
            Ok(_) => filled,
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            Err(_) => return Ok(false),
        };
        buffer.copy_within(whole..filled, 0);
        (kept, first) = (filled - whole, false);
    }
}

/// The clean text, if that differs from `bytes`.
fn convert(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_text = |bytes: &[u8]| !bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31));
    let marked = Encoding::for_bom(bytes).is_some();
    if marked || bytes.contains(&0) {
        // Without a BOM, only text that is mostly ASCII can be told from binary data.
        let decoded = text::decode(bytes);
        let plausible = marked || decoded.bytes().filter(u8::is_ascii).count() * 3 >= bytes.len();
        return (plausible && is_text(decoded.as_bytes()) && !decoded.contains('\u{fffd}'))
            .then(|| decoded.into_bytes());
    }
    if !is_text(bytes) {
        return None;
    }
    if is_cp949(bytes) {
        return Some(text::decode(bytes).into_bytes());
    }
    memchr::memmem::find(bytes, b"\r\n")?;
    let mut clean = Vec::with_capacity(bytes.len());
    let mut from = 0;
    for at in memchr::memmem::find_iter(bytes, b"\r\n") {
        clean.extend_from_slice(&bytes[from..at]);
        from = at + 1;
    }
    clean.extend_from_slice(&bytes[from..]);
    Some(clean)
}

fn is_cp949(bytes: &[u8]) -> bool {
    // An accented Latin-1 letter before a plain one can spell a rare syllable; common ones have two high bytes.
    std::str::from_utf8(bytes).is_err()
        && bytes.windows(2).any(|pair| pair[0] >= 0xa1 && pair[1] >= 0xa1)
        && EUC_KR.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}

#[cfg(test)]
pub mod tests;
