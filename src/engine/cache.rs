//! A folder of builds, keyed by content, shared safely between graders and bounded in size.
//!
//! An entry is a folder with `files/` and a `seal` that holds their hash and size. It appears by one
//! rename. Its users hold a shared lock on the seal, which keeps it from being evicted.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use super::store::Store;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::hash::{Hash, Hasher};
use crate::temporary::TemporaryFolder;
use crate::units::ByteSize;
use crate::user_folder::user_folder;
use crate::walk::files_in;

/// Half of the size is for builds, and half for the store of outcomes.
const DEFAULT_SIZE: ByteSize = ByteSize::mib(4096);
const STAGING: &str = "staging-";

pub struct Cache {
    pub root: PathBuf,
    limit: ByteSize,
    /// Bytes that may still be added before the size is checked again.
    headroom: AtomicU64,
    _temporary: Option<TemporaryFolder>,
}

pub struct CacheEntry {
    pub path: PathBuf,
    /// The hash of its files.
    pub contents: Hash,
    _lock: File,
}

impl Cache {
    pub fn open(folder: Option<&Path>, events: &Events) -> Result<Self> {
        let limit = match std::env::var("HIDESEEK_CACHE_SIZE") {
            Ok(size) => size
                .parse()
                .map_err(|cause| Error::usage(format!("HIDESEEK_CACHE_SIZE: {cause}")))?,
            Err(_) => DEFAULT_SIZE,
        };
        let named = std::env::var_os("HIDESEEK_CACHE")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let usual = (folder.map(Path::to_owned).or(named))
            .or_else(|| user_folder("XDG_CACHE_HOME", ".cache"))
            .map(|base| base.join("entries"));
        let usable = |root: &PathBuf| {
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(root)
                .ok()?;
            rustix::fs::access(root, rustix::fs::Access::WRITE_OK).ok()?;
            root.canonicalize().ok()
        };
        let (root, temporary) = match usual.as_ref().and_then(usable) {
            Some(root) => (root, None),
            None => {
                events.warn(
                    "there is no writable cache folder, so builds are not kept; set HIDESEEK_CACHE to one",
                );
                let folder = TemporaryFolder::new()?;
                (folder.path().to_owned(), Some(folder))
            }
        };
        Ok(Self {
            root,
            limit: ByteSize(limit.0 / 2),
            headroom: AtomicU64::new(0),
            _temporary: temporary,
        })
    }

    /// The store of outcomes, which lies among the entries and keeps to a size of its own.
    pub fn outcomes(&self) -> Store {
        Store::new(self.root.join("outcomes"), self.limit)
    }

    fn folder(&self, key: Hash) -> PathBuf {
        self.root.join(&key.to_hex()[..32])
    }

    /// Whether the entry is there, whole or not.
    pub fn has(&self, key: Hash) -> bool {
        self.folder(key).exists()
    }

    /// A file with one byte for each miss, since graders can append to it at the same time.
    fn tally(&self, key: Hash) -> PathBuf {
        self.folder(key).with_extension("misses")
    }

    /// Notes that an entry would have been of use. A miss that cannot be noted merely delays the entry.
    pub fn count_miss(&self, key: Hash) {
        let tally = File::options()
            .create(true)
            .append(true)
            .open(self.tally(key));
        let _ = tally.and_then(|mut tally| tally.write_all(b"."));
    }

    pub fn misses(&self, key: Hash) -> u64 {
        self.tally(key).metadata().map_or(0, |tally| tally.len())
    }

    pub fn forget_misses(&self, key: Hash) {
        let _ = fs::remove_file(self.tally(key));
    }

    /// The entry, if it is there and whole.
    pub fn get(&self, key: Hash) -> Option<CacheEntry> {
        let folder = self.folder(key);
        let mut lock = lock_seal(&folder).ok()?;
        let mut recorded = String::new();
        lock.read_to_string(&mut recorded).ok()?;
        let path = folder.join("files");
        let (contents, size) = measure(&path).ok()?;
        let _ = lock.set_modified(SystemTime::now());
        (recorded == seal(contents, size)).then_some(CacheEntry {
            path,
            contents,
            _lock: lock,
        })
    }

    /// Makes the entry from what `fill` writes into an empty folder.
    pub fn put(&self, key: Hash, fill: impl FnOnce(&Path) -> Result<()>) -> Result<CacheEntry> {
        let staging = tempfile::Builder::new()
            .prefix(STAGING)
            .tempdir_in(&self.root)
            .writing(&self.root)?;
        let files = staging.path().join("files");
        fs::create_dir(&files).writing(&files)?;
        fill(&files)?;
        let (contents, size) = measure(&files).writing(&files)?;
        fs::write(staging.path().join("seal"), seal(contents, size)).writing(&files)?;
        // The lock moves with the seal, so the entry is safe from eviction as soon as it appears.
        let lock = lock_seal(staging.path()).writing(&files)?;
        self.make_room(size);
        for _ in 0..8 {
            if fs::rename(staging.path(), self.folder(key)).is_ok() {
                return Ok(CacheEntry {
                    path: self.folder(key).join("files"),
                    contents,
                    _lock: lock,
                });
            }
            // Another grader may have been faster; its entry is as good as this one.
            match self.get(key) {
                Some(entry) => return Ok(entry),
                None => self.remove(key),
            }
        }
        Err(Error::judge(format!(
            "cannot keep an entry in the cache {}",
            self.root.display()
        )))
    }

    pub fn get_or_put(
        &self,
        key: Hash,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CacheEntry> {
        self.get(key).map_or_else(|| self.put(key, fill), Ok)
    }

    pub fn remove(&self, key: Hash) {
        self.discard(&self.folder(key));
    }

    /// Renames first, so that nobody finds half an entry.
    fn discard(&self, folder: &Path) {
        if let Ok(bin) = tempfile::Builder::new()
            .prefix(STAGING)
            .tempdir_in(&self.root)
        {
            let _ = fs::rename(folder, bin.path().join("old"));
        }
    }

    /// Evicts the entries that were used longest ago, until `incoming` bytes fit with some to spare.
    fn make_room(&self, incoming: u64) {
        if self
            .headroom
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| {
                room.checked_sub(incoming)
            })
            .is_ok()
        {
            return;
        }
        let mut entries = Vec::new();
        for entry in self.root.read_dir().into_iter().flatten().flatten() {
            let (folder, seal) = (entry.path(), entry.path().join("seal"));
            let modified = |path: &Path| {
                path.metadata()
                    .and_then(|it| it.modified())
                    .unwrap_or(SystemTime::now())
            };
            if entry.file_name().to_string_lossy().starts_with(STAGING) {
                // Left by a grader that was killed.
                if modified(&folder)
                    .elapsed()
                    .is_ok_and(|age| age > Duration::from_secs(24 * 3600))
                {
                    let _ = fs::remove_dir_all(&folder);
                }
            } else if let Some(size) = fs::read_to_string(&seal)
                .ok()
                .and_then(|it| it.split_once(' ')?.1.parse::<u64>().ok())
            {
                entries.push((modified(&seal), size, folder));
            }
        }
        entries.sort();
        let spare = self.limit.0 / 16;
        let mut total = incoming + spare + entries.iter().map(|(_, size, _)| size).sum::<u64>();
        for (_, size, folder) in entries {
            if total <= self.limit.0 {
                break;
            }
            let Ok(lock) = File::open(folder.join("seal")) else {
                continue;
            };
            if rustix::fs::flock(&lock, rustix::fs::FlockOperation::NonBlockingLockExclusive)
                .is_ok()
            {
                self.discard(&folder);
                total -= size;
            }
        }
        self.headroom.store(spare, Ordering::Relaxed);
    }
}

fn lock_seal(folder: &Path) -> io::Result<File> {
    let seal = File::open(folder.join("seal"))?;
    rustix::fs::flock(&seal, rustix::fs::FlockOperation::LockShared)?;
    Ok(seal)
}

fn seal(contents: Hash, size: u64) -> String {
    format!("{contents} {size}")
}

fn measure(root: &Path) -> io::Result<(Hash, u64)> {
    let (mut hasher, mut size) = (Hasher::default(), 0);
    for name in files_in(root)? {
        let path = root.join(&name);
        let metadata = path.metadata()?;
        let executable = metadata.permissions().mode() & 0o100 != 0;
        hasher
            .add(name.as_os_str().as_encoded_bytes())
            .add([executable.into()])
            .add(Blob::open(&path)?.hash()?.as_bytes());
        size += metadata.len().next_multiple_of(4096);
    }
    Ok((hasher.finish(), size + 3 * 4096))
}
