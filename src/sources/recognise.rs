//! Tells whether a file is a program, in which language, and whether it can run here.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gather;
use crate::blob::Blob;
use crate::engine::{Language, Languages, executable};
use crate::error::{Context, Error, Result};
use crate::walk::files_in;

/// Whether a file or folder is meant as a program at all, runnable here or not.
pub fn is_program(path: &Path, languages: &Languages) -> bool {
    let head = || Blob::head_of(path, 128);
    let starts_like_one = |head: Vec<u8>| executable::is_binary(&head) || head.starts_with(b"#!");
    if path.is_dir() {
        return !programs_in(path, languages).is_empty();
    }
    path.is_file() && (languages.of_file(path).is_some() || starts_like_one(head()))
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
        Some(name) => languages.find(name).map(or_chosen).ok_or_else(|| {
            Error::missing_toolchain(format!(
                "{} is a script for `{name}`, which is not a known language; {cure}",
                path.display()
            ))
        }),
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
    if path.metadata().reading(path)?.permissions().mode() & 0o111 == 0 {
        return Err(Error::usage(format!(
            "{shown} has no execute permission; run `chmod +x` on it"
        )));
    }
    Ok(())
}
