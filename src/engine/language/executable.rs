//! Tells a runnable binary from a foreign one, and a script's interpreter from its first line.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

const THIS_MACHINE: u16 = if cfg!(target_arch = "x86_64") {
    62
} else {
    183
};

/// Whether the file is a compiled program for any system.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || foreign(bytes).is_some()
}

fn foreign(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'M', b'Z', rest @ ..] if rest.iter().take(64).any(|&byte| byte == 0) => {
            Some("a Windows program")
        }
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => Some("a macOS program"),
        [0xca, 0xfe, 0xba, 0xbe, ..] => Some("a Java class file or a macOS program"),
        [0, b'a', b's', b'm', ..] => Some("a WebAssembly module"),
        _ => None,
    }
}

fn number(bytes: &[u8], at: u64, width: usize) -> Option<u64> {
    let field = bytes.get(usize::try_from(at).ok()?..)?.get(..width)?;
    Some(
        field
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte)),
    )
}

/// The dynamic loader that a binary needs, if any; or what it is instead of a program for this machine.
pub fn loader(bytes: &[u8]) -> Result<Option<&Path>, String> {
    if let Some(kind) = foreign(bytes) {
        return Err(kind.into());
    }
    let damaged = || "a damaged or incomplete binary".to_owned();
    let field = |at, width| number(bytes, at, width).ok_or_else(damaged);
    if field(4, 1)? != 2 || field(18, 2)? != u64::from(THIS_MACHINE) {
        return Err(format!(
            "a binary for another processor than 64-bit {}",
            std::env::consts::ARCH
        ));
    }
    if !matches!(field(16, 2)?, 2 | 3) || field(24, 8)? == 0 {
        return Err("an object file or library, not a linked program".into());
    }
    let mut loader = None;
    for index in 0..field(56, 2)? {
        let header = field(32, 8)?.saturating_add(index * field(54, 2)?);
        let (kind, offset, size) = (
            field(header, 4)?,
            field(header + 8, 8)?,
            field(header + 32, 8)?,
        );
        let segment = bytes
            .get(offset as usize..)
            .and_then(|rest| rest.get(..size as usize));
        match (kind, segment) {
            (3, Some([name @ .., 0])) => loader = Some(Path::new(OsStr::from_bytes(name))),
            (1 | 3, None) if size > 0 => return Err(damaged()),
            _ => {}
        }
    }
    Ok(loader)
}

/// The command in a `#!` line, less any `env` before it.
pub fn shebang(text: &str) -> Option<Vec<&str>> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    let mut words: Vec<&str> = line.split_whitespace().collect();
    if words
        .first()
        .filter(|it| it.starts_with('/'))?
        .ends_with("/env")
    {
        let is_command = |word: &&str| !word.starts_with('-') && !word.contains('=');
        let skipped = words[1..].iter().position(is_command)?;
        words.drain(..=skipped);
    }
    Some(words)
}

/// The interpreter's name in a `#!` line, less any minor version: `python3` for `/usr/bin/env python3.11`.
pub fn interpreter(text: &str) -> Option<&str> {
    shebang(text)?
        .first()?
        .rsplit('/')
        .next()?
        .split('.')
        .next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shebangs_name_their_interpreter() {
        assert_eq!(
            interpreter("#!/usr/bin/env -S python3.11 -u\n"),
            Some("python3")
        );
        assert_eq!(interpreter("#! /bin/sh\n"), Some("sh"));
        assert_eq!(interpreter("#!C:\\Python39\\python.exe\n"), None);
        assert_eq!(interpreter("#![allow(unused)]\n"), None);
    }

    #[test]
    fn a_cut_binary_is_damaged_at_any_length() {
        let own = std::fs::read("/proc/self/exe").unwrap();
        assert!(loader(&own).is_ok());
        for length in [4, 20, 63, 100, 5000] {
            assert_eq!(
                loader(&own[..length]),
                Err("a damaged or incomplete binary".into())
            );
        }
    }
}
