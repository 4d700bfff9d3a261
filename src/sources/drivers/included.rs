//! An ICPC package's `include/` folder, read once for all submissions.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::engine::{Files, Language, Languages, Source, Syntax};
use crate::error::{Context, Error, Result};
use crate::hash::Hasher;
use crate::sources::constants::Constants;
use crate::sources::gather;
use crate::sources::project::Clues;
use crate::text::Encoding;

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

    pub(super) fn add_to_hash(&self, hasher: &mut Hasher) {
        for (language, (_, files)) in &self.0 {
            for (name, bytes) in files.iter().flatten() {
                hasher
                    .add(language)
                    .add(name.as_os_str().as_encoded_bytes())
                    .add(bytes);
            }
        }
    }

    pub(super) fn lay_over(
        &self,
        source: &mut Source,
        languages: &Languages,
        encoding: Encoding,
    ) -> Result<()> {
        let Some((folder, files)) = self.of(&source.language) else {
            return Ok(());
        };
        // The included files refer to the program by its own name.
        if source.language.syntax != Some(Syntax::Java)
            && let Some(text) = source.files.remove(&source.main)
        {
            let own_name = Path::new(&source.shown_name)
                .file_name()
                .unwrap_or_default();
            source.main.set_file_name(own_name);
            source.files.insert(source.main.clone(), text);
        }
        let origin = source.shown_name.clone();
        source.add_folder(files.clone()?, languages, encoding, true);
        let own = source.main.to_string_lossy().into_owned();
        let clues = Clues {
            trusted: true,
            ..Clues::default()
        };
        source
            .choose_main(clues)
            .or_else(|_| {
                source.choose_main(Clues {
                    entry: Some(&own),
                    ..clues
                })
            })
            .map_err(|cause| Error::usage(format!("{origin} with {} {cause}", folder.display())))
    }

    /// The folder for a language and its files, if there is one.
    fn of(&self, language: &Language) -> Option<&(PathBuf, Result<Files>)> {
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
