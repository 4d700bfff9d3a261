//! Unpacks a zip into a temporary folder or into memory, within limits and without leaving its folder.

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::label::entries;
use crate::error::{Context, Error, Result};
use crate::temporary::TemporaryFolder;
use crate::text::{self, Encoding};
use crate::units::ByteSize;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub size: ByteSize,
    pub entries: usize,
    pub depth: usize,
}

impl Bounds {
    /// Of a problem, and of a whole class.
    pub const WIDEST: Self = Self {
        size: ByteSize::mib(4096),
        entries: 100_000,
        depth: 32,
    };

    pub fn too_large(self) -> Error {
        past_limit(&format!("unpacks to more than {}", self.size))
    }

    pub fn too_many(self) -> Error {
        past_limit(&format!("holds more than {} entries", self.entries))
    }
}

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
pub fn unpack(path: &Path, encoding: Encoding) -> Result<(TemporaryFolder, PathBuf)> {
    crate::lfs::open(path).reading(path)?;
    let file = File::open(path).reading(path)?;
    let folder = TemporaryFolder::new()?;
    let top = folder.path().to_owned();
    extract(file, &top, Bounds::WIDEST, encoding).map_err(|error| error.within(path.display()))?;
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

/// An open zip, whose entries can be unpacked one at a time.
pub struct Archive<R = File> {
    zip: ZipArchive<BufReader<R>>,
    encoding: Encoding,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(file: R, bounds: Bounds, encoding: Encoding) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
        if zip.len() > bounds.entries {
            return Err(bounds.too_many());
        }
        Ok(Self { zip, encoding })
    }

    /// The names of its entries, in the order of their indices. That of a folder ends in `/`.
    pub fn names(&mut self) -> Result<Vec<String>> {
        let count = self.zip.len();
        let name = |index| {
            let entry = self.zip.by_index_raw(index).map_err(unreadable)?;
            Ok(self.encoding.decode(entry.name_raw()).replace('\\', "/"))
        };
        (0..count).map(name).collect()
    }

    /// Writes an entry beneath `top` under this name, and takes its size from `room`. A link is
    /// returned and not made.
    pub fn write(
        &mut self,
        index: usize,
        (top, name): (&Path, &str),
        bounds: Bounds,
        room: &mut u64,
    ) -> Result<Option<Link>> {
        let shown = text::visible(name.as_bytes(), 200);
        let relative = place(name, bounds.depth).map_err(|error| error.within(&shown))?;
        if relative.as_os_str().is_empty() || relative.starts_with("__MACOSX") {
            return Ok(None);
        }
        let path = top.join(relative);
        let cannot_write = |cause| unwritable(&shown, cause);
        if name.ends_with('/') {
            return fs::create_dir_all(path)
                .map(|()| None)
                .map_err(cannot_write);
        }
        let mut entry = self.zip.by_index(index).map_err(unreadable)?;
        fs::create_dir_all(path.parent().unwrap_or(top)).map_err(cannot_write)?;
        let damaged = |cause: io::Error| unreadable(cause.into()).within(&shown);
        if entry.is_symlink() {
            let mut target = Vec::new();
            let read = entry.take(LONGEST_LINK).read_to_end(&mut target);
            read.map_err(damaged)?;
            let target = self.encoding.decode(&target).into();
            return Ok(Some(Link {
                path,
                target,
                shown,
            }));
        }
        if entry.size() > *room {
            return Err(bounds.too_large());
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        let created = OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(if is_executable { 0o755 } else { 0o644 })
            .open(&path);
        let mut file = created.map_err(cannot_write)?;
        let mut buffer = [0; 1 << 16];
        // The sizes in the directory may lie, so what is written is counted too.
        while let count @ 1.. = entry.read(&mut buffer).map_err(damaged)? {
            let left = room.checked_sub(count as u64);
            *room = left.ok_or_else(|| bounds.too_large())?;
            file.write_all(&buffer[..count]).map_err(cannot_write)?;
        }
        Ok(None)
    }
}

/// What an entry of a zip is.
pub enum Unzipped {
    File(Vec<u8>),
    Folder,
    Link,
}

/// The entries of a zip that is in memory, each with its path from the top.
pub fn unzip(zip: &[u8], bounds: Bounds) -> Result<Vec<(PathBuf, Unzipped)>> {
    let mut archive = Archive::open(Cursor::new(zip), bounds, Encoding::default())?;
    let (mut entries, mut room) = (Vec::new(), bounds.size.0);
    for (index, name) in archive.names()?.iter().enumerate() {
        let shown = text::visible(name.as_bytes(), 200);
        let path = place(name, bounds.depth).map_err(|error| error.within(&shown))?;
        let entry = archive.zip.by_index(index).map_err(unreadable)?;
        let unzipped = if name.ends_with('/') {
            Unzipped::Folder
        } else if entry.is_symlink() {
            Unzipped::Link
        } else {
            let mut bytes = Vec::new();
            let read = entry.take(room + 1).read_to_end(&mut bytes);
            read.map_err(|cause| unreadable(cause.into()).within(&shown))?;
            let left = room.checked_sub(bytes.len() as u64);
            room = left.ok_or_else(|| bounds.too_large())?;
            Unzipped::File(bytes)
        };
        if !path.as_os_str().is_empty() {
            entries.push((path, unzipped));
        }
    }
    Ok(entries)
}

/// A symbolic link in an archive.
pub struct Link {
    pub path: PathBuf,
    pub target: PathBuf,
    shown: String,
}

impl Link {
    pub fn make(&self) -> Result<()> {
        symlink(&self.target, &self.path).map_err(|cause| unwritable(&self.shown, cause))
    }
}

fn extract(file: File, top: &Path, bounds: Bounds, encoding: Encoding) -> Result<()> {
    let mut archive = Archive::open(file, bounds, encoding)?;
    let stated_size = archive.zip.decompressed_size();
    if stated_size.is_some_and(|size| size > bounds.size.0.into()) {
        return Err(bounds.too_large());
    }
    let mut room = bounds.size.0;
    let mut links = Vec::new();
    for (index, name) in archive.names()?.iter().enumerate() {
        links.extend(archive.write(index, (top, name), bounds, &mut room)?);
    }
    // Links come last, when every folder exists, so nothing is ever written through one.
    links.iter().try_for_each(Link::make)?;
    let strays = |path: &Path| !path.canonicalize().is_ok_and(|real| real.starts_with(top));
    match links
        .iter()
        .find(|link| link.target.is_absolute() || strays(&link.path))
    {
        Some(Link { shown, .. }) => Err(Error::usage(format!(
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
            "the path leaves the archive's folder; make it again from inside its folder",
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
