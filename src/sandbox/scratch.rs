//! Measures and clears the scratch folder, which is a program's working directory.

use std::fs::File;
use std::io::{self, Seek};
use std::mem::MaybeUninit;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::RawDir;
use walkdir::WalkDir;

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
        let entries = WalkDir::new(&self.path).min_depth(1).into_iter().flatten();
        entries
            .filter_map(|entry| entry.metadata().ok())
            .map(|metadata| {
                if metadata.is_dir() {
                    BLOCK
                } else {
                    metadata.len().max(BLOCK)
                }
            })
            .sum()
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
