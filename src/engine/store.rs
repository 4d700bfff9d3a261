//! Values by key on disk: bounded in size, safe against damage, and shared between graders.
//!
//! Each value is a file that begins with its own checksum, and each large blob is a file named by its
//! hash. A file that is damaged or half written is therefore just missing. Files go into the folder `new`.
//! When that holds half the capacity, it becomes `old`, and the former `old` is removed. A file that is
//! used moves back to `new`.
//!
//! Nothing here fails: what cannot be stored or found is worked out again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rustix::fs::{FlockOperation, flock};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::hash::Hash;
use crate::units::ByteSize;

const BLOCK: u64 = 4096;
/// A larger blob gets a file of its own, which equal blobs share.
const LARGEST_INLINE: u64 = 1024;
/// The file in `new` that says how many bytes graders have claimed there.
const CLAIMED: &str = "claimed";

pub struct Store {
    root: PathBuf,
    capacity: ByteSize,
    /// Bytes that this grader has claimed and not used yet.
    room: Mutex<u64>,
}

#[derive(Serialize, Deserialize)]
enum StoredBlob {
    Inline(Vec<u8>),
    Apart(Hash),
}

impl Store {
    pub fn new(root: PathBuf, capacity: ByteSize) -> Self {
        Self {
            root,
            capacity,
            room: Mutex::new(0),
        }
    }

    /// A blob that equals `known` is not read.
    pub fn get<T: DeserializeOwned>(
        &self,
        key: Hash,
        known: Option<&Blob>,
    ) -> Option<(T, Vec<Blob>)> {
        let file = fs::read(self.find(key)?).ok()?;
        let (checksum, body) = file.split_first_chunk::<32>()?;
        if blake3::keyed_hash(key.as_bytes(), body) != *checksum {
            return None;
        }
        let (value, stored): (T, Vec<StoredBlob>) = postcard::from_bytes(body).ok()?;
        let load = |stored| match stored {
            StoredBlob::Inline(bytes) => Some(bytes.into()),
            StoredBlob::Apart(hash) if has_hash(known, hash) => known.cloned(),
            StoredBlob::Apart(hash) => self.get_blob(hash),
        };
        Some((value, stored.into_iter().map(load).collect::<Option<_>>()?))
    }

    /// A blob that equals `known` is not written, so it is found again only by one who still knows it.
    pub fn put(&self, key: Hash, value: &impl Serialize, blobs: &[Blob], known: Option<&Blob>) {
        let _ = self.try_put(key, value, blobs, known);
    }

    fn try_put(
        &self,
        key: Hash,
        value: &impl Serialize,
        blobs: &[Blob],
        known: Option<&Blob>,
    ) -> io::Result<()> {
        // More than this would push itself out while it is written.
        if blobs.iter().map(Blob::size).sum::<u64>() > self.capacity.0 / 2 {
            return Ok(());
        }
        let mut stored = Vec::new();
        for blob in blobs {
            if blob.size() <= LARGEST_INLINE {
                stored.push(StoredBlob::Inline(blob.slice(0, LARGEST_INLINE)?));
                continue;
            }
            let hash = blob.hash()?;
            let is_there = || {
                self.find(hash)
                    .is_some_and(|path| path.metadata().is_ok_and(|it| it.len() == blob.size()))
            };
            if !has_hash(known, hash) && !is_there() {
                blob.write_to(&mut self.create(hash, blob.size())?)?;
            }
            stored.push(StoredBlob::Apart(hash));
        }
        let body = postcard::to_stdvec(&(value, stored)).map_err(io::Error::other)?;
        let file = [
            blake3::keyed_hash(key.as_bytes(), &body).as_bytes(),
            &body[..],
        ]
        .concat();
        self.create(key, file.len() as u64)?.write_all(&file)
    }

    /// It is copied, since another grader may remove the file.
    fn get_blob(&self, hash: Hash) -> Option<Blob> {
        let path = self.find(hash)?;
        let blob = Blob::open(&path).and_then(Blob::spilled).ok()?;
        if has_hash(Some(&blob), hash) {
            return Some(blob);
        }
        let _ = fs::remove_file(path);
        None
    }

    fn path(&self, generation: &str, name: Hash) -> PathBuf {
        self.root.join(generation).join(&name.to_hex()[..32])
    }

    fn find(&self, name: Hash) -> Option<PathBuf> {
        let (new, old) = (self.path("new", name), self.path("old", name));
        if new.is_file() {
            return Some(new);
        }
        self.claim(old.metadata().ok()?.len()).ok()?;
        fs::rename(old, &new).ok().map(|()| new)
    }

    fn create(&self, name: Hash, size: u64) -> io::Result<File> {
        self.claim(size)?;
        File::create(self.path("new", name))
    }

    /// Room is claimed ahead of its use and in portions, so a grader that is killed leaves nothing uncounted.
    fn claim(&self, size: u64) -> io::Result<()> {
        let needed = size.next_multiple_of(BLOCK);
        let mut room = self.room.lock().unwrap_or_else(PoisonError::into_inner);
        if *room < needed {
            let portion = needed.max((self.capacity.0 / 64).min(256 * BLOCK));
            self.claim_portion(portion)?;
            *room += portion;
        }
        *room -= needed;
        Ok(())
    }

    fn claim_portion(&self, portion: u64) -> io::Result<()> {
        fs::create_dir_all(&self.root)?;
        let lock = File::open(&self.root)?;
        flock(&lock, FlockOperation::LockExclusive)?;
        let (new, old) = (self.root.join("new"), self.root.join("old"));
        let claimed = fs::read_to_string(new.join(CLAIMED))
            .ok()
            .and_then(|text| text.parse::<u64>().ok());
        let total = claimed.map(|claimed| claimed.saturating_add(portion));
        let total = total.filter(|&total| total <= self.capacity.0 / 2);
        if total.is_none() {
            let _ = fs::remove_dir_all(&old).or_else(|_| fs::remove_file(&old));
            let _ = fs::rename(&new, &old);
            fs::create_dir(&new)?;
        }
        fs::write(new.join(CLAIMED), total.unwrap_or(portion).to_string())
    }
}

fn has_hash(blob: Option<&Blob>, hash: Hash) -> bool {
    blob.is_some_and(|blob| blob.hash().is_ok_and(|own| own == hash))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::walk::files_in;

    fn key(number: u32) -> Hash {
        blake3::hash(&number.to_le_bytes())
    }

    fn found(store: &Store, number: u32) -> Option<(u32, u64)> {
        store
            .get(key(number), None)
            .map(|(value, blobs)| (value, blobs[0].size()))
    }

    #[test]
    fn it_stays_within_its_capacity_and_keeps_what_is_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let stores = [(); 2].map(|()| Store::new(folder.path().into(), ByteSize::kib(512)));
        for number in 0..500 {
            let blob = format!("{number:5000}").into_bytes().into();
            stores[number as usize % 2].put(key(number), &number, &[blob], None);
            assert_eq!(found(&stores[0], 0), Some((0, 5000)));
        }
        let size = |name: &PathBuf| folder.path().join(name).metadata().unwrap().len();
        assert!(
            files_in(folder.path())
                .unwrap()
                .iter()
                .map(size)
                .sum::<u64>()
                <= 512 << 10
        );
        assert_eq!(
            (found(&stores[1], 1), found(&stores[0], 499)),
            (None, Some((499, 5000)))
        );
    }

    #[test]
    fn damage_to_any_file_is_a_miss_that_the_next_put_mends() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().into(), ByteSize::mib(1));
        let put = || store.put(key(7), &7u32, &[vec![b'x'; 5000].into()], None);
        put();
        for name in files_in(folder.path())
            .unwrap()
            .iter()
            .filter(|name| !name.ends_with(CLAIMED))
        {
            let mut bytes = fs::read(folder.path().join(name)).unwrap();
            bytes[32] ^= 1;
            fs::write(folder.path().join(name), bytes).unwrap();
            assert_eq!(found(&store, 7), None);
            put();
            assert_eq!(found(&store, 7), Some((7, 5000)));
        }
    }
}
