//! The messages between grader and launcher: one packet each, with descriptors attached.
//!
//! No program ever holds this socket, so a set-up failure cannot be faked or pass for a crash.

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};

use super::features::Features;
use super::key::FilterKey;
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
pub enum Request<'a> {
    /// Standard input is attached, followed by the descriptor that [`Start::attached`] names.
    Start(#[serde(borrow)] Start<'a>),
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
    pub limits: Limits,
    /// The scratch folder holds the grader's files, which take nothing from the program's quota.
    pub has_files: bool,
    pub attached: Attached,
}

/// What a request to start carries after standard input.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attached {
    Nothing,
    /// The program writes to this descriptor, and the launcher does not capture its output.
    Stdout,
    /// The program must take a slot from this counter before it starts.
    SlotCounter,
}

#[derive(Serialize, Deserialize)]
pub enum Reply<'a> {
    Ready(Features),
    Idle,
    /// Output that is too long for `stdout` is attached as a file instead.
    Done {
        run: Run<()>,
        stdout: &'a [u8],
        left_files: bool,
    },
    Failed(String),
}

/// Room for the control message of two descriptors, suitably aligned.
type Control = [u64; 4];

fn header(vector: &mut libc::iovec, control: &mut Control, length: usize) -> libc::msghdr {
    // SAFETY: all-zero is a valid `msghdr`.
    let mut header: libc::msghdr = unsafe { std::mem::zeroed() };
    header.msg_iov = vector;
    header.msg_iovlen = 1;
    header.msg_control = control.as_mut_ptr().cast();
    header.msg_controllen = length as _;
    header
}

fn restarting(mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

pub fn send(
    key: FilterKey,
    socket: BorrowedFd,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    assert!(fds.len() <= 2, "`Control` holds two descriptors");
    let mut bytes =
        postcard::to_extend(message, Vec::with_capacity(1024)).map_err(io::Error::other)?;
    if bytes.len() > PACKET {
        return Err(io::Error::other("the command line is too long"));
    }
    let mut vector = libc::iovec {
        iov_base: bytes.as_mut_ptr().cast(),
        iov_len: bytes.len(),
    };
    let mut control = Control::default();
    let payload = (fds.len() * size_of::<RawFd>()) as u32;
    // SAFETY: `control` has room for the header and two descriptors, and everything that the message
    // header points to outlives the call.
    unsafe {
        let length = if fds.is_empty() {
            0
        } else {
            libc::CMSG_SPACE(payload) as usize
        };
        let header = header(&mut vector, &mut control, length);
        if let Some(rights) = libc::CMSG_FIRSTHDR(&header).as_mut() {
            rights.cmsg_level = libc::SOL_SOCKET;
            rights.cmsg_type = libc::SCM_RIGHTS;
            rights.cmsg_len = libc::CMSG_LEN(payload) as _;
            let data = libc::CMSG_DATA(libc::CMSG_FIRSTHDR(&header)).cast::<RawFd>();
            fds.iter()
                .enumerate()
                .for_each(|(index, fd)| data.add(index).write(fd.as_raw_fd()));
        }
        let arguments = [
            socket.as_raw_fd() as usize,
            &raw const header as usize,
            libc::MSG_NOSIGNAL as usize,
            0,
        ];
        restarting(|| key.call(libc::SYS_sendmsg, arguments)).map(drop)
    }
}

/// Waits for a message. The peer's end is [`io::ErrorKind::UnexpectedEof`].
pub fn receive<'a, T: Deserialize<'a>>(
    key: FilterKey,
    socket: BorrowedFd,
    buffer: &'a mut [u8],
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut vector = libc::iovec {
        iov_base: buffer.as_mut_ptr().cast(),
        iov_len: buffer.len(),
    };
    let mut control = Control::default();
    let mut header = header(&mut vector, &mut control, size_of::<Control>());
    let arguments = [
        socket.as_raw_fd() as usize,
        &raw mut header as usize,
        libc::MSG_CMSG_CLOEXEC as usize,
        0,
    ];
    // SAFETY: the header points to `buffer` and `control`, which outlive the call.
    let length = restarting(|| unsafe { key.call(libc::SYS_recvmsg, arguments) })?;
    let mut fds = Vec::new();
    // SAFETY: the kernel wrote a well-formed control message, and its descriptors are new and ours.
    unsafe {
        let rights = libc::CMSG_FIRSTHDR(&header);
        if !rights.is_null() {
            let count =
                ((*rights).cmsg_len as usize - libc::CMSG_LEN(0) as usize) / size_of::<RawFd>();
            let data = libc::CMSG_DATA(rights).cast::<RawFd>();
            fds.extend((0..count).map(|index| OwnedFd::from_raw_fd(data.add(index).read())));
        }
    }
    if length == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if header.msg_flags & (libc::MSG_CTRUNC | libc::MSG_TRUNC) != 0 {
        return Err(io::Error::other(
            "a message was cut short; too many files may be open",
        ));
    }
    Ok((
        postcard::from_bytes(&buffer[..length]).map_err(io::Error::other)?,
        fds,
    ))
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
