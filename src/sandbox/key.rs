//! The key with which a program that is being started passes its own seccomp filter.
//!
//! It inherits the filter at birth, and must still confine itself before `exec`. So the filter lets any
//! call through whose fifth argument is a random 64-bit key. The key is only in the launcher's memory,
//! which `exec` discards and no program can inspect.

use std::io;

use libc::c_long;

/// The argument that carries the key. No call that is made with it has so many.
pub const KEY_ARGUMENT: u32 = 4;

#[derive(Clone, Copy)]
pub struct FilterKey(pub u64);

impl FilterKey {
    /// A thread that has no filter passes this key.
    pub const NONE: Self = Self(0);

    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, &mut bytes)?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// Makes a system call of up to four arguments. It does not allocate.
    ///
    /// # Safety
    /// The arguments must be valid for that call.
    pub unsafe fn call(self, number: c_long, [a, b, c, d]: [usize; 4]) -> io::Result<usize> {
        // SAFETY: the caller vouches for the arguments, and the kernel ignores the fifth.
        checked(unsafe { libc::syscall(number, a, b, c, d, self.0, 0usize) })
    }
}

/// Reads the C convention of -1 and `errno`.
pub fn checked(result: impl Into<i64>) -> io::Result<usize> {
    usize::try_from(result.into()).map_err(|_| io::Error::last_os_error())
}
