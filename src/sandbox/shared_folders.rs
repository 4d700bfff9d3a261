//! Gives each run a `/dev/shm` and a `/tmp` of its own, as far as libc insists on them: for named semaphores,
//! shared memory and `tmpfile`.
//!
//! Landlock keeps the real folders closed, since all runs would share them. Instead the launcher makes the
//! call itself on a file in the scratch folder, which is counted and removed like any other. It acts on its
//! own copy of the name, so a program that changes the name meanwhile only meets Landlock.

use std::io;

use rustix::fs::{Mode, OFlags};

use super::listener::Response;
use super::memory;
use super::syscalls::NamedCall;

/// Each shared folder, and what the names of its files begin with in the scratch folder.
const FOLDERS: [(&[u8], &[u8]); 2] = [(b"/dev/shm/", b".shm-"), (b"/tmp/", b".tmp-")];

/// Makes the call if it concerns one of those folders. The launcher works in the scratch folder.
pub fn emulate(thread: i32, call: NamedCall, arguments: [u64; 6]) -> Option<io::Result<Response>> {
    let path = |index: u32| memory::read_path(thread, arguments[index as usize]).ok();
    let name = |index: u32| private_name(&path(index)?);
    let done = match call {
        NamedCall::Open(index) => {
            let asked = OFlags::from_bits_retain(arguments[index as usize + 1] as u32);
            // `sem_open`, `shm_open` and `tmpfile` read and write, and pass one of these two flags.
            if !asked.contains(OFlags::RDWR) || !asked.intersects(OFlags::EXCL | OFlags::NOFOLLOW) {
                return None;
            }
            if asked.contains(OFlags::TMPFILE) {
                let unnamed = (path(index)? == b"/tmp").then(|| tempfile::tempfile_in("."))?;
                return Some(unnamed.map(|file| Response::File(file.into())));
            }
            let flags = asked & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
            let flags = flags | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            rustix::fs::open(name(index)?, flags, Mode::RUSR | Mode::WUSR).map(Response::File)
        }
        NamedCall::Link(old, new) => {
            rustix::fs::link(name(old)?, name(new)?).map(|()| Response::Value(0))
        }
        NamedCall::Unlink(index) => rustix::fs::unlink(name(index)?).map(|()| Response::Value(0)),
    };
    Some(done.map_err(Into::into))
}

/// The name in the scratch folder for a path that lies directly in a shared one.
fn private_name(path: &[u8]) -> Option<Vec<u8>> {
    FOLDERS.iter().find_map(|&(folder, prefix)| {
        let name = path.strip_prefix(folder)?;
        (!name.is_empty() && !name.contains(&b'/')).then(|| [prefix, name].concat())
    })
}
