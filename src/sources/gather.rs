//! Collects the files of a program's folder. They are all that its compiler will see.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::constants::Constants;
use crate::engine::{Files, Languages, executable};
use crate::error::{Context, Error, Result};
use crate::text;
use crate::units::ByteSize;

pub const MOST_BYTES: ByteSize = ByteSize::mib(16);
pub const MOST_FILES: usize = 1000;
const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "h++", "tcc", "inl"];

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        HEADERS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Whether the file is a source or a header, and so no data.
pub fn is_code(path: &Path, languages: &Languages) -> bool {
    languages.of_file(path).is_some() || is_header(path)
}

/// Hidden files, and the files and folders that editors and tools leave behind.
pub fn is_clutter(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.starts_with("tempCodeRunnerFile.")
        || ["__MACOSX", "__pycache__", "node_modules"].contains(&&*name)
}

/// Every file beneath `root` as it was saved, less binaries. A link may leave the folder only in a
/// trusted program.
pub fn folder(root: &Path, languages: &Languages, trusted: bool) -> Result<Files> {
    let real_root = root.canonicalize().reading(root)?;
    let belongs = |entry: &DirEntry| {
        let is_inside = || {
            entry
                .path()
                .canonicalize()
                .is_ok_and(|real| trusted || real.starts_with(&real_root))
        };
        entry.depth() == 0
            || (!is_clutter(entry.file_name()) && is_inside() && !is_build_tree(entry.path()))
    };
    let (mut files, mut bytes_read) = (Files::new(), 0);
    for (seen, entry) in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(belongs)
        .enumerate()
    {
        let entry = match entry {
            // A link that is broken or that leads in a circle adds no file.
            Err(fault) if fault.path().is_some_and(Path::is_symlink) => continue,
            entry => entry.reading(root)?,
        };
        let (path, name) = (entry.path(), entry.path().strip_prefix(root).reading(root)?);
        let is_small = || entry.metadata().is_ok_and(|it| it.len() < MOST_BYTES.0 / 4);
        if entry.file_type().is_file() && (is_code(name, languages) || is_small()) {
            let bytes = text::read_bytes(path, MOST_BYTES)?;
            if trusted || !executable::is_binary(&bytes) {
                bytes_read += bytes.len() as u64;
                files.insert(name.into(), bytes);
            }
        }
        if seen > MOST_FILES || bytes_read > MOST_BYTES.0 {
            let root = root.display();
            return Err(Error::usage(format!(
                "{root} holds more than {MOST_FILES} files or {MOST_BYTES}"
            )));
        }
    }
    Ok(files)
}

/// Such folders hold other people's sources and the compiler's own probes, each with a `main`.
pub fn is_build_tree(folder: &Path) -> bool {
    ["CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg"]
        .iter()
        .any(|marker| folder.join(marker).exists())
}

/// Drops the files whose names a package's format forbids.
pub fn keep_legal(files: &mut Files, is_legal: Option<fn(&std::ffi::OsStr) -> bool>) {
    files.retain(|name, _| is_legal.is_none_or(|is_legal| name.iter().all(is_legal)));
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
