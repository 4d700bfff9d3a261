//! Receives and answers seccomp notifications. An answer to a thread that has died or been interrupted
//! meanwhile is dropped.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};

use super::key::FilterKey;

pub struct Listener<'a> {
    pub key: FilterKey,
    pub fd: BorrowedFd<'a>,
}

impl Listener<'_> {
    pub fn receive(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: all-zero is a valid `seccomp_notif`, and what the kernel demands.
        let mut notification: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        self.ioctl(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notification)?;
        Ok(notification)
    }

    /// Lets the kernel make the call.
    pub fn proceed(&self, id: u64) {
        self.respond(id, 0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    }

    pub fn succeed(&self, id: u64, value: i64) {
        self.respond(id, value, 0, 0);
    }

    pub fn fail(&self, id: u64, errno: i32) {
        self.respond(id, 0, -errno, 0);
    }

    /// Copies a descriptor into the calling process, and returns its number there.
    pub fn add_file(&self, id: u64, file: BorrowedFd) -> io::Result<usize> {
        let mut request = libc::seccomp_notif_addfd {
            id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        self.ioctl(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request)
    }

    fn respond(&self, id: u64, val: i64, error: i32, flags: u32) {
        let mut response = libc::seccomp_notif_resp {
            id,
            val,
            error,
            flags,
        };
        let _ = self.ioctl(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    fn ioctl<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<usize> {
        let arguments = [
            self.fd.as_raw_fd() as usize,
            request as usize,
            std::ptr::from_mut(data) as usize,
            0,
        ];
        // SAFETY: each caller in this file passes the structure that its request expects.
        unsafe { self.key.call(libc::SYS_ioctl, arguments) }
    }
}
