//! Folders in `TMPDIR` that outlive no process for long, not even one that is killed.
//!
//! Their owner holds a lock on each, which the kernel drops with it. So a folder of this name that can be
//! locked is nobody's, and [`remove_abandoned`] takes it away.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{FlockOperation, Mode, OFlags, flock};
use tempfile::TempDir;

use crate::error::{Context, Result};

const PREFIX: &str = "hideseek-";
const RANDOM_LETTERS: usize = 12;
const SUFFIX: &str = ".tmp";

#[derive(Debug)]
pub struct TemporaryFolder {
    folder: TempDir,
    _lock: File,
}

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        let base = std::env::temp_dir();
        let made = base.canonicalize().and_then(|base| Self::within(&base));
        made.doing(&format!(
            "make a folder in {} (set TMPDIR to use another)",
            base.display()
        ))
    }

    fn within(base: &Path) -> io::Result<Self> {
        loop {
            let folder = tempfile::Builder::new()
                .prefix(PREFIX)
                .rand_bytes(RANDOM_LETTERS)
                .suffix(SUFFIX)
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(base)?;
            let lock = open(folder.path());
            // Where folders cannot be locked, nobody takes this one for abandoned either.
            let _ = (lock.as_ref()).map(|lock| flock(lock, FlockOperation::LockShared));
            // Another process may have taken it for abandoned before it was locked.
            if folder.path().exists() {
                return lock.map(|_lock| Self { folder, _lock });
            }
        }
    }

    /// Its real path.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn open(folder: &Path) -> io::Result<File> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::open(folder, flags, Mode::empty())?.into())
}

pub fn is_folder_name(name: &[u8]) -> bool {
    let rest = name.strip_prefix(PREFIX.as_bytes());
    rest.and_then(|rest| rest.strip_suffix(SUFFIX.as_bytes()))
        .is_some_and(|it| it.len() == RANDOM_LETTERS && it.iter().all(u8::is_ascii_alphanumeric))
}

/// Removes this user's folders whose owners were killed.
pub fn remove_abandoned(base: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in base.read_dir().into_iter().flatten().flatten() {
        if is_folder_name(entry.file_name().as_encoded_bytes())
            && let Ok(folder) = open(&entry.path())
            && folder.metadata().is_ok_and(|it| it.uid() == user)
            && flock(&folder, FlockOperation::NonBlockingLockExclusive).is_ok()
        {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_nobody_holds_is_removed() {
        let base = tempfile::tempdir().unwrap();
        let in_use = TemporaryFolder::within(base.path()).unwrap();
        let [abandoned, users] = ["hideseek-abcdefghijkl.tmp", "hideseek-notes.tmp"].map(|name| {
            let folder = base.path().join(name);
            std::fs::create_dir_all(folder.join("inner")).unwrap();
            folder
        });
        remove_abandoned(base.path());
        let exist = [in_use.path(), &users, &abandoned].map(Path::exists);
        assert_eq!(exist, [true, true, false]);
    }
}
