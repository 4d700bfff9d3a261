//! Measures and clears the scratch folder, which is a program's working directory.

use std::fs::File;
use std::io::{self, Seek};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, RawDir};

use super::run::Room;

/// Each entry counts as at least this much, so that empty files are not free.
pub const BLOCK: u64 = 4096;

/// The launcher's view of its scratch folder.
pub struct Scratch {
    pub path: PathBuf,
    pub device: u64,
    /// The folder is on a tmpfs, so its files take memory.
    pub in_memory: bool,
    /// The folder stays open, because most runs only need to see that it is still empty.
    folder: File,
}

impl Scratch {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let folder = File::open(&path)?;
        Ok(Self {
            path,
            device: folder.metadata()?.dev(),
            in_memory: rustix::fs::fstatfs(&folder)?.f_type == libc::TMPFS_MAGIC,
            folder,
        })
    }

    /// Adds up the bytes in the folder. A file that vanishes meanwhile counts as nothing.
    pub fn size(&self) -> u64 {
        if self.is_empty().unwrap_or(false) {
            return 0;
        }
        size_of_tree(self.folder.as_fd(), c".").unwrap_or(0)
    }

    pub fn room(&self) -> Option<Room> {
        Room::on(&self.folder)
    }

    fn is_empty(&self) -> io::Result<bool> {
        (&self.folder).rewind()?;
        let mut buffer = [MaybeUninit::uninit(); 512];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        while let Some(entry) = entries.next() {
            if !matches!(entry?.file_name().to_bytes(), b"." | b"..") {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Goes by descriptors, since a path may be too long for the kernel.
fn size_of_tree(parent: BorrowedFd, name: &std::ffi::CStr) -> io::Result<u64> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut entries = Dir::new(rustix::fs::openat(parent, name, flags, Mode::empty())?)?;
    let mut total = 0u64;
    while let Some(Ok(entry)) = entries.read() {
        let (folder, name) = (entries.fd()?, entry.file_name());
        if matches!(name.to_bytes(), b"." | b"..") {
            continue;
        }
        total += match rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) {
            Ok(stat) if FileType::from_raw_mode(stat.st_mode).is_dir() => {
                BLOCK + size_of_tree(folder, name).unwrap_or(0)
            }
            Ok(stat) => (stat.st_size as u64).max(BLOCK),
            Err(_) => 0,
        };
    }
    Ok(total)
}

/// Removes everything in the folder.
pub fn clear(folder: &Path) -> io::Result<()> {
    folder.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            std::fs::remove_dir_all(entry.path())
        } else {
            std::fs::remove_file(entry.path())
        }
    })
}
