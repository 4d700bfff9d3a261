//! Programs that are zip files: jars and Python's zipapps.

use std::io::{Cursor, Read};

use zip::ZipArchive;

const MAGIC: &[u8] = b"PK\x03\x04";
const LONGEST_MANIFEST: u64 = 1 << 20;

/// Whether it is a zip file, which may follow a `#!` line.
pub fn is_zip(bytes: &[u8]) -> bool {
    let line = memchr::memchr(b'\n', bytes).filter(|_| bytes.starts_with(b"#!"));
    bytes[line.map_or(0, |end| end + 1)..].starts_with(MAGIC)
}

/// The id of the language that runs it, or what it is instead of a program.
pub fn language(bytes: &[u8]) -> Result<&'static str, &'static str> {
    let archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|_| "a damaged or incomplete archive; hand it in again")?;
    if archive.index_for_name("__main__.py").is_some() {
        Ok("zipapp")
    } else if manifest_entry(bytes, "Main-Class:").is_some() {
        Ok("jar")
    } else {
        Err(
            "an archive with neither a `Main-Class` nor a `__main__.py`; make it with `jar cfe` or `python3 -m zipapp`, or hand in its sources",
        )
    }
}

/// The other jars that a jar needs.
pub fn class_path(bytes: &[u8]) -> Vec<String> {
    let entry = manifest_entry(bytes, "Class-Path:").unwrap_or_default();
    entry.split_whitespace().map(String::from).collect()
}

fn manifest_entry(bytes: &[u8], key: &str) -> Option<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let manifest = archive.by_name("META-INF/MANIFEST.MF").ok()?;
    let mut saved = Vec::new();
    manifest
        .take(LONGEST_MANIFEST)
        .read_to_end(&mut saved)
        .ok()?;
    // A line that begins with a space continues the one before.
    let text = String::from_utf8_lossy(&saved)
        .replace('\r', "")
        .replace("\n ", "");
    text.lines()
        .find_map(|line| line.strip_prefix(key))
        .map(String::from)
}
