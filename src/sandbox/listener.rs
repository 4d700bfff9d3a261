//! Receives and answers seccomp notifications. An answer to a thread that has died or been interrupted
//! meanwhile is dropped.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use super::key::checked;

/// `SECCOMP_IOCTL_NOTIF_SET_FLAGS` and its one flag, from Linux 6.6.
const SET_FLAGS: libc::Ioctl = 0x4008_2104;
const SYNC_WAKE_UP: u64 = 1;

pub enum Response {
    /// The kernel makes the call.
    Proceed,
    /// With these three it does not, and the program gets this result.
    Value(i64),
    File(OwnedFd),
    Error(i32),
}

impl From<io::Error> for Response {
    fn from(error: io::Error) -> Self {
        Self::Error(error.raw_os_error().unwrap_or(libc::EIO))
    }
}

pub struct Listener(OwnedFd);

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Listener {
    pub fn new(fd: OwnedFd) -> Self {
        // The program and the launcher then hand one core back and forth, and wake no other.
        // SAFETY: the request takes a number.
        unsafe { libc::ioctl(fd.as_raw_fd(), SET_FLAGS, SYNC_WAKE_UP) };
        Self(fd)
    }

    pub fn receive(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: all-zero is a valid `seccomp_notif`, and what the kernel demands.
        let mut notification: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        self.ioctl(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notification)?;
        Ok(notification)
    }

    pub fn respond(&self, id: u64, response: Response) {
        let (val, error, flags) = match response {
            Response::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Response::Value(value) => (value, 0, 0),
            Response::Error(errno) => (0, -errno, 0),
            Response::File(file) => {
                let added = self.add_file(id, file.as_fd());
                return self.respond(id, added.map_or_else(Into::into, Response::Value));
            }
        };
        let mut response = libc::seccomp_notif_resp {
            id,
            val,
            error,
            flags,
        };
        let _ = self.ioctl(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    /// Copies a descriptor into the calling process, and returns its number there.
    fn add_file(&self, id: u64, file: BorrowedFd) -> io::Result<i64> {
        self.copy_file(id, file, 0, 0, libc::O_CLOEXEC as u32)
    }

    /// Makes a descriptor the calling process's of this number.
    pub fn put_file(&self, id: u64, file: BorrowedFd, number: u32) -> io::Result<()> {
        self.copy_file(id, file, libc::SECCOMP_ADDFD_FLAG_SETFD as u32, number, 0)
            .map(drop)
    }

    fn copy_file(
        &self,
        id: u64,
        file: BorrowedFd,
        flags: u32,
        newfd: u32,
        newfd_flags: u32,
    ) -> io::Result<i64> {
        let srcfd = file.as_raw_fd() as u32;
        let mut request = libc::seccomp_notif_addfd {
            id,
            flags,
            srcfd,
            newfd,
            newfd_flags,
        };
        Ok(self.ioctl(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request)? as i64)
    }

    fn ioctl<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<usize> {
        // SAFETY: each caller in this file passes the structure that its request expects.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(data)) })
    }
}
