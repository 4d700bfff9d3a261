//! Puts files into a source, and settles which of them is started.

use std::path::Path;

use super::gather;
use super::project::{self, Clues, Project};
use crate::engine::{Files, Languages, Source, java, source_text};
use crate::text::{self, Encoding};

impl Source {
    /// Adds files as they were saved, of which those that are code are made fit for the toolchain.
    pub(super) fn add(
        &mut self,
        files: Files,
        encoding: Encoding,
        is_code: impl Fn(&Path) -> bool,
    ) {
        for (name, mut bytes) in files {
            if is_code(&name) {
                self.has_foreign_text |= is_undeclared(&bytes);
                bytes = source_text::for_toolchain(&bytes, &self.language, encoding);
            }
            self.files.insert(name, bytes);
        }
    }

    /// Adds a folder's files. `trusted` ones bring their data files along to each run.
    pub(super) fn add_folder(
        &mut self,
        files: Files,
        languages: &Languages,
        encoding: Encoding,
        trusted: bool,
    ) {
        let is_code = |name: &Path| gather::is_code(name, languages);
        let data = files.keys().filter(|name| trusted && !is_code(name));
        self.data.extend(data.cloned());
        self.add(files, encoding, is_code);
    }

    pub(super) fn choose_main(&mut self, clues: Clues) -> Result<(), String> {
        let project = Project {
            files: &self.files,
            language: &self.language,
        };
        self.main = project.main(clues)?;
        for other in project.other_programs(&self.main) {
            self.files.remove(&other);
        }
        let stem = project::stem(&self.main);
        self.entry = java::names(&self.main_text(), &stem).entry.unwrap_or(stem);
        self.shown_name = self.main.to_string_lossy().into_owned();
        Ok(())
    }
}

pub fn is_undeclared(saved: &[u8]) -> bool {
    text::is_foreign(saved) && !source_text::declares_encoding(saved)
}
