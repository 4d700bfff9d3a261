//! Keeps the launcher small, since the kernel starts a program's peak memory at the launcher's.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;

use rustix::fs::MemfdFlags;

/// Drops the pages of code and constants that start-up touched, and resets the peak.
pub fn release_unused_pages() {
    let Ok(maps) = std::fs::read_to_string("/proc/self/smaps") else {
        return;
    };
    let mut mapping = None;
    for line in maps.lines() {
        let mut bounds = line
            .split([' ', '-'])
            .map(|bound| usize::from_str_radix(bound, 16));
        if let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next()) {
            let is_constant = line.contains(" r--p ");
            mapping = ((is_constant || line.contains(" r-xp ")) && line.contains('/'))
                .then_some((start..end, is_constant));
        } else if let Some(modified) = line.strip_prefix("Anonymous:")
            && let Some((range, is_constant)) = mapping.take()
            && (modified.trim() == "0 kB" || (is_constant && move_to_a_file(&range).is_ok()))
        {
            release(range);
        }
    }
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

/// The loader has written addresses into these constants, so they could not be read again from the binary.
fn move_to_a_file(range: &Range<usize>) -> io::Result<()> {
    // Writing past this limit would end the launcher.
    if super::ceilings::ceilings().file_size < range.len() as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut file = File::from(rustix::fs::memfd_create("constants", MemfdFlags::CLOEXEC)?);
    let start = std::ptr::with_exposed_provenance_mut::<u8>(range.start);
    // SAFETY: the range is mapped and read-only, and is replaced in one step by the same bytes.
    let mapped = unsafe {
        file.write_all(std::slice::from_raw_parts(start, range.len()))?;
        let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
        libc::mmap(
            start.cast(),
            range.len(),
            libc::PROT_READ,
            flags,
            file.as_raw_fd(),
            0,
        )
    };
    (mapped != libc::MAP_FAILED)
        .then_some(())
        .ok_or_else(io::Error::last_os_error)
}

/// The range must hold unmodified pages of a file.
fn release(range: Range<usize>) {
    // SAFETY: `sysconf` takes only a number.
    let piece = (unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize).max(8 << 10);
    // SAFETY: the kernel reads such pages again when they are needed.
    let advise =
        |start: usize, length, advice| unsafe { libc::madvise(start as *mut _, length, advice) };
    // One fault can map megabytes around it, but never past its own mapping. A harmless flag on
    // every other piece splits the mapping up.
    for start in range.clone().step_by(2 * piece) {
        advise(start, piece.min(range.end - start), libc::MADV_DONTDUMP);
    }
    advise(range.start, range.len(), libc::MADV_DONTNEED);
}
