//! The JSON object that every command prints.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::results::SCHEMA;

/// Writes `schema`, `kind`, `version` and the fields of `body` as one object on one line.
pub fn write_json(kind: &str, body: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a, T> {
        schema: u64,
        kind: &'a str,
        version: &'a str,
        #[serde(flatten)]
        body: &'a T,
    }
    write_line(
        &Report {
            schema: SCHEMA,
            kind,
            version: env!("CARGO_PKG_VERSION"),
            body,
        },
        out,
    )
}

pub fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
    out.write_all(b"\n")
}

/// Also escapes what JSON allows but a terminal or a CI runner acts on. A parser gets the same strings.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, c) in text.char_indices() {
            let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders || (c == '[' && text[..at].ends_with("##")) {
                write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
                written = at + c.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}
