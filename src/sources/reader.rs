//! Reads a program from the disk: one file or a folder, with its language and its main file.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::adding::is_undeclared;
use super::constants::Constants;
use super::gather;
use super::headers::{self, Reach};
use super::included::Included;
use super::project::{self, Clues};
use super::recognise::{check_executable, programs_in, recognise};
use crate::engine::{
    EXECUTABLE, Files, Language, Languages, Source, Syntax, executable, source_text,
};
use crate::error::{Error, Result};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

/// How to read a program.
#[derive(Default, Clone, Copy)]
pub struct Reading<'a> {
    pub language: Option<&'a str>,
    /// A problem's own program may have build scripts, and include files from outside its folder.
    pub trusted: bool,
    /// To fill in, in a program that belongs to an ICPC package.
    pub constants: Option<&'a Constants>,
    /// An ICPC `include/` folder, whose files for the language are filled in and laid over the program's.
    pub include: Option<&'a Included>,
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
            reader.file(path)
        } else {
            Err(Error::usage(format!(
                "{} is not a regular file",
                path.display()
            )))
        }?;
        source.pinned = chosen.is_some() || languages.is_chosen_for(Path::new(&source.shown_name));
        if source.language.id == EXECUTABLE {
            return Ok(source);
        }
        if let Some(constants) = reading.constants {
            gather::fill(&mut source.files, constants, path)?;
        }
        if let Some(included) = reading.include {
            included.lay_over(&mut source, languages, reading.encoding, path)?;
        }
        Ok(source)
    }
}

struct Reader<'a> {
    languages: &'a Languages,
    /// The language that the user or the package named.
    chosen: Option<&'a Arc<Language>>,
    reading: Reading<'a>,
}

impl Reader<'_> {
    fn file(&self, path: &Path) -> Result<Source> {
        let saved = text::read_bytes(path, ByteSize::mib(512))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if executable::is_binary(&saved) {
            check_executable(path, &saved)?;
            let files = [(PathBuf::from(&*name), saved)].into();
            let source = Source::new(
                self.languages.named(EXECUTABLE)?,
                files,
                PathBuf::from(&*name),
            );
            return Ok(Source {
                path: Some(path.into()),
                ..source
            });
        }
        let Reading {
            encoding,
            entries,
            problem,
            trusted,
            ..
        } = self.reading;
        let language = match self.chosen.filter(|language| language.id != EXECUTABLE) {
            Some(language) => language,
            None => recognise(path, &encoding.decode(&saved), self.languages)?,
        };
        if saved.len() as u64 > gather::MOST_BYTES.0 {
            return Err(Error::usage(format!(
                "{} is larger than {}",
                path.display(),
                gather::MOST_BYTES
            )));
        }
        let mut source = Source::from_text(
            language,
            &name,
            source_text::for_toolchain(&saved, language, encoding),
        );
        (source.path, source.has_foreign_text) = (Some(path.into()), is_undeclared(&saved));
        if language.syntax == Some(Syntax::C) {
            let problem_folder = problem.map(|(_, folder)| folder);
            let reach = if trusted {
                Reach::Anywhere
            } else {
                Reach::OwnFolder {
                    entries,
                    problem_folder,
                }
            };
            let (folder, headers) = headers::of_file(path, &saved, &reach, encoding)?;
            let text = source.files.remove(&source.main).unwrap_or_default();
            source.add(headers, encoding, |_| true);
            source.main = folder.join(&source.main);
            source.files.insert(source.main.clone(), text);
        }
        Ok(source)
    }

    fn folder(&self, path: &Path) -> Result<Source> {
        let Reading {
            trusted,
            entry,
            problem,
            ..
        } = self.reading;
        let problem_id = problem.map(|(id, _)| id).filter(|_| !trusted);
        let mut files = gather::folder(path, self.languages, trusted)?;
        if trusted {
            gather::keep_legal(&mut files, self.reading.is_legal);
        } else {
            project::drop_extras(&mut files, self.languages, problem_id);
        }
        let scripted = trusted
            && ["build", "run"]
                .iter()
                .any(|script| files.contains_key(Path::new(script)));
        let fault = |cause: String| Error::usage(format!("{} {cause}", path.display()));
        let language = match (
            self.chosen,
            &project::languages_in(&files, self.languages)[..],
        ) {
            _ if scripted => self.languages.named("scripts")?,
            (Some(language), _) | (None, &[language]) => language,
            (None, []) => return self.lone_program(path),
            (None, several) => {
                let names: Vec<&str> = several
                    .iter()
                    .map(|language| language.name.as_str())
                    .collect();
                return Err(fault(format!(
                    "mixes {}; keep one, or choose with --lang",
                    names.join(" and ")
                )));
            }
        };
        let mut source = Source::new(language, Files::new(), "run".into());
        source.add_folder(files, self.languages, self.reading.encoding, trusted);
        if !scripted {
            if let (1, Some(only)) = (source.files.len(), source.files.keys().next()) {
                return self.file(&path.join(only));
            }
            source
                .choose_main(Clues {
                    entry,
                    problem_id,
                    trusted,
                })
                .map_err(fault)?;
            if language.syntax == Some(Syntax::C) && !trusted {
                headers::forward(&mut source.files);
            }
        }
        Ok(Source {
            path: Some(path.join(&source.main)),
            ..source
        })
    }

    /// The one executable or script in a folder that has no source with a known extension.
    fn lone_program(&self, folder: &Path) -> Result<Source> {
        match &programs_in(folder, self.languages)[..] {
            [only] => self.file(only),
            _ => Err(Error::missing_toolchain(format!(
                "{} holds no source file in a known language",
                folder.display()
            ))),
        }
    }
}
