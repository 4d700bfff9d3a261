//! Decides which bytes of a source file a toolchain gets.

use std::borrow::Cow;

use super::entry::Language;
use super::tokens::Syntax;
use crate::text::{self, Encoding};

/// The source with its BOM obeyed and its lines ended by LF. Other bytes are converted only if the user
/// stated their encoding, or if the toolchain demands UTF-8; and never if the source declares its own.
pub fn for_toolchain(saved: &[u8], language: &Language, encoding: Encoding) -> Vec<u8> {
    let wanted = encoding.is_stated() || language.needs_utf8;
    if !text::is_foreign(saved) || (wanted && !declares_encoding(saved)) {
        let text = encoding.decode(saved);
        // An editor that saves as UTF-8 leaves the old declaration, which Python would obey.
        let is_stale =
            language.syntax == Some(Syntax::Python) && declares_encoding(text.as_bytes());
        return if is_stale {
            without_declaration(text)
        } else {
            text
        }
        .into();
    }
    let mut bytes = Vec::with_capacity(saved.len());
    for (at, &byte) in saved.iter().enumerate() {
        match byte {
            b'\r' if saved.get(at + 1) == Some(&b'\n') => {}
            b'\r' => bytes.push(b'\n'),
            _ => bytes.push(byte),
        }
    }
    bytes
}

/// A comment like `# coding: cp1251` in the first two lines, as Python and Ruby read it.
fn coding_line(text: &str) -> Option<&str> {
    let declares = |line: &&str| {
        line.starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    text.lines().take(2).find(declares)
}

/// A file that declares UTF-8 and is not needs converting all the same.
pub fn declares_encoding(saved: &[u8]) -> bool {
    let text = String::from_utf8_lossy(saved).to_lowercase();
    coding_line(&text).is_some_and(|line| !line.replace(['-', '_'], "").contains("utf8"))
}

/// The form in which manifests hash a source, which is the same however the file was saved.
pub fn for_manifest(source: &[u8]) -> Cow<'_, [u8]> {
    let text = text::decode(source);
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return source.into();
    }
    without_declaration(text).into_bytes().into()
}

fn without_declaration(text: String) -> String {
    let reworded = |line: &str| {
        line.replace("coding:", "coded:")
            .replace("coding=", "coded=")
    };
    coding_line(&text)
        .map(|line| text.replacen(line, &reworded(line), 1))
        .unwrap_or(text)
}
