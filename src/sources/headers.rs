//! Follows the `#include` lines of C and C++ sources.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::gather::{MOST_BYTES, MOST_FILES, is_header};
use crate::engine::includes::{Files, includes, tidy};
use crate::error::{Context, Result};
use crate::text::{self, Encoding};

/// Which files a lone source file may include.
pub enum Reach<'a> {
    /// Any file, since the program is one of the problem's own.
    Anywhere,
    /// Only headers beneath its own folder, so that it cannot include an answer or a classmate's work.
    OwnFolder {
        /// The real paths of all submissions that are graded together.
        entries: Option<&'a HashSet<PathBuf>>,
        problem_folder: Option<&'a Path>,
    },
}

impl Reach<'_> {
    /// `source` is a real path.
    fn covers(&self, source: &Path, header: &Path) -> bool {
        let Self::OwnFolder {
            entries,
            problem_folder,
        } = self
        else {
            return true;
        };
        let (Ok(real), Some(home)) = (header.canonicalize(), source.parent()) else {
            return false;
        };
        // `alice.h` goes with `alice.c`, although it is an entry of the class as well.
        let is_own_pair = real.with_extension("") == source.with_extension("");
        let in_an_entry = |entries: &HashSet<PathBuf>| {
            real.ancestors()
                .any(|path| entries.contains(path) && !source.starts_with(path))
        };
        if !header.starts_with(home)
            || !real.starts_with(home)
            || (entries.is_some_and(in_an_entry) && !is_own_pair)
        {
            return false;
        }
        if is_header(header) && is_header(&real) {
            return true;
        }
        // Libraries such as AtCoder's have headers without an extension. So have many answer files.
        let problem_folder = problem_folder.and_then(|folder| folder.canonicalize().ok());
        let among_tests = problem_folder
            .is_some_and(|folder| real.starts_with(&folder) && !home.starts_with(&folder));
        real.extension().is_none() && !among_tests && reads_like_a_header(&real)
    }
}

fn reads_like_a_header(path: &Path) -> bool {
    let text = text::read(path, MOST_BYTES).unwrap_or_default();
    let directives = ["#include", "#pragma", "#ifndef", "#define"];
    text.lines().any(|line| {
        directives
            .iter()
            .any(|directive| line.starts_with(directive))
    }) || (text.contains(['{', '(']) && text.trim_end().ends_with([';', '}']))
}

/// Lets a project's sources find headers that its makefile would put on the search path, such as those
/// in `include/`. Each gets a file at the top that leads to it.
pub fn forward(files: &mut Files) {
    let mut forwards = Files::new();
    for (name, bytes) in files.iter() {
        for wanted in includes(&String::from_utf8_lossy(bytes)).map(Path::new) {
            let is_found = files.contains_key(&tidy(&name.with_file_name(wanted)))
                || files.contains_key(wanted);
            let candidates: Vec<&PathBuf> =
                files.keys().filter(|file| file.ends_with(wanted)).collect();
            if let (false, true, [header]) = (is_found, is_header(wanted), &candidates[..]) {
                let up = "../".repeat(wanted.components().count() - 1);
                forwards.insert(
                    wanted.into(),
                    format!("#include \"{up}{}\"\n", header.display()).into(),
                );
            }
        }
    }
    files.extend(forwards);
}

/// The local headers that a lone file includes, as they were saved, and the folder among them where the
/// file belongs.
pub fn of_file(
    file: &Path,
    saved: &[u8],
    reach: &Reach,
    encoding: Encoding,
) -> Result<(PathBuf, Files)> {
    let absolute = std::path::absolute(file).reading(file)?;
    let home = absolute
        .parent()
        .unwrap_or(&absolute)
        .canonicalize()
        .reading(file)?;
    let source = home.join(file.file_name().unwrap_or_default());
    let mut found = Files::new();
    let mut pending = vec![(home.clone(), encoding.decode(saved))];
    while let Some((folder, text)) = pending.pop() {
        for name in includes(&text).filter(|name| !name.starts_with('/')) {
            let places = [&folder, &home].map(|base| tidy(&base.join(name)));
            let Some(path) = places.into_iter().find(|path| path.is_file()) else {
                continue;
            };
            if !found.contains_key(&path)
                && found.len() < MOST_FILES
                && reach.covers(&source, &path)
            {
                let header = text::read_bytes(&path, MOST_BYTES)?;
                pending.push((
                    path.parent().unwrap_or(&home).to_owned(),
                    encoding.decode(&header),
                ));
                found.insert(path, header);
            }
        }
    }
    let root = home
        .ancestors()
        .find(|root| found.keys().all(|path| path.starts_with(root)))
        .unwrap_or(&home);
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    Ok((
        relative(&home),
        found
            .into_iter()
            .map(|(path, bytes)| (relative(&path), bytes))
            .collect(),
    ))
}
