//! Landlock: which files a program may open.
//!
//! The `landlock` crate is not used, for two reasons. The last rule is added between `vfork` and `exec`,
//! where nothing may allocate. And the calls there must carry a key in a spare argument to pass the
//! seccomp filter, which no wrapper provides for.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use rustix::fs::{FileType, Mode, OFlags};

use super::key::FilterKey;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const REMOVE_DIR: u64 = 1 << 4;
const REMOVE_FILE: u64 = 1 << 5;
const MAKE_DIR: u64 = 1 << 7;
const MAKE_REG: u64 = 1 << 8;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;

/// The rights that the kernel accepts in a rule for something other than a folder.
const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;

pub const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
pub const SINK: u64 = READ_FILE | WRITE_FILE | TRUNCATE;
/// These rights leave out symbolic links, so that the grader can read the files back without being led
/// elsewhere.
pub const SCRATCH: u64 = READ | SINK | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER;

#[repr(C)]
struct RulesetAttr {
    files: u64,
    network: u64,
    scopes: u64,
}

#[repr(C, packed)]
struct PathBeneath {
    rights: u64,
    fd: RawFd,
}

/// An open file or folder and the rights beneath it.
pub struct Grant {
    pub fd: OwnedFd,
    rights: u64,
}

impl Grant {
    pub fn open(path: &CStr, rights: u64) -> io::Result<Self> {
        let fd = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let folder = FileType::from_raw_mode(rustix::fs::fstat(&fd)?.st_mode).is_dir();
        Ok(Self {
            fd,
            rights: if folder { rights } else { rights & FILE_RIGHTS },
        })
    }
}

/// The kernel's Landlock version, or 0 if any of its calls is missing or denied.
pub fn version() -> u32 {
    // SAFETY: the calls get null pointers and a descriptor that is never valid.
    let call = |number, arguments| unsafe { FilterKey::NONE.call(number, arguments) };
    let reachable = |number| {
        call(number, [usize::MAX, 0, 0, 0]).is_err_and(|e| e.raw_os_error() == Some(libc::EBADF))
    };
    match call(libc::SYS_landlock_create_ruleset, [0, 0, 1, 0]) {
        Ok(version)
            if reachable(libc::SYS_landlock_add_rule)
                && reachable(libc::SYS_landlock_restrict_self) =>
        {
            version as u32
        }
        _ => 0,
    }
}

pub struct Ruleset {
    fd: OwnedFd,
    handled: u64,
    key: FilterKey,
}

impl AsFd for Ruleset {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}

impl Ruleset {
    /// Denies all that this version can deny, up to the sixth. Seccomp already closes what later ones add.
    pub fn new(key: FilterKey, version: u32) -> io::Result<Self> {
        let rights = match version {
            1 => 13,
            2 => 14,
            3 | 4 => 15,
            _ => 16,
        };
        let attr = RulesetAttr {
            files: (1 << rights) - 1,
            network: if version >= 4 { 0b11 } else { 0 },
            scopes: if version >= 6 { 0b11 } else { 0 },
        };
        let arguments = [&raw const attr as usize, size_of::<RulesetAttr>(), 0, 0];
        // SAFETY: `attr` outlives the call (older kernels accept its zeroed tail), which returns a new descriptor.
        let fd = unsafe {
            OwnedFd::from_raw_fd(key.call(libc::SYS_landlock_create_ruleset, arguments)? as RawFd)
        };
        Ok(Self {
            fd,
            handled: attr.files,
            key,
        })
    }

    pub fn add(&self, grant: &Grant) -> io::Result<()> {
        let rule = PathBeneath {
            rights: grant.rights & self.handled,
            fd: grant.fd.as_raw_fd(),
        };
        let arguments = [self.fd.as_raw_fd() as usize, 1, &raw const rule as usize, 0];
        // SAFETY: `rule` outlives the call.
        unsafe { self.key.call(libc::SYS_landlock_add_rule, arguments) }.map(drop)
    }

    /// Lets the calling process read its own part of `/proc`, which runtimes and sanitizers need.
    pub fn add_own_proc(&self) -> io::Result<()> {
        let flags = (libc::O_PATH | libc::O_CLOEXEC) as usize;
        let arguments = [
            libc::AT_FDCWD as usize,
            c"/proc/self".as_ptr() as usize,
            flags,
            0,
        ];
        // SAFETY: the path is a constant, and the call returns a new descriptor.
        let fd =
            unsafe { OwnedFd::from_raw_fd(self.key.call(libc::SYS_openat, arguments)? as RawFd) };
        self.add(&Grant {
            fd,
            rights: READ_FILE | READ_DIR,
        })
    }

    /// The same for another process, which is yet to enforce the rules.
    pub fn add_proc_of(&self, pid: i32) -> io::Result<()> {
        self.add(&Grant::open(
            &CString::new(format!("/proc/{pid}"))?,
            READ_FILE | READ_DIR,
        )?)
    }

    /// Confines the calling process. Each call makes a new domain, so runs cannot inspect one another.
    pub fn enforce(&self) -> io::Result<()> {
        // SAFETY: the call takes only numbers.
        unsafe {
            self.key.call(
                libc::SYS_landlock_restrict_self,
                [self.fd.as_raw_fd() as usize, 0, 0, 0],
            )
        }
        .map(drop)
    }
}
