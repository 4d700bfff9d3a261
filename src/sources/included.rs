//! An ICPC package's `include/` folder, read once for all submissions.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::constants::Constants;
use super::gather;
use crate::engine::{Files, Language, Languages};
use crate::error::{Context, Result};

/// The files of each folder, by the folder's name. A fault in one concerns only that language.
pub struct Included(BTreeMap<String, (PathBuf, Result<Files>)>);

impl Included {
    pub fn read(
        include: &Path,
        constants: &Constants,
        languages: &Languages,
        is_legal: Option<fn(&OsStr) -> bool>,
    ) -> Result<Self> {
        let read = |folder: &Path| {
            let mut files = gather::folder(folder, languages, true)?;
            gather::keep_legal(&mut files, is_legal);
            gather::fill(&mut files, constants, folder).map(|()| files)
        };
        let mut folders = BTreeMap::new();
        for entry in include.read_dir().reading(include)? {
            let entry = entry.reading(include)?;
            if entry.path().is_dir() {
                folders.insert(
                    entry.file_name().to_string_lossy().into(),
                    (entry.path(), read(&entry.path())),
                );
            }
        }
        Ok(Self(folders))
    }

    /// The folder for a language and its files, if there is one.
    pub(super) fn of(&self, language: &Language) -> Option<&(PathBuf, Result<Files>)> {
        let family = if language.family() == "python" {
            "python3"
        } else {
            language.family()
        };
        [&language.id, family, "default"]
            .into_iter()
            .find_map(|name| self.0.get(name))
    }
}
