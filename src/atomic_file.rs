//! Replaces a file in one step, so that a reader or a crash never meets half of it.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use rustix::io::Errno;
use tempfile::NamedTempFile;

/// The kernel follows no more links than this.
const MOST_LINKS: usize = 40;

/// What a path leads to once its links are followed.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// A regular file, which need not exist yet. Two paths to one file give the same value.
    File(PathBuf),
    /// A device, a pipe or an open descriptor such as `/dev/stdout`, which cannot be replaced.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(Errno::ISDIR.into());
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(Errno::ISDIR.into());
            };
            let folder = resolve_folder(folder)?;
            path = folder.join(name);
            match path.symlink_metadata() {
                Ok(found) if found.is_file() => return Ok(Self::File(path)),
                // A link in /proc stands for a descriptor, whose holder would not see a new file.
                Ok(found) if found.is_symlink() && !folder.starts_with("/proc") => {
                    path = folder.join(path.read_link()?);
                }
                Ok(_) => return Ok(Self::Stream),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File(path)),
                Err(error) => return Err(error),
            }
        }
        Err(Errno::LOOP.into())
    }
}

/// The canonical path of a folder whose last parts may not exist yet.
fn resolve_folder(folder: &Path) -> io::Result<PathBuf> {
    match (folder.canonicalize(), folder.parent()) {
        (Err(error), Some(parent))
            if error.kind() == ErrorKind::NotFound && !folder.is_symlink() =>
        {
            let mut resolved = resolve_folder(parent)?;
            match folder.file_name() {
                Some(name) => resolved.push(name),
                None => drop(resolved.pop()),
            }
            Ok(resolved)
        }
        (resolved, _) => resolved,
    }
}

/// Finds out whether [`replace`] could write to `path`, and leaves nothing behind.
pub fn check(path: &Path) -> io::Result<Destination> {
    let destination = Destination::of(path)?;
    match &destination {
        Destination::File(file) if file.exists() => rustix::fs::access(file, Access::WRITE_OK)?,
        Destination::File(file) => {
            let existing = file.ancestors().find(|folder| folder.exists());
            // Permissions do not tell whether a file system takes new files, but trying does.
            temporary_in(existing.unwrap_or(file))?;
        }
        Destination::Stream => rustix::fs::access(path, Access::WRITE_OK)?,
    }
    Ok(destination)
}

/// Gives `path` the contents that `write` produces, and makes any missing folders.
///
/// Links are followed and the old file's mode is kept. If `write` fails, the old file stays.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let Destination::File(file) = Destination::of(path)? else {
        return write(&mut File::options().append(true).open(path)?);
    };
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder)?;
    let old = file.metadata().ok();
    let mut new = match temporary_in(folder) {
        // A file that may be written can lie in a folder that may not.
        Err(error) if old.is_some() && forbids_replacing(&error) => {
            return write(&mut File::create(&file)?);
        }
        new => new?,
    };
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file_mut())?;
    new.as_file().sync_data()?;
    match new.persist(&file) {
        // A file that is mounted by itself, as containers do, can only be overwritten.
        Err(mut refused) if forbids_replacing(&refused.error) => {
            refused.file.rewind()?;
            io::copy(&mut refused.file, &mut File::create(&file)?).map(drop)
        }
        renamed => renamed.map(drop).map_err(Into::into),
    }
}

fn forbids_replacing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy
    )
}

/// A hidden file with the mode that any new file would get.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".hideseek-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
        // The full error would name a temporary file that the user never asked for.
        .map_err(|error| error.kind().into())
}
