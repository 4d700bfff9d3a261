//! Gives each run a `/dev/shm` of its own, where libc keeps named semaphores and shared memory.
//!
//! Landlock keeps the real folder closed, since all runs would share it. Instead the launcher makes the
//! call itself on a file in the scratch folder, which is counted and removed like any other. It acts on its
//! own copy of the name, so a program that changes the name meanwhile only meets Landlock.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{AtFlags, Mode, OFlags};

use super::procfs;
use super::syscalls::NamedCall;

/// Makes the call if it concerns `/dev/shm`. Opening gives a descriptor for the program.
pub fn emulate(
    thread: i32,
    call: NamedCall,
    arguments: [u64; 6],
) -> Option<io::Result<Option<OwnedFd>>> {
    let name = |index: u32| private_name(thread, arguments[index as usize]);
    // The filter lets calls that name their folder by a descriptor pass, or the launcher would ask itself.
    let scratch = || File::open(".");
    Some(match call {
        NamedCall::Open(path) => {
            let name = name(path)?;
            let asked = OFlags::from_bits_truncate(arguments[path as usize + 1] as u32);
            let flags = asked & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
            let flags = flags | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            scratch().and_then(|folder| {
                Ok(Some(rustix::fs::openat(
                    folder,
                    name,
                    flags,
                    Mode::RUSR | Mode::WUSR,
                )?))
            })
        }
        NamedCall::Link(old, new) => {
            let (old, new) = (name(old)?, name(new)?);
            scratch()
                .and_then(|folder| {
                    Ok(rustix::fs::linkat(
                        &folder,
                        old,
                        &folder,
                        new,
                        AtFlags::empty(),
                    )?)
                })
                .map(|()| None)
        }
        NamedCall::Unlink(path) => {
            let name = name(path)?;
            scratch()
                .and_then(|folder| Ok(rustix::fs::unlinkat(folder, name, AtFlags::empty())?))
                .map(|()| None)
        }
    })
}

/// The name in the scratch folder for the path at this address, if that is directly in `/dev/shm`.
fn private_name(thread: i32, address: u64) -> Option<Vec<u8>> {
    let mut buffer = [0; 256];
    procfs::read_memory(thread, address, &mut buffer);
    let name = CStr::from_bytes_until_nul(&buffer)
        .ok()?
        .to_bytes()
        .strip_prefix(b"/dev/shm/")?;
    (!name.is_empty() && !name.contains(&b'/')).then(|| [b".shm-", name].concat())
}
