//! Gives a program's files the names that their author knows, in whatever the program prints about them.

use std::path::Path;

use memchr::memmem;

use super::Source;
use crate::{temporary, text};

pub struct FileNames {
    /// The name under which the main file was built.
    main: String,
    shown_main: String,
    /// The names of all files as the user knows them.
    shown: Vec<String>,
}

impl FileNames {
    pub fn of(source: &Source) -> Self {
        let shown_main = text::visible(source.shown_name.as_bytes(), 200);
        let others = source.files.keys().filter(|name| **name != source.main);
        let mut shown: Vec<String> = others.map(|name| name.display().to_string()).collect();
        shown.push(shown_main.clone());
        Self {
            main: source.main.display().to_string(),
            shown_main,
            shown,
        }
    }

    pub fn shown(&self) -> &[String] {
        &self.shown
    }

    /// `folder` is where the build lies in the cache.
    pub fn restore(&self, printed: &[u8], folder: &Path) -> Vec<u8> {
        if printed.is_empty() {
            return Vec::new();
        }
        let mut text = printed.to_vec();
        for scheme in ["file://", ""] {
            text = replace(
                &text,
                &format!("{scheme}{}/", folder.display()),
                "",
                |_, _| true,
            );
        }
        self.rename_main(&without_scratch_folders(&text))
    }

    /// Only a whole name is replaced, so neither `domain.py` nor a library's own `main.py` is.
    pub fn rename_main(&self, text: &[u8]) -> Vec<u8> {
        let is_whole = |before: &[u8], after: &[u8]| {
            !before.last().is_some_and(|&byte| is_in_path(byte))
                && !after.first().is_some_and(u8::is_ascii_alphanumeric)
        };
        let text = replace(text, &format!("./{}", self.main), &self.main, is_whole);
        replace(&text, &self.main, &self.shown_main, is_whole)
    }
}

pub fn is_in_path(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/._-+".contains(&byte)
}

/// `applies` is given the text before and after each occurrence.
fn replace(text: &[u8], old: &str, new: &str, applies: impl Fn(&[u8], &[u8]) -> bool) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::new(), 0);
    for at in memmem::find_iter(text, old) {
        if applies(&text[..at], &text[at + old.len()..]) {
            result.extend_from_slice(&text[copied..at]);
            result.extend_from_slice(new.as_bytes());
            copied = at + old.len();
        }
    }
    result.extend_from_slice(&text[copied..]);
    result
}

/// Line tables record the folder in which the compiler ran.
fn without_scratch_folders(text: &[u8]) -> Vec<u8> {
    let without_folder = |word: &'_ [u8]| -> Option<Vec<u8>> {
        let names: Vec<&[u8]> = word
            .strip_prefix(b"/")?
            .split(|&byte| byte == b'/')
            .collect();
        let scratch = names
            .iter()
            .rposition(|name| temporary::is_folder_name(name))?;
        Some(names[scratch + 1..].join(&b'/'))
    };
    text.split_inclusive(|&byte| !is_in_path(byte))
        .flat_map(|word| without_folder(word).unwrap_or_else(|| word.to_vec()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_file_is_renamed() {
        let names = FileNames {
            main: "main.py".into(),
            shown_main: "b.py".into(),
            shown: Vec::new(),
        };
        for (printed, shown) in [
            (
                "File \"/my cache/1/main.py\", line 2",
                "File \"b.py\", line 2",
            ),
            ("at file:///my cache/1/main.py:2", "at b.py:2"),
            ("#0 /tmp/hideseek-a1B2c3d4E5f6.tmp/main.py:4", "#0 b.py:4"),
            (
                "#0 /tmp/hideseek-a1B2c3d4E5f6.tmp/lib/x.h:4",
                "#0 lib/x.h:4",
            ),
            ("at ./main.py:4", "at b.py:4"),
            (
                "/lib/main.py domain.py main.pyc",
                "/lib/main.py domain.py main.pyc",
            ),
        ] {
            let restored = names.restore(printed.as_bytes(), Path::new("/my cache/1"));
            assert_eq!(String::from_utf8_lossy(&restored), shown);
        }
    }
}
