//! Tells whether a file is a program, in which language, and whether it can run here.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{gather, packed};
use crate::blob::Blob;
use crate::engine::{Language, Languages, SCRIPT, executable};
use crate::error::{Error, Result};
use crate::units::ByteSize;
use crate::walk::files_in;

pub const LARGEST_PROGRAM: ByteSize = ByteSize::mib(512);

/// Whether a file or folder is meant as a program at all, runnable here or not.
pub fn is_program(path: &Path, languages: &Languages) -> bool {
    if path.is_dir() {
        return !programs_in(path, languages).is_empty();
    }
    (path.is_file() && languages.of_file(path).is_some()) || is_runnable(path)
}

/// Whether a file is a binary, a script with a `#!` line, a jar or a zipapp.
pub fn is_runnable(path: &Path) -> bool {
    if !path.is_file() || is_library(path) {
        return false;
    }
    let head = Blob::head_of(path, 128);
    let is_packed = path
        .extension()
        .is_some_and(|it| it == "jar" || it == "pyz");
    executable::is_binary(&head) || head.starts_with(b"#!") || (is_packed && packed::is_zip(&head))
}

/// Whether a file is a shared library.
pub fn is_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.ends_with(".so") || name.contains(".so."))
        && path.is_file()
        && Blob::head_of(path, 4) == b"\x7fELF"
}

pub fn programs_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let names = files_in(folder)
        .unwrap_or_default()
        .into_iter()
        .filter(|name| !name.iter().any(gather::is_clutter));
    names
        .map(|name| folder.join(name))
        .filter(|path| is_program(path, languages))
        .collect()
}

pub fn recognise<'a>(
    path: &Path,
    text: &str,
    languages: &'a Languages,
) -> Result<&'a Arc<Language>> {
    let by_extension = languages.of_file(path);
    let scripted = by_extension.is_none_or(|language| language.keep.is_empty());
    // `#!/usr/bin/env python3` names the language, and leaves the choice of PyPy standing.
    let or_chosen = |named: &'a Arc<Language>| {
        let chosen = by_extension.filter(|_| languages.is_chosen_for(path));
        chosen
            .filter(|chosen| chosen.family() == named.family())
            .unwrap_or(named)
    };
    let cure = "name its language with `grade --lang`, or add one with --languages FILE";
    match executable::interpreter(text).filter(|_| scripted) {
        Some(name) => match languages.find(name).filter(|it| !it.is_packed) {
            Some(language) => Ok(or_chosen(language)),
            None => languages.named(SCRIPT),
        },
        None => by_extension.ok_or_else(|| {
            let what = match path.extension() {
                Some(extension) => {
                    format!("has the unknown extension .{}", extension.to_string_lossy())
                }
                None => "is not an executable and has no extension".into(),
            };
            Error::missing_toolchain(format!("{} {what}; {cure}", path.display()))
        }),
    }
}

pub fn check_executable(path: &Path, bytes: &[u8]) -> Result<()> {
    let shown = path.display();
    let loader = executable::loader(bytes).map_err(|kind| {
        Error::usage(format!(
            "{shown} is {kind}; hand in its source, or compile it on this machine"
        ))
    })?;
    let system = |loader: &Path| {
        loader.exists()
            && ["/lib", "/lib64", "/usr/lib", "/usr/lib64"]
                .iter()
                .any(|it| loader.starts_with(it))
    };
    if let Some(loader) = loader.filter(|loader| !system(loader)) {
        let loader = loader.display();
        return Err(Error::usage(format!(
            "{shown} needs the loader {loader}, which is not part of this system; link it with -static"
        )));
    }
    Ok(())
}
