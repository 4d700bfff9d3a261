//! Converts tests and outputs of any size, in a small and fixed amount of memory.

use std::io::{self, BufRead, BufReader, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::blob::Blob;
use crate::text::{self, Encoding};

const BUFFER: usize = 1 << 16;

/// The file with its BOM obeyed and CRLF turned into LF, or `None` if that changes nothing.
pub fn tidied(saved: &Blob) -> io::Result<Option<Blob>> {
    let marked = text::has_bom(&saved.slice(0, 3)?);
    let unmarked = || -> io::Result<_> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(decoder
            .utf8_passthru(true)
            .strip_bom(true)
            .build(saved.reader_at(0)?))
    };
    if !marked && !any_chunk(saved.reader_at(0)?, |chunk| chunk.contains(&b'\r'))? {
        return Ok(None);
    }
    // In binary data, these bytes are no line ends or marks.
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    if any_chunk(unmarked()?, |chunk| chunk.iter().any(is_control))? {
        return Ok(None);
    }
    let source = unmarked()?;
    Blob::written_by(|sink| copy_with_lf(source, sink)).map(Some)
}

/// The text as UTF-8 with LF, or `None` if it is UTF-8 already or is not in this encoding either.
pub fn to_utf8(saved: &Blob, encoding: Encoding) -> io::Result<Option<Blob>> {
    if is_utf8(saved)? {
        return Ok(None);
    }
    let source = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding.codec()))
        .build(saved.reader_at(0)?);
    let text = Blob::written_by(|sink| copy_with_lf(source, sink))?;
    // Different faulty bytes all become the replacement character, and would then pass for equal.
    let mut window = Vec::new();
    let lossy = any_chunk(text.reader_at(0)?, |chunk| {
        window.drain(..window.len().saturating_sub(2));
        window.extend_from_slice(chunk);
        memchr::memmem::find(&window, "\u{fffd}".as_bytes()).is_some()
    })?;
    Ok((!lossy).then_some(text))
}

/// [`text::is_utf8`] for a blob.
pub fn is_utf8(blob: &Blob) -> io::Result<bool> {
    if let Some(bytes) = blob.in_memory() {
        return Ok(text::is_utf8(bytes));
    }
    // The bytes of a character that the end of a chunk has cut off.
    let mut pending = Vec::new();
    let faulty = any_chunk(blob.reader_at(0)?, |chunk| {
        pending.extend_from_slice(chunk);
        let whole = match str::from_utf8(&pending) {
            Ok(text) => text.len(),
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            Err(_) => return true,
        };
        pending.drain(..whole);
        chunk.contains(&0)
    })?;
    Ok(!faulty && pending.is_empty())
}

fn any_chunk(source: impl Read, mut wanted: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
    let mut source = BufReader::with_capacity(BUFFER, source);
    while let chunk @ [_, ..] = source.fill_buf()? {
        if wanted(chunk) {
            return Ok(true);
        }
        let length = chunk.len();
        source.consume(length);
    }
    Ok(false)
}

fn copy_with_lf(source: impl Read, sink: &mut dyn Write) -> io::Result<()> {
    let mut source = BufReader::with_capacity(BUFFER, source);
    while let chunk @ [_, ..] = source.fill_buf()? {
        let Some(at) = memchr::memchr(b'\r', chunk) else {
            let length = chunk.len();
            sink.write_all(chunk)?;
            source.consume(length);
            continue;
        };
        sink.write_all(&chunk[..at])?;
        source.consume(at + 1);
        if !source.fill_buf()?.starts_with(b"\n") {
            sink.write_all(b"\r")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(saved: &[u8]) -> Vec<u8> {
        tidied(&saved.into())
            .unwrap()
            .map_or(saved.to_vec(), |clean| clean.bytes().unwrap().to_vec())
    }

    #[test]
    fn marks_and_crlf_go_at_any_size() {
        for lines in [1, 20_000] {
            let clean = "5 17 100000\n수빈\n".repeat(lines);
            let crlf = clean.replace('\n', "\r\n");
            let wide = format!("\u{feff}{crlf}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect();
            for saved in [
                format!("\u{feff}{clean}").into_bytes(),
                crlf.into_bytes(),
                wide,
            ] {
                assert!(tidy(&saved) == clean.as_bytes(), "{:?}", &saved[..12]);
            }
        }
    }

    #[test]
    fn nothing_else_is_rewritten() {
        let kept: [&[u8]; 6] = [
            b"\x01\x02\r\n\xff",
            b"a\0b\r\n",
            b"\xbc\xf6\xba\xf3\n",
            b"caf\xe9\n",
            b"a\rb\r",
            b"",
        ];
        for saved in kept {
            assert_eq!(tidy(saved), saved);
        }
        assert_eq!(tidy(b"caf\xe9\r\n"), b"caf\xe9\n");
    }

    #[test]
    fn characters_may_straddle_the_buffer() {
        let large = |bytes: &[u8]| Blob::written_by(|sink| sink.write_all(bytes)).unwrap();
        let text = "가나다\n".repeat(50_000).into_bytes();
        assert!(is_utf8(&large(&text)).unwrap());
        assert!(!is_utf8(&large(&text[..text.len() - 2])).unwrap());
    }
}
