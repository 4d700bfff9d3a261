//! The messages between grader and launcher: one packet each, with descriptors attached.
//!
//! No program ever holds this socket, so a set-up failure cannot be faked or pass for a crash.

use std::ffi::{CStr, OsStr};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::run::{Limits, Run};

/// The first argument that makes the binary a launcher.
pub const LAUNCHER_FLAG: &str = "--sandbox-launcher";
/// The second argument of a launcher that uses neither Landlock nor seccomp.
pub const UNCONFINED: &str = "unconfined";
/// This variable caps the launcher's Landlock version, to test the older ones on a new kernel.
pub const ABI_CAP: &str = "HIDESEEK_LANDLOCK_ABI";

/// The largest packet. It fits the kernel's default socket buffer.
pub const PACKET: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
pub enum Order<'a> {
    /// Standard input is attached. So is standard output, if the launcher is not to capture it.
    Start(#[serde(borrow)] Start<'a>),
    /// Starts this interpreter, unless it stands by already, and is answered with [`Reply::StandingBy`].
    StandBy {
        #[serde(borrow)]
        start: Start<'a>,
        has_piped_input: bool,
    },
    Cancel,
    /// Asks for [`Reply::Idle`] as soon as the program does nothing but wait.
    ReportIdle,
}

#[derive(Serialize, Deserialize)]
pub struct Start<'a> {
    /// This and the next two are lists of strings, each ended by NUL.
    pub argv: &'a [u8],
    pub env: &'a [u8],
    pub grants: &'a [u8],
    pub compiler: bool,
    pub steered: bool,
    /// The run is to be a fork of the interpreter that was last told to stand by.
    pub forks: bool,
    pub limits: Limits,
    /// The scratch folder holds the grader's files, which take nothing from the program's quota.
    pub has_files: bool,
    /// While this stays the same, equal grants are taken to name the same files.
    pub request: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Reply<'a> {
    Ready(Features),
    StandingBy(bool),
    Idle,
    /// Output that is too long for `stdout` is attached as a file instead. So is, after it, a standard error
    /// that is kept whole and is too long for `run`.
    Done {
        run: Run<()>,
        stdout: &'a [u8],
        has_stderr_file: bool,
        left_files: bool,
    },
    Failed(String),
}

/// Room for the control message of two descriptors.
const CONTROL: usize = rustix::cmsg_space!(ScmRights(2));

pub fn send(socket: BorrowedFd, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    let bytes = postcard::to_extend(message, Vec::with_capacity(1024)).map_err(io::Error::other)?;
    if bytes.len() > PACKET {
        return Err(io::Error::other("the command line is too long"));
    }
    let mut space = [MaybeUninit::uninit(); CONTROL];
    let mut control = SendAncillaryBuffer::new(&mut space);
    let fits = fds.is_empty() || control.push(SendAncillaryMessage::ScmRights(fds));
    assert!(fits, "a message holds two descriptors");
    let bytes = [IoSlice::new(&bytes)];
    retry_on_intr(|| rustix::net::sendmsg(socket, &bytes, &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// Waits for a message. The peer's end is [`io::ErrorKind::UnexpectedEof`].
pub fn receive<'a, T: Deserialize<'a>>(
    socket: BorrowedFd,
    buffer: &'a mut [u8],
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); CONTROL];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let buffers = &mut [IoSliceMut::new(buffer)];
        rustix::net::recvmsg(socket, buffers, &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let fds = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(fds)) => fds.collect(),
        _ => Vec::new(),
    };
    if received.bytes == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if received
        .flags
        .intersects(ReturnFlags::CTRUNC | ReturnFlags::TRUNC)
    {
        return Err(io::Error::other(
            "a message was cut short; too many files may be open",
        ));
    }
    let message = postcard::from_bytes(&buffer[..received.bytes]).map_err(io::Error::other)?;
    Ok((message, fds))
}

/// The strings of a NUL-ended list.
pub fn strings(list: &[u8]) -> impl Iterator<Item = &CStr> {
    list.split_inclusive(|&byte| byte == 0)
        .filter_map(|entry| CStr::from_bytes_with_nul(entry).ok())
}

/// Joins strings into a NUL-ended list, unless one of them contains a NUL.
pub fn list(strings: &[impl AsRef<OsStr>]) -> Option<Vec<u8>> {
    let mut list = Vec::new();
    for string in strings {
        let bytes = string.as_ref().as_bytes();
        if bytes.contains(&0) {
            return None;
        }
        list.extend_from_slice(bytes);
        list.push(0);
    }
    Some(list)
}
