//! Collects the files that belong to a program, and no others: these are all that its compiler will see.

use std::path::{Component, Path, PathBuf};

use super::constants::Constants;
use super::executable;
use super::language::Languages;
use super::source::Files;
use crate::error::{Context, Error, Result};
use crate::text;
use crate::units::ByteSize;

pub const MOST_BYTES: ByteSize = ByteSize::mib(16);
const MOST_FILES: usize = 1000;
const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "h++", "tcc", "inl"];

/// Source as UTF-8. A Python coding line would now be false, so it is reworded.
pub fn source_text(bytes: &[u8]) -> String {
    let text = text::decode(bytes);
    let declares =
        |line: &&str| line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
    match text.lines().take(2).find(declares) {
        Some(line) => text.replacen(line, &line.replace("coding:", "coded:").replace("coding=", "coded="), 1),
        None => text,
    }
}

fn is_header(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| HEADERS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Hidden files and the folders that tools leave behind.
pub fn is_clutter(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || ["__MACOSX", "__pycache__", "node_modules"].iter().any(|it| name == *it)
}

/// Every file beneath `root`, less binaries. A link may leave the folder only in a trusted program.
pub fn folder(root: &Path, languages: &Languages, trusted: bool) -> Result<Files> {
    let real_root = root.canonicalize().reading(root)?;
    let (mut files, mut bytes_read, mut seen) = (Files::new(), 0, 0);
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        for entry in root.join(&folder).read_dir().reading(&root.join(&folder))? {
            let entry = entry.reading(root)?;
            let (name, path) = (folder.join(entry.file_name()), entry.path());
            let inside = path.canonicalize().is_ok_and(|real| trusted || real.starts_with(&real_root));
            // Build trees hold the compiler's own probes, each with a `main`.
            let built = path.join("CMakeCache.txt").exists()
                || path.join("CACHEDIR.TAG").exists()
                || path.join("pyvenv.cfg").exists();
            if is_clutter(&entry.file_name()) || !inside || built {
                continue;
            }
            seen += 1;
            let is_source = languages.of_file(&name).is_some() || is_header(&name);
            if path.is_dir() {
                pending.push(name);
            } else if path.is_file()
                && (is_source || path.metadata().reading(&path)?.len() < MOST_BYTES.0 / 4)
            {
                let bytes = text::read_bytes(&path, MOST_BYTES)?;
                if trusted || !executable::is_binary(&bytes) {
                    bytes_read += bytes.len() as u64;
                    files.insert(name, if is_source { source_text(&bytes).into() } else { bytes });
                }
            }
            if seen > MOST_FILES || bytes_read > MOST_BYTES.0 {
                let root = root.display();
                return Err(Error::usage(format!(
                    "{root} holds more than {MOST_FILES} files or {MOST_BYTES}"
                )));
            }
        }
    }
    Ok(files)
}

/// Fills in the text files among those that were read from `origin`.
pub fn fill(files: &mut Files, constants: &Constants, origin: &Path) -> Result<()> {
    if constants.0.is_empty() {
        return Ok(());
    }
    let mut room = MOST_BYTES;
    for bytes in files.values_mut() {
        if let Ok(text) = str::from_utf8(bytes) {
            *bytes = constants.fill(text, origin, room)?.into();
            room.0 = room.0.saturating_sub(bytes.len() as u64);
        }
    }
    Ok(())
}

fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let name = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        name.strip_prefix(['"', '<'])?.split(['"', '>']).next()
    })
}

/// Whether a Python or JavaScript source imports the module of this name.
pub fn imports(text: &str, module: &str) -> bool {
    let importing =
        |line: &&str| line.starts_with("import ") || line.starts_with("from ") || line.contains("require(");
    let mut lines = text.lines().map(str::trim_start).filter(importing);
    lines.any(|line| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == module)
    })
}

/// The files among `files` that some other includes.
pub fn all_included(files: &Files) -> Vec<PathBuf> {
    let included = |(name, bytes): (&PathBuf, &Vec<u8>)| -> Vec<PathBuf> {
        includes(&String::from_utf8_lossy(bytes)).map(|other| tidy(&name.with_file_name(other))).collect()
    };
    files.iter().flat_map(included).collect()
}

/// Resolves `.` and `..` without looking at the disk.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

/// The local headers that a C or C++ file includes, and the folder among them where the file belongs.
///
/// An untrusted file gets only headers from its own folder, so it cannot include an answer or a
/// classmate's solution.
pub fn headers(file: &Path, text: &str, trusted: bool) -> Result<(PathBuf, Files)> {
    let absolute = std::path::absolute(file).reading(file)?;
    let home = absolute.parent().unwrap_or(&absolute).canonicalize().reading(file)?;
    let mut found = Files::new();
    let mut pending = vec![(home.clone(), text.to_owned())];
    while let Some((folder, text)) = pending.pop() {
        for name in includes(&text).filter(|name| !name.starts_with('/')) {
            let Some(path) =
                [&folder, &home].iter().map(|base| tidy(&base.join(name))).find(|path| path.is_file())
            else {
                continue;
            };
            let own = |path: &Path| path.starts_with(&home) && is_header(path);
            let permitted = trusted || (own(&path) && path.canonicalize().is_ok_and(|real| own(&real)));
            if permitted && !found.contains_key(&path) && found.len() < MOST_FILES {
                let text = source_text(&text::read_bytes(&path, MOST_BYTES)?);
                pending.push((path.parent().unwrap_or(&home).to_owned(), text.clone()));
                found.insert(path, text.into());
            }
        }
    }
    let root = home.ancestors().find(|root| found.keys().all(|path| path.starts_with(root))).unwrap_or(&home);
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    Ok((relative(&home), found.iter().map(|(path, bytes)| (relative(path), bytes.clone())).collect()))
}
