//! Reads a program from the disk: one file or a folder, with its language and its main file.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::adding::is_undeclared;
use super::constants::Constants;
use super::neighbours::Reach;
use super::recognise::{LARGEST_PROGRAM, check_executable, is_library, recognise};
use super::{gather, go, packed};
use crate::engine::{
    EXECUTABLE, Files, Language, Languages, Source, Syntax, executable, source_text,
};
use crate::error::{Context, Error, Result};
use crate::text::{self, Encoding};

/// How to read a program.
#[derive(Default, Clone, Copy)]
pub struct Reading<'a> {
    pub language: Option<&'a str>,
    /// A problem's own program may have build scripts, and include files from outside its folder.
    pub trusted: bool,
    /// To fill in, in a program that belongs to an ICPC package.
    pub constants: Option<&'a Constants>,
    /// The main file or class, where a folder has several.
    pub entry: Option<&'a str>,
    /// The id and the folder of the problem that the program solves.
    pub problem: Option<(&'a str, &'a Path)>,
    /// The real paths of all submissions that are graded together, none of which may read another's files.
    pub entries: Option<&'a HashSet<PathBuf>>,
    pub encoding: Encoding,
    /// Which names a package's format lets its programs' files have. Other files count as absent.
    pub is_legal: Option<fn(&OsStr) -> bool>,
}

impl Source {
    pub fn read(path: &Path, languages: &Languages, reading: Reading) -> Result<Self> {
        let metadata = path.metadata().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => {
                Error::usage(format!("{} does not exist; check the path", path.display()))
            }
            _ => Error::usage(format!("cannot read {}: {cause}", path.display())),
        })?;
        let chosen = reading
            .language
            .map(|name| languages.named(name))
            .transpose()?;
        let reader = Reader {
            languages,
            chosen,
            reading,
        };
        let mut source = if metadata.is_dir() {
            reader.folder(path)
        } else if metadata.is_file() {
            reader.file(path, None)
        } else {
            Err(Error::usage(format!(
                "{} is not a regular file",
                path.display()
            )))
        }?;
        for (name, bytes) in source.files.iter().filter(|_| reading.trusted) {
            crate::lfs::refuse_pointer(bytes)
                .reading(name)
                .map_err(|error| error.within(path.display()))?;
        }
        source.pinned = chosen.is_some() || languages.is_chosen_for(Path::new(&source.shown_name));
        if source.language.is_packed {
            return Ok(source);
        }
        if let Some(constants) = reading.constants {
            gather::fill(&mut source.files, constants, path)?;
        }
        Ok(source)
    }
}

pub(super) struct Reader<'a> {
    pub languages: &'a Languages,
    /// The language that the user or the package named.
    pub chosen: Option<&'a Arc<Language>>,
    pub reading: Reading<'a>,
}

impl Reader<'_> {
    /// `whole` is the folder that was handed in with it, if one was.
    pub(super) fn file(&self, path: &Path, whole: Option<&Path>) -> Result<Source> {
        let saved = text::read_bytes(path, LARGEST_PROGRAM)?;
        crate::lfs::refuse_pointer(&saved).reading(path)?;
        let mut source = match self.packed_language(path, &saved)? {
            Some(language) => {
                let name = PathBuf::from(&*path.file_name().unwrap_or_default().to_string_lossy());
                Source::new(language, [(name.clone(), saved.clone())].into(), name)
            }
            None => self.text(path, &saved)?,
        };
        source.path = Some(path.into());
        let (main, whole) = (
            in_real_folder(path)?,
            whole.and_then(|it| it.canonicalize().ok()),
        );
        let reach = self.reach(&main, whole.as_deref());
        let needs = reach.needs(&source.language, &saved)?;
        add_venv(&mut source, &reach);
        if needs.is_empty() {
            return Ok(source);
        }
        if let [(path, bytes)] = Vec::from_iter(&needs)[..]
            && executable::is_binary(bytes)
            && !is_library(path)
            && path.extension() != Some("class".as_ref())
        {
            check_executable(path, bytes)?;
        }
        let holds_all = |root: &&Path| needs.keys().all(|path| path.starts_with(root));
        let root = main.ancestors().skip(1).find(holds_all).unwrap_or(&main);
        let own_name = main.strip_prefix(root).unwrap_or(&main);
        let text = source.files.remove(&source.main).unwrap_or_default();
        // A module may import it by its own name, or have the fixed one.
        source.main = match source.language.syntax {
            Some(Syntax::C | Syntax::Java) => own_name.with_file_name(&source.main),
            _ => own_name.into(),
        };
        self.add_needs(&mut source, needs, root);
        if source.language.syntax == Some(Syntax::Java) {
            source.spare = source
                .files
                .keys()
                .filter(|it| **it != source.main)
                .cloned()
                .collect();
        }
        source.files.insert(source.main.clone(), text);
        go::link_packages(&mut source);
        Ok(source)
    }

    /// What runs a binary, a jar or a zipapp.
    fn packed_language(&self, path: &Path, saved: &[u8]) -> Result<Option<&Arc<Language>>> {
        let id = if executable::is_binary(saved) {
            check_executable(path, saved).map(|()| EXECUTABLE)?
        } else if packed::is_zip(saved) {
            packed::language(saved)
                .map_err(|what| Error::usage(format!("{} is {what}", path.display())))?
        } else {
            return Ok(None);
        };
        self.languages.named(id).map(Some)
    }

    fn text(&self, path: &Path, saved: &[u8]) -> Result<Source> {
        let encoding = self.reading.encoding;
        let language = match self.chosen.filter(|language| !language.is_packed) {
            Some(language) => language,
            None => recognise(path, &encoding.decode(saved), self.languages)?,
        };
        if saved.len() as u64 > gather::MOST_BYTES.0 {
            return Err(Error::usage(format!(
                "{} is larger than {}",
                path.display(),
                gather::MOST_BYTES
            )));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let text = source_text::for_toolchain(saved, language, encoding);
        Ok(Source {
            has_foreign_text: is_undeclared(saved),
            ..Source::from_text(language, &name, text)
        })
    }

    pub(super) fn reach<'a>(&'a self, main: &'a Path, whole: Option<&'a Path>) -> Reach<'a> {
        Reach {
            main,
            whole,
            trusted: self.reading.trusted,
            entries: self.reading.entries,
            problem_folder: self
                .reading
                .problem
                .and_then(|(_, it)| it.canonicalize().ok()),
            languages: self.languages,
            encoding: self.reading.encoding,
        }
    }

    pub(super) fn add_needs(&self, source: &mut Source, needs: Files, root: &Path) {
        let relative =
            |(path, bytes): (PathBuf, _)| Some((path.strip_prefix(root).ok()?.into(), bytes));
        let are_headers = source.language.syntax == Some(Syntax::C);
        let is_code = |name: &Path| are_headers || gather::is_code(name, self.languages);
        source.add(
            needs.into_iter().filter_map(relative).collect(),
            self.reading.encoding,
            is_code,
        );
    }
}

pub(super) fn add_venv(source: &mut Source, reach: &Reach) {
    if source.language.syntax == Some(Syntax::Python) {
        source.libraries = reach.venv_packages(&source.main_text());
    }
}

/// A file that is itself a link keeps its place.
fn in_real_folder(file: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(file).reading(file)?;
    let folder = absolute.parent().unwrap_or(&absolute).canonicalize();
    Ok(folder
        .reading(file)?
        .join(file.file_name().unwrap_or_default()))
}
