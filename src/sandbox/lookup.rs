//! Answers `stat`, `access`, `readlink` and `chmod`, which Landlock does not cover.
//!
//! A file that a program may not read does not exist for these calls, since the size of an answer can give
//! it away. Runtimes walk the folders on the way to their own files, so every folder exists, but those that
//! may not be read have no size and no times.
//!
//! The launcher makes each call itself, on its own copy of the path. If it let the program's call go on,
//! another thread could change the path in between.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, CWD, FileType, Mode, OFlags, ResolveFlags, Stat};
use rustix::io::Errno;

use super::grants::Grants;
use super::listener::Response;
use super::syscalls::Question;
use super::{memory, procfs};

/// A thread that asks about a file.
pub struct Lookup<'a> {
    pub grants: &'a Grants,
    pub thread: i32,
    /// Nothing else can change its memory while it waits.
    pub is_alone: bool,
}

/// A file that the program may know of.
struct Found {
    file: OwnedFd,
    stat: Stat,
    is_readable: bool,
}

impl Lookup<'_> {
    /// `arguments` are those of the call's `at` form: a folder, a path and two more.
    pub fn answer(&self, question: Question, arguments: [u64; 4]) -> io::Result<Response> {
        let [folder, address, third, fourth] = arguments;
        let folder = folder as i32;
        let has_flag = |flag| question == Question::Stat && fourth as i32 & flag != 0;
        let path = match address {
            0 => Vec::new(),
            _ => memory::read_path(self.thread, address)?,
        };
        if path.is_empty() && !has_flag(libc::AT_EMPTY_PATH) {
            return Err(Errno::NOENT.into());
        }
        // The first is how libc makes `fstat`, and the shortest of programs asks both.
        let is_own_file = (path.is_empty() && folder >= 0) || path == b"/proc/self/exe";
        if is_own_file && self.is_alone {
            return Ok(Response::Proceed);
        }
        match question {
            Question::Stat | Question::LinkStat => {
                let follows = question == Question::Stat && !has_flag(libc::AT_SYMLINK_NOFOLLOW);
                let found = self.find(folder, &path, follows || path.is_empty())?;
                memory::write(self.thread, third, &found.shown())?;
                Ok(Response::Value(0))
            }
            Question::Access => {
                let found = self.find(folder, &path, true)?;
                let access = Access::from_bits_retain(third as _);
                rustix::fs::access(procfs::own_descriptor(found.file.as_raw_fd()), access)?;
                Ok(Response::Value(0))
            }
            Question::ReadLink => {
                let found = self.find(folder, &path, false)?;
                if !found.kind().is_symlink() || fourth as i32 <= 0 {
                    return Err(Errno::INVAL.into());
                }
                let mut target = rustix::fs::readlinkat(&found.file, c"", [])?.into_bytes();
                target.truncate(fourth as i32 as usize);
                memory::write(self.thread, third, &target[..])?;
                Ok(Response::Value(target.len() as i64))
            }
            // The kernel passes on no `O_PATH` descriptor, and one for reading serves as well.
            Question::Handle => {
                let flags = OFlags::from_bits_retain(third as u32);
                let found = self.find(folder, &path, !flags.contains(OFlags::NOFOLLOW))?;
                if !found.is_readable {
                    return Err(Errno::ACCESS.into());
                }
                let flags = (flags & OFlags::DIRECTORY) | OFlags::NONBLOCK | OFlags::CLOEXEC;
                let path = procfs::own_descriptor(found.file.as_raw_fd());
                Ok(Response::File(rustix::fs::open(
                    path,
                    flags,
                    Mode::empty(),
                )?))
            }
        }
    }

    /// Sets the mode of a regular file in the scratch folder, which its owner can always read and write. For
    /// anything else that the program may know of, it does nothing. `path` is the index of that argument.
    pub fn set_mode(&self, path: Option<usize>, arguments: [u64; 6]) -> io::Result<Response> {
        let folder = match path {
            Some(0) => libc::AT_FDCWD,
            _ => arguments[0] as i32,
        };
        let name = path.map(|index| memory::read_path(self.thread, arguments[index]));
        let found = self.find(folder, &name.transpose()?.unwrap_or_default(), true)?;
        let real = procfs::real_path(found.file.as_fd())?;
        if found.kind().is_file() && self.grants.is_in_scratch(&real) {
            let mode = arguments[path.unwrap_or(0) + 1] as u32 & 0o777 | 0o600;
            let file = procfs::own_descriptor(found.file.as_raw_fd());
            rustix::fs::chmod(file, Mode::from_raw_mode(mode))?;
        }
        Ok(Response::Value(0))
    }

    fn find(&self, folder: i32, path: &[u8], follows: bool) -> io::Result<Found> {
        let own_proc = PathBuf::from(format!("/proc/{}", self.thread));
        let start = match folder {
            libc::AT_FDCWD => "cwd".into(),
            _ => PathBuf::from(format!("fd/{folder}")),
        };
        let within_proc = match path {
            [] => Some(start.clone()),
            _ => within_own_proc(Path::new(OsStr::from_bytes(path)), self.thread),
        };
        let flags = match follows {
            true => OFlags::PATH | OFlags::CLOEXEC,
            false => OFlags::PATH | OFlags::CLOEXEC | OFlags::NOFOLLOW,
        };
        let is_held = within_proc.as_deref().is_some_and(names_what_is_held);
        let file = match within_proc {
            Some(rest) if is_held => rustix::fs::open(own_proc.join(rest), flags, Mode::empty())?,
            Some(rest) => open_plainly(CWD, own_proc.join(rest).as_os_str().as_bytes(), flags)?,
            None if path.starts_with(b"/") => open_plainly(CWD, path, flags)?,
            None => {
                let flags_of_start = OFlags::PATH | OFlags::CLOEXEC;
                let start = rustix::fs::open(own_proc.join(start), flags_of_start, Mode::empty())?;
                open_plainly(start, path, flags)?
            }
        };
        let real = procfs::real_path(file.as_fd())?;
        let found = Found {
            stat: rustix::fs::fstat(&file)?,
            is_readable: self.grants.cover(&real) || real.starts_with(&own_proc),
            file,
        };
        // A link on the way to a readable file is followed by hand, as `realpath` does.
        let leads_somewhere = || found.kind().is_symlink() && self.find(folder, path, true).is_ok();
        if found.is_readable || is_held || found.kind().is_dir() || (!follows && leads_somewhere())
        {
            Ok(found)
        } else {
            Err(Errno::NOENT.into())
        }
    }
}

impl Found {
    fn kind(&self) -> FileType {
        FileType::from_raw_mode(self.stat.st_mode)
    }

    fn shown(&self) -> Stat {
        let mut stat = self.stat;
        if self.kind().is_dir() && !self.is_readable {
            (stat.st_size, stat.st_blocks, stat.st_nlink) = (0, 0, 1);
            (stat.st_atime, stat.st_mtime, stat.st_ctime) = (0, 0, 0);
            (stat.st_atime_nsec, stat.st_mtime_nsec, stat.st_ctime_nsec) = (0, 0, 0);
        }
        stat
    }
}

/// The links in `/proc` would lead to what the launcher holds, or another run, so none is followed.
fn open_plainly(start: impl AsFd, path: &[u8], flags: OFlags) -> io::Result<OwnedFd> {
    let resolve = ResolveFlags::NO_MAGICLINKS;
    rustix::fs::openat2(start, path, flags, Mode::empty(), resolve).map_err(|cause| match cause {
        Errno::LOOP => Errno::NOENT.into(),
        cause => cause.into(),
    })
}

/// The rest of a path that leads into the program's own part of `/proc`, which the launcher knows by
/// another name.
fn within_own_proc(path: &Path, thread: i32) -> Option<PathBuf> {
    if !path.starts_with("/proc") && !path.starts_with("/dev") {
        return None;
    }
    let aliases = [
        ("/proc/self", ""),
        ("/proc/thread-self", ""),
        (&format!("/proc/{thread}"), ""),
        ("/dev/fd", "fd"),
        ("/dev/stdin", "fd/0"),
        ("/dev/stdout", "fd/1"),
        ("/dev/stderr", "fd/2"),
    ];
    aliases.iter().find_map(|(alias, meaning)| {
        let rest = path.strip_prefix(alias).ok()?;
        Some(Path::new(meaning).iter().chain(rest).collect())
    })
}

/// Whether a path within `/proc/self` names a file that the program has open, and nothing beyond it.
fn names_what_is_held(path: &Path) -> bool {
    let is_descriptor = path.parent() == Some(Path::new("fd")) && path.file_name().is_some();
    is_descriptor || path == Path::new("exe") || path == Path::new("cwd")
}

/// Whether this kernel, and any filter around the launcher, has the call that finds files.
pub fn is_available() -> bool {
    open_plainly(CWD, b"/", OFlags::PATH | OFlags::CLOEXEC).is_ok()
}
