//! Collects the files of a program's folder. They are all that its compiler will see.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::constants::Constants;
use super::executable;
use super::language::Languages;
use crate::error::{Context, Error, Result};
use crate::text;
use crate::units::ByteSize;

/// The contents of files, by their names in the build folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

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
    let (mut files, mut bytes_read, mut seen) = (Files::new(), 0, 0);
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        for entry in root.join(&folder).read_dir().reading(&root.join(&folder))? {
            let entry = entry.reading(root)?;
            let (name, path) = (folder.join(entry.file_name()), entry.path());
            let inside = path
                .canonicalize()
                .is_ok_and(|real| trusted || real.starts_with(&real_root));
            if is_clutter(&entry.file_name()) || !inside || is_build_tree(&path) {
                continue;
            }
            seen += 1;
            if path.is_dir() {
                pending.push(name);
            } else if path.is_file()
                && (is_code(&name, languages)
                    || path.metadata().reading(&path)?.len() < MOST_BYTES.0 / 4)
            {
                let bytes = text::read_bytes(&path, MOST_BYTES)?;
                if trusted || !executable::is_binary(&bytes) {
                    bytes_read += bytes.len() as u64;
                    files.insert(name, bytes);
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

/// Such folders hold other people's sources and the compiler's own probes, each with a `main`.
fn is_build_tree(folder: &Path) -> bool {
    ["CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg"]
        .iter()
        .any(|marker| folder.join(marker).exists())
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
