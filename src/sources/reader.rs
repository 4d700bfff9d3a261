//! Reads a program from the disk: one file or a folder, with its language and its main file.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::adding::is_undeclared;
use super::constants::Constants;
use super::included::Included;
use super::neighbours::{Reach, loaded_by};
use super::project::{self, Clues, Project};
use super::recognise::{
    LARGEST_PROGRAM, check_executable, is_library, is_program, programs_in, recognise,
};
use super::{gather, go, headers, packed, tree};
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
            reader.file(path, None)
        } else {
            Err(Error::usage(format!(
                "{} is not a regular file",
                path.display()
            )))
        }?;
        source.pinned = chosen.is_some() || languages.is_chosen_for(Path::new(&source.shown_name));
        if source.language.is_packed {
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
    /// `whole` is the folder that was handed in with it, if one was.
    fn file(&self, path: &Path, whole: Option<&Path>) -> Result<Source> {
        let saved = text::read_bytes(path, LARGEST_PROGRAM)?;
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

    fn reach<'a>(&'a self, main: &'a Path, whole: Option<&'a Path>) -> Reach<'a> {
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

    fn add_needs(&self, source: &mut Source, needs: Files, root: &Path) {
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
            if files.keys().any(|name| is_build_script(name))
                && !programs_in(path, self.languages)
                    .iter()
                    .all(|it| is_build_script(it))
            {
                files.retain(|name, _| !is_build_script(name));
            }
        }
        let scripted = trusted
            && ["build", "run"]
                .iter()
                .any(|script| files.contains_key(Path::new(script)));
        let fault = |cause: String| Error::usage(format!("{} {cause}", path.display()));
        let language = match (
            self.chosen.filter(|it| !it.is_packed),
            &self.languages_in(&files)[..],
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
                return self.file(&path.join(only), Some(path));
            }
            source
                .choose_main(Clues {
                    entry,
                    problem_id,
                    trusted,
                })
                .map_err(fault)?;
            self.complete(&mut source, path)?;
        }
        Ok(Source {
            path: Some(path.join(&source.main)),
            ..source
        })
    }

    /// The languages of a folder, less those of files that its only program has no use for.
    fn languages_in(&self, files: &Files) -> Vec<&Arc<Language>> {
        let mut present = project::languages_in(files, self.languages);
        let programs_of = |language: &&Arc<Language>| {
            let project = Project { files, language };
            Vec::from_iter(project.programs().into_iter().map(Path::to_owned))
        };
        if present.len() > 1
            && let [main] = &Vec::from_iter(present.iter().flat_map(programs_of))[..]
        {
            let unused = tree::leftovers(files, main, self.languages);
            let used = || files.keys().filter(|name| !unused.contains(name));
            present.retain(|language| {
                used()
                    .filter_map(|it| self.languages.of_file(it))
                    .any(|it| it.id == language.id)
            });
        }
        present
    }

    /// Does for a folder's program what its own tools would.
    fn complete(&self, source: &mut Source, folder: &Path) -> Result<()> {
        let root = folder.canonicalize().reading(folder)?;
        let main = root.join(&source.main);
        let reach = self.reach(&main, Some(&root));
        add_venv(source, &reach);
        if source.language.family() == "go" {
            go::link_packages(&mut source.files, &source.main);
        }
        if self.reading.trusted {
            return Ok(());
        }
        if source.language.family() == "shell" {
            let needs = reach.needs(&source.language, source.main_text().as_bytes())?;
            // It may write to a file of which it handed in an old version, so that is copied for each run.
            let data = needs
                .keys()
                .filter(|path| !is_program(path, self.languages) && !is_library(path));
            source
                .data
                .extend(data.filter_map(|path| Some(path.strip_prefix(&root).ok()?.into())));
            self.add_needs(source, needs, &root);
        }
        if source.language.syntax == Some(Syntax::C) {
            headers::forward(&mut source.files);
        }
        if source.language.compile.iter().any(|it| it == "{sources}") {
            source.spare = tree::leftovers(&source.files, &source.main, self.languages);
        }
        Ok(())
    }

    /// The executable or script that no other starts, in a folder that has no source with a known extension.
    fn lone_program(&self, folder: &Path) -> Result<Source> {
        let mut programs = programs_in(folder, self.languages);
        if programs.len() > 1 {
            programs.retain(|it| !is_build_script(it));
            let mut started = HashSet::new();
            for program in &programs {
                let names = loaded_by(program, self.languages).into_iter();
                started.extend(names.filter(|name| !program.ends_with(name)));
            }
            programs.retain(|it| !started.iter().any(|name| it.ends_with(name)));
        }
        let fault = match &programs[..] {
            [only] => return self.file(only, Some(folder)),
            [] => "holds no source file in a known language",
            _ => "holds several executables, and does not show which is the program; keep only one",
        };
        Err(Error::missing_toolchain(format!(
            "{} {fault}",
            folder.display()
        )))
    }
}

fn is_build_script(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    ["build", "compile", "configure", "make"].contains(&name.trim_end_matches(".sh"))
}

fn add_venv(source: &mut Source, reach: &Reach) {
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
