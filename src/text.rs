//! Text as people save it, and untrusted bytes as text that is safe to show.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::{EUC_KR, UTF_8};

use crate::error::{Context, Error, Result};
use crate::units::ByteSize;

/// The encoding of files that are not UTF-8 and have no BOM: the one that the user stated, else CP949.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        // Windows' names for the code pages that the WHATWG standard knows by others.
        let label = match name.to_ascii_lowercase().as_str() {
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            _ => name,
        };
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Self(Some(encoding))),
            None => Err(format!(
                "`{name}` is not a known encoding; write one like gbk, cp1251 or utf-16le"
            )),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            self.0
                .filter(|stated| *stated != EUC_KR)
                .map_or("CP949", |stated| stated.name()),
        )
    }
}

impl Encoding {
    pub fn is_stated(self) -> bool {
        self.0.is_some()
    }

    /// This one if it was stated, else the other.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    pub fn codec(self) -> &'static encoding_rs::Encoding {
        self.0.unwrap_or(EUC_KR)
    }

    /// The text without its BOM, and with every line ended by LF.
    pub fn decode(self, bytes: &[u8]) -> String {
        let text = self.decode_with_line_ends(bytes);
        text.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// The text without its BOM, for a file that is written back in its own style.
    pub fn decode_with_line_ends(self, bytes: &[u8]) -> Cow<'_, str> {
        let codec = if is_utf8(bytes) { UTF_8 } else { self.codec() };
        codec.decode(bytes).0
    }

    /// Reads a file that a person wrote.
    pub fn read(self, path: &Path, limit: ByteSize) -> Result<String> {
        let bytes = read_bytes(path, limit)?;
        crate::lfs::refuse_pointer(&bytes).reading(path)?;
        Ok(self.decode(&bytes))
    }

    /// What to tell the user when `file`, which is not UTF-8, took part in a rejection.
    pub fn hint(self, file: &str) -> String {
        match self.0 {
            Some(_) => format!("{file} is not UTF-8, and was read as {self} because of --encoding"),
            None => format!(
                "{file} is not UTF-8; name its encoding with --encoding, such as cp949 or gbk"
            ),
        }
    }
}

/// NUL is no part of a text, and it is all that sets UTF-16 apart when the characters are ASCII.
pub fn is_utf8(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok() && !bytes.contains(&0)
}

/// Whether the file has no BOM and is not UTF-8, so that [`Encoding`] decides what it says.
pub fn is_foreign(bytes: &[u8]) -> bool {
    !is_utf8(bytes) && !has_bom(bytes)
}

pub fn has_bom(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// [`Encoding::decode`] for a file that `--encoding` does not concern, such as one that a program wrote.
pub fn decode(bytes: &[u8]) -> String {
    Encoding::default().decode(bytes)
}

/// [`Encoding::read`] for a file that `--encoding` does not concern.
pub fn read(path: &Path, limit: ByteSize) -> Result<String> {
    Encoding::default().read(path, limit)
}

/// Reads a file or pipe, refusing one that is larger than `limit` or endless.
pub fn read_bytes(path: &Path, limit: ByteSize) -> Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit.0 + 1).read_to_end(&mut bytes))
        .reading(path)?;
    if bytes.len() as u64 > limit.0 {
        return Err(Error::usage(format!(
            "{} is larger than the limit of {limit}",
            path.display()
        )));
    }
    Ok(bytes)
}

/// Makes one line harmless on a terminal and shows its invisible characters.
/// It is cut after `width` characters.
pub fn visible(bytes: &[u8], width: usize) -> String {
    let mut shown = String::new();
    let mut room = width;
    for chunk in bytes.utf8_chunks() {
        let pieces = chunk
            .valid()
            .chars()
            .map(Ok)
            .chain(chunk.invalid().iter().map(Err));
        for piece in pieces {
            if room == 0 {
                shown.push('…');
                return shown;
            }
            room -= 1;
            let _ = match piece {
                Ok('\n') => shown.write_str("\\n"),
                Ok('\r') => shown.write_str("\\r"),
                Ok('\t') => shown.write_str("\\t"),
                Ok(c) if c.is_ascii_control() => write!(shown, "\\x{:02x}", u32::from(c)),
                Ok(c) if is_invisible(c) => write!(shown, "\\u{{{:x}}}", u32::from(c)),
                Ok(c) => shown.write_char(c),
                Err(byte) => write!(shown, "\\x{byte:02x}"),
            };
        }
    }
    shown
}

/// Controls, blanks that pass for a space, and marks that reorder or hide text.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{3164}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// [`visible`] for the first `lines` lines of a message.
pub fn visible_lines(bytes: &[u8], lines: usize, width: usize) -> String {
    let mut all = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    let mut shown: Vec<String> = all
        .by_ref()
        .take(lines)
        .map(|line| {
            let pieces: Vec<&[u8]> = line.split(|&byte| byte == b'\t').collect();
            visible(&pieces.join(&b"    "[..]), width)
        })
        .collect();
    if all.next().is_some() {
        shown.push("…".into());
    }
    shown.join("\n")
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_like_utf8() {
        let text = "// 숨바꼭질\nint x;\n";
        let crlf = text.replace('\n', "\r\n");
        let wide = |order: fn(u16) -> [u8; 2], bom: &str| -> Vec<u8> {
            format!("{bom}{crlf}")
                .encode_utf16()
                .flat_map(order)
                .collect()
        };
        let files = [
            format!("\u{feff}{crlf}").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            EUC_KR.encode(&crlf).0.into_owned(),
            wide(u16::to_le_bytes, "\u{feff}"),
            wide(u16::to_be_bytes, "\u{feff}"),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn a_stated_encoding_applies_only_to_what_is_not_utf8() {
        let gbk: Encoding = "cp936".parse().unwrap();
        assert_eq!(gbk.decode(b"\xc5\xbc\xca\xfd"), "偶数");
        assert_eq!(gbk.decode("수빈".as_bytes()), "수빈");
        assert_eq!(
            "UTF-16LE"
                .parse::<Encoding>()
                .unwrap()
                .decode(b"4\x002\x00"),
            "42"
        );
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn hostile_bytes_are_shown_harmlessly() {
        assert_eq!(visible(b"a\x1b[2J\0\xff\r", 20), "a\\x1b[2J\\x00\\xff\\r");
        assert_eq!(
            visible("a\u{202e}\u{a0}\u{9b}".as_bytes(), 20),
            "a\\u{202e}\\u{a0}\\u{9b}"
        );
        assert_eq!(visible("숨바꼭질".as_bytes(), 2), "숨바…");
    }
}
