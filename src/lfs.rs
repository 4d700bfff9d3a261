//! Knows the pointer that Git LFS leaves in place of a file that was not downloaded.

use std::io;
use std::path::Path;

use crate::blob::Blob;

pub fn refuse_pointer(bytes: &[u8]) -> io::Result<()> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if bytes.len() < 1024
        && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && memchr::memmem::find(bytes, b"\noid sha256:").is_some()
    {
        return Err(io::Error::other(
            "it is a Git LFS pointer, and not the file itself; run `git lfs pull`",
        ));
    }
    Ok(())
}

/// [`Blob::open`] for a file of a problem's.
pub fn open(path: &Path) -> io::Result<Blob> {
    let blob = Blob::open(path)?;
    refuse_pointer(blob.in_memory().unwrap_or_default())?;
    Ok(blob)
}
