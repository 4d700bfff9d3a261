//! The files of an export, before they are written anywhere.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use crate::blob::Blob;
use crate::hash::Hasher;

#[derive(Default)]
pub struct Files {
    /// Each file, by its path in the export.
    pub contents: BTreeMap<PathBuf, Blob>,
    pub executables: BTreeSet<PathBuf>,
}

impl Files {
    pub fn add(&mut self, path: impl Into<PathBuf>, contents: Blob) {
        self.contents.insert(path.into(), contents);
    }

    pub fn add_text(&mut self, path: impl Into<PathBuf>, text: String) {
        self.add(path, text.into_bytes().into());
    }

    /// A line that is kept with the files. If they still give it, nobody has changed them.
    pub fn seal(&self) -> io::Result<String> {
        let mut hasher = Hasher::default();
        for (path, contents) in &self.contents {
            hasher
                .add(path.as_os_str().as_encoded_bytes())
                .add(contents.hash()?.as_bytes());
        }
        Ok(format!("hideseek export {}\n", hasher.finish()))
    }
}
