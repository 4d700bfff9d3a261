//! Tells each language of the library folders of `--include`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use crate::engine::language::names::Names;
use crate::engine::language::{Language, Source};
use crate::error::{Context, Result};

/// The most `../` that may begin the name of a header.
const MOST_LEVELS: usize = 16;

/// The compiler's flag for each folder. `{include}` is the folder, and `{link}` a link to it in `scratch`.
pub fn flags(language: &Language, folders: &[PathBuf], scratch: &Path) -> Result<Vec<OsString>> {
    let Some(flag) = &language.include_flag else {
        return Ok(Vec::new());
    };
    let mut flags = Vec::new();
    for (number, folder) in folders.iter().enumerate() {
        let link = scratch.join(format!("included-{number}"));
        if flag.contains("{link}") {
            std::os::unix::fs::symlink(folder, &link).writing(&link)?;
        }
        flags.push(
            Names::default()
                .set("include", folder)
                .set("link", link)
                .fill(flag),
        );
    }
    Ok(flags)
}

/// The `NAME=value` entry that lists the folders.
pub fn variable(language: &Language, folders: &[PathBuf]) -> Option<String> {
    let name = language
        .include_variable
        .as_ref()
        .filter(|_| !folders.is_empty())?;
    Some(format!("{name}={}", joined(folders).to_string_lossy()))
}

/// The program's own folder, then each library folder with the jars in it.
pub fn class_path(own: &Path, folders: &[PathBuf]) -> OsString {
    let mut entries = vec![own.to_owned()];
    for folder in folders {
        let files = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut jars: Vec<PathBuf> = files
            .filter(|path| path.extension() == Some("jar".as_ref()))
            .collect();
        jars.sort();
        entries.push(folder.clone());
        entries.extend(jars);
    }
    joined(&entries)
}

pub fn joined(paths: &[PathBuf]) -> OsString {
    paths
        .iter()
        .map(|path| path.as_os_str())
        .collect::<Vec<_>>()
        .join(OsStr::new(":"))
}

/// A C or C++ source is compiled away from its own folder, where `#include "../../lib/a.h"` leads nowhere.
/// For each such header in a library folder, this makes a folder in `scratch` from which the name does lead
/// to it, and returns those folders for the compiler to search.
pub fn stand_in_folders(
    source: &Source,
    folders: &[PathBuf],
    scratch: &Path,
) -> Result<Vec<PathBuf>> {
    let mut stand_ins = Vec::new();
    if folders.is_empty() {
        return Ok(stand_ins);
    }
    let texts: Vec<_> = source
        .files
        .values()
        .map(|bytes| String::from_utf8_lossy(bytes))
        .collect();
    let directives = texts
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| line.trim().starts_with('#'));
    for name in directives.filter_map(|line| line.split('"').nth(1)) {
        let rest = name.trim_start_matches("../");
        let levels = (name.len() - rest.len()) / "../".len();
        let Some(first) = Path::new(rest)
            .iter()
            .next()
            .filter(|_| (1..=MOST_LEVELS).contains(&levels))
        else {
            continue;
        };
        let leads_to_library = |base: &&Path| {
            let header = base.join(rest).canonicalize();
            header.is_ok_and(|header| folders.iter().any(|folder| header.starts_with(folder)))
        };
        let Some(base) = folders
            .iter()
            .flat_map(|folder| folder.ancestors())
            .find(leads_to_library)
        else {
            continue;
        };
        let top = PathBuf::from(format!(".include/{levels}"));
        let stand_in = top.join("down/".repeat(levels));
        fs::create_dir_all(scratch.join(&stand_in)).writing(scratch)?;
        let link = scratch.join(top).join(first);
        if !link.exists() {
            std::os::unix::fs::symlink(base.join(first), &link).writing(&link)?;
        }
        if !stand_ins.contains(&stand_in) {
            stand_ins.push(stand_in);
        }
    }
    Ok(stand_ins)
}
