//! Unpacks a zipped problem into a temporary folder, within limits and without leaving that folder.

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipArchive;
use zip::result::ZipError;

use super::label::entries;
use crate::error::{Context, Error, Result};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

#[derive(Clone, Copy)]
struct Bounds {
    size: ByteSize,
    entries: usize,
    depth: usize,
}

const BOUNDS: Bounds = Bounds {
    size: ByteSize::mib(4096),
    entries: 100_000,
    depth: 32,
};
const LONGEST_LINK: u64 = 4096;

pub fn is_archive(path: &Path) -> bool {
    let zipped = |extension: &OsStr| {
        ["zip", "kpp"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(zipped) && path.is_file()
}

/// The folder, which lasts until it is dropped, and the problem's root inside it.
pub fn unpack(path: &Path, encoding: Encoding) -> Result<(TempDir, PathBuf)> {
    let file = File::open(path).reading(path)?;
    let folder = tempfile::Builder::new()
        .prefix("hideseek-")
        .tempdir()
        .doing("make a folder for the archive")?;
    let top = folder.path().canonicalize().reading(folder.path())?;
    extract(file, &top, BOUNDS, encoding).map_err(|error| error.within(path.display()))?;
    let mut root = top;
    // A package may consist of `data` alone, which then wraps nothing.
    while !root.join("data/secret").is_dir()
        && let [only] = &entries(&root)?[..]
        && only.is_dir()
        && !only.is_symlink()
    {
        root = only.clone();
    }
    Ok((folder, root))
}

fn extract(file: File, top: &Path, bounds: Bounds, encoding: Encoding) -> Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    if archive.len() > bounds.entries {
        return Err(past_limit(&format!(
            "holds more than {} entries",
            bounds.entries
        )));
    }
    let too_large = || past_limit(&format!("unpacks to more than {}", bounds.size));
    if archive
        .decompressed_size()
        .is_some_and(|size| size > bounds.size.0.into())
    {
        return Err(too_large());
    }
    let mut room = bounds.size.0;
    let mut links = Vec::new();
    let mut buffer = vec![0; 1 << 16];
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(unreadable)?;
        let name = encoding.decode(entry.name_raw()).replace('\\', "/");
        let shown = text::visible(name.as_bytes(), 200);
        let relative = place(&name, bounds.depth).map_err(|error| error.within(&shown))?;
        if relative.as_os_str().is_empty() || relative.starts_with("__MACOSX") {
            continue;
        }
        let path = top.join(relative);
        let is_folder = name.ends_with('/');
        let folder = if is_folder {
            &path
        } else {
            path.parent().unwrap_or(top)
        };
        fs::create_dir_all(folder).map_err(|cause| unwritable(&shown, cause))?;
        let damaged = |cause: io::Error| unreadable(cause.into()).within(&shown);
        if entry.is_symlink() {
            let mut target = Vec::new();
            entry
                .by_ref()
                .take(LONGEST_LINK)
                .read_to_end(&mut target)
                .map_err(damaged)?;
            links.push((path, PathBuf::from(encoding.decode(&target)), shown));
        } else if !is_folder {
            let mode = if entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0) {
                0o755
            } else {
                0o644
            };
            let created = OpenOptions::new()
                .write(true)
                .create_new(true)
                .mode(mode)
                .open(&path);
            let mut file = created.map_err(|cause| unwritable(&shown, cause))?;
            // The sizes in the directory may lie, so what is written is counted too.
            while let count @ 1.. = entry.read(&mut buffer).map_err(damaged)? {
                room = room.checked_sub(count as u64).ok_or_else(too_large)?;
                file.write_all(&buffer[..count])
                    .map_err(|cause| unwritable(&shown, cause))?;
            }
        }
    }
    // Links come last, when every folder exists, so nothing is ever written through one.
    for (path, target, shown) in &links {
        symlink(target, path).map_err(|cause| unwritable(shown, cause))?;
    }
    let strays = |path: &Path| !path.canonicalize().is_ok_and(|real| real.starts_with(top));
    match links
        .iter()
        .find(|(path, target, _)| target.is_absolute() || strays(path))
    {
        Some((_, _, shown)) => Err(Error::usage(format!(
            "{shown} is a link to something that is not in the archive; zip the file itself in its place"
        ))),
        None => Ok(()),
    }
}

/// Where an entry goes, relative to the top.
fn place(name: &str, most_depth: usize) -> Result<PathBuf> {
    let parts: Vec<&str> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let on_a_drive = matches!(name.as_bytes(), [_, b':', b'/', ..]);
    if (name.starts_with('/') && !parts.is_empty()) || on_a_drive || parts.contains(&"..") {
        return Err(Error::usage(
            "the path leaves the archive's folder; zip the problem again from inside its folder",
        ));
    }
    if parts.len() > most_depth {
        return Err(past_limit(&format!(
            "nests more than {most_depth} levels deep"
        )));
    }
    Ok(parts.iter().collect())
}

fn past_limit(what: &str) -> Error {
    Error::usage(format!(
        "the archive {what}, which is the limit; unpack it yourself and give the folder"
    ))
}

fn unreadable(cause: ZipError) -> Error {
    Error::usage(match cause {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            "the archive is encrypted; unpack it with its password and give the folder".into()
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            format!(
                "the archive uses a feature that is not supported ({cause}); unpack it yourself and give the folder"
            )
        }
        _ => {
            format!("the archive is damaged or not a zip file ({cause}); download or make it again")
        }
    })
}

fn unwritable(shown: &str, cause: io::Error) -> Error {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory, NotFound};
    match cause.kind() {
        AlreadyExists | NotADirectory => Error::usage(format!(
            "{shown} clashes with another entry; make the archive again"
        )),
        InvalidFilename | InvalidInput | NotFound => Error::usage(format!(
            "{shown} is not a possible file name or link; make the archive again"
        )),
        _ => Error::judge(format!(
            "cannot unpack {shown}: {cause}; set TMPDIR to a folder with more room"
        )),
    }
}

#[cfg(test)]
mod tests;
