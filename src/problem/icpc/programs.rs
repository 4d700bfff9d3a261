//! Tells a package's programs from the other files that lie among them.

use std::path::{Path, PathBuf};

use super::super::label::entries;
use super::package::{Package, is_legal};
use super::python;
use crate::error::Result;
use crate::sources::{is_clutter, is_header, is_runnable};
use crate::text;
use crate::units::ByteSize;

/// The endings in the format's table of languages, and some that its tools add.
const SOURCES: &str = "4th a68 adb ads apl bash c c++ cc cjs cl cob cpp cpy cr cs ctd cxx d dart def erl ex f90 \
    forth frt fs fth go hs java jl js kt lisp lua m mjs ml mod nim odin pas php pl pm py py2 py3 rb rkt rs sc \
    scala sh sim sno ss st swift ts vb viva zig";
const NOTES: &str = "md rst txt yaml yml";
const LEFTOVERS: &str = "ans bak class disabled example html in jpg json log o old orig out pdf png pyc rej \
    sample svg swp template tex tmp tmpl";

/// Larger files are not sources, so their text is not searched.
const LARGEST_SOURCE: ByteSize = ByteSize::mib(4);

/// What a file is. A folder is the greatest of its files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// A header or a note, which is expected beside programs.
    Companion,
    Leftover,
    /// It may be in a language that the user adds.
    Unknown,
    Program,
}

pub fn has_extension(path: &Path, extensions: &str) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .split_whitespace()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn kind_of_file(path: &Path) -> Kind {
    let name = path.file_name().unwrap_or_default();
    if has_extension(path, SOURCES) || name == "build" || name == "run" {
        Kind::Program
    } else if is_header(path) || has_extension(path, NOTES) || name == "README" {
        Kind::Companion
    } else if has_extension(path, LEFTOVERS) {
        Kind::Leftover
    } else if is_runnable(path) {
        Kind::Program
    } else if path.extension().is_none() && path.is_file() {
        Kind::Leftover
    } else {
        Kind::Unknown
    }
}

/// The files of a program that the format counts.
fn legal_files(package: &Package, program: &Path) -> Result<Vec<PathBuf>> {
    package
        .links
        .files_beneath(program, |name| is_clutter(name) || !is_legal(name))
}

fn kind_of(package: &Package, path: &Path) -> Kind {
    match legal_files(package, path) {
        Ok(files) => files
            .iter()
            .map(|file| kind_of_file(file))
            .max()
            .unwrap_or(Kind::Leftover),
        // The fault is reported where the program is needed.
        Err(_) if path.is_dir() => Kind::Program,
        Err(_) => kind_of_file(path),
    }
}

fn at_least(package: &Package, found: Vec<(PathBuf, Kind)>, least: Kind) -> Vec<PathBuf> {
    let mut programs = Vec::new();
    for (path, kind) in found {
        if kind >= least {
            programs.push(path);
        } else if kind != Kind::Companion || path.is_dir() {
            package.events.warn(format!(
                "{} is ignored, since it is not a program",
                path.display()
            ));
        }
    }
    programs
}

fn classified(package: &Package, folder: &Path) -> Result<Vec<(PathBuf, Kind)>> {
    Ok(package
        .entries(folder)?
        .into_iter()
        .map(|path| (path.clone(), kind_of(package, &path)))
        .collect())
}

/// The submissions in a label's folder. One in an unknown language stays, and is skipped by name later.
pub fn submissions_in(package: &Package, folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(at_least(
        package,
        classified(package, folder)?,
        Kind::Unknown,
    ))
}

/// The programs that lie beside the labels' folders.
pub fn unlabelled_in(package: &Package, folder: &Path) -> Result<Vec<PathBuf>> {
    let files = package
        .entries(folder)?
        .into_iter()
        .filter(|path| !path.is_dir());
    let found = files
        .map(|path| (path.clone(), kind_of(package, &path)))
        .collect();
    Ok(at_least(package, found, Kind::Unknown))
}

/// The validators in a folder of validators. A file of unknown kind counts only if there is no other.
pub fn validators_in(package: &Package, folder: &Path) -> Result<Vec<PathBuf>> {
    let found = classified(package, folder)?;
    let has_program = found.iter().any(|(_, kind)| *kind == Kind::Program);
    Ok(at_least(
        package,
        found,
        if has_program {
            Kind::Program
        } else {
            Kind::Unknown
        },
    ))
}

/// The one program that `folder` is, or that it wraps.
pub fn single_program(package: &Package, folder: &Path) -> Result<Option<PathBuf>> {
    let mut found = classified(package, folder)?;
    found.retain(|(_, kind)| *kind >= Kind::Unknown);
    Ok(match &found[..] {
        [] => {
            if !entries(folder)?.is_empty() {
                package.events.warn(format!(
                    "{} is ignored, since it holds no program",
                    folder.display()
                ));
            }
            None
        }
        [(nested, _)] if nested.is_dir() => Some(nested.clone()),
        _ => Some(folder.to_owned()),
    })
}

/// One of the package's programs, whose links all stay within bounds.
pub struct Program {
    /// What is to be built.
    pub path: PathBuf,
    /// The name and text of each of its source files.
    sources: Vec<(PathBuf, String)>,
}

impl Program {
    pub fn read(package: &Package, path: &Path) -> Result<Self> {
        let all_files = package.links.files_beneath(path, is_clutter)?;
        let files = legal_files(package, path)?;
        let mut sources = Vec::new();
        for file in files
            .iter()
            .filter(|file| kind_of_file(file) >= Kind::Unknown)
        {
            let readable = file
                .metadata()
                .is_ok_and(|it| it.is_file() && it.len() <= LARGEST_SOURCE.0);
            let text = if readable {
                text::read(file, LARGEST_SOURCE)?
            } else {
                String::new()
            };
            sources.push((file.clone(), text));
        }
        let program = Self {
            path: path.to_owned(),
            sources,
        };
        if !path.is_dir() {
            program.check_headers_beside(package)?;
        }
        let forbidden_source =
            |file: &&PathBuf| !files.contains(file) && has_extension(file, SOURCES);
        all_files
            .iter()
            .filter(forbidden_source)
            .for_each(|stray| package.warn_of_illegal_name(stray));
        Ok(program)
    }

    fn check_headers_beside(&self, package: &Package) -> Result<()> {
        for header in entries(self.path.parent().unwrap_or(&self.path))? {
            let name = header.file_name().unwrap_or_default().to_string_lossy();
            if is_header(&header) && self.texts().any(|text| text.contains(&*name)) {
                package.links.check(&header)?;
            }
        }
        Ok(())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(|(_, text)| text.as_str())
    }

    /// Whether it has sources, and each ends in one of these extensions.
    pub fn is_all(&self, extensions: &str) -> bool {
        !self.sources.is_empty()
            && self
                .sources
                .iter()
                .all(|(file, _)| has_extension(file, extensions))
    }

    pub fn is_python2(&self) -> bool {
        self.is_all("py py2") && python::is_version_2(self.texts())
    }

    /// Its language, where the extension would mislead. In the legacy format, `.py` is either Python.
    pub fn language(&self, package: &Package) -> Option<String> {
        (package.legacy && self.is_python2()).then(|| "python2".into())
    }
}
