//! Answers the filter's questions about doubtful system calls.
//!
//! Decisions rest on register arguments alone, never on the program's memory, which it could change
//! between the decision and the call. Memory is read only to help the program, in `shm` and `tracer`.

use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use super::key::Key;
use super::mappings::SharedMappings;
use super::run::Refusal;
use super::syscalls::{Doubtful, classify};
use super::tracer::Tracer;
use super::wire::Start;
use super::{census, shm};

const FOLDERS: u32 = 64;

enum Ruling {
    Proceed,
    /// Report success without making the call.
    Pretend,
    Refuse(Refusal, i32),
    /// The launcher made the call for the program, and this descriptor is its result.
    Give(OwnedFd),
    /// The launcher made the call for the program, and it failed.
    Fail(i32),
}

pub struct Referee<'a> {
    start: &'a Start<'a>,
    first: i32,
    /// Upper bounds, counted again only when they reach their caps.
    threads: u64,
    processes: usize,
    folders: u32,
    pub mappings: SharedMappings,
    pub forked: bool,
    pub refused: Option<Refusal>,
}

pub fn thread_cap(start: &Start) -> u64 {
    if start.compiler { 2048 } else { 256 }
}

impl<'a> Referee<'a> {
    pub fn new(start: &'a Start<'a>, first: i32) -> Self {
        Self {
            start,
            first,
            threads: 1,
            processes: 1,
            folders: 0,
            mappings: SharedMappings::default(),
            forked: false,
            refused: None,
        }
    }

    /// Answers one waiting question. Either step fails if the asker has died or been interrupted meanwhile.
    pub fn answer(&mut self, key: Key, listener: BorrowedFd, tracer: &mut Tracer) {
        let ioctl = |request: libc::Ioctl, data: usize| {
            // SAFETY: each request below is given the structure that it expects.
            unsafe {
                key.call(
                    libc::SYS_ioctl,
                    [listener.as_raw_fd() as usize, request as usize, data, 0],
                )
            }
        };
        // SAFETY: all-zero is a valid `seccomp_notif`, and what the kernel demands.
        let mut question: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if ioctl(libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut question as usize).is_err() {
            return;
        }
        let mut answer = libc::seccomp_notif_resp {
            id: question.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match self.rule(&question, tracer) {
            Ruling::Proceed => answer.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ruling::Pretend => {}
            Ruling::Give(file) => {
                let mut gift = libc::seccomp_notif_addfd {
                    id: question.id,
                    flags: 0,
                    srcfd: file.as_raw_fd() as u32,
                    newfd: 0,
                    newfd_flags: libc::O_CLOEXEC as u32,
                };
                match ioctl(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw mut gift as usize) {
                    Ok(fd) => answer.val = fd as i64,
                    Err(error) => answer.error = -error.raw_os_error().unwrap_or(libc::EIO),
                }
            }
            Ruling::Fail(errno) => answer.error = -errno,
            Ruling::Refuse(refusal, errno) => {
                self.refused = Some(self.refused.map_or(refusal, |earlier| earlier.min(refusal)));
                answer.error = -errno;
            }
        }
        let _ = ioctl(libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer as usize);
    }

    fn rule(&mut self, question: &libc::seccomp_notif, tracer: &mut Tracer) -> Ruling {
        let (thread, arguments) = (question.pid as i32, question.data.args);
        let call = classify(question.data.nr.into());
        let compiler = self.start.compiler;
        let unless = |permitted, refusal, errno| {
            if permitted {
                Ruling::Proceed
            } else {
                Ruling::Refuse(refusal, errno)
            }
        };
        match call {
            Some(Doubtful::Clone) if arguments[0] & libc::CLONE_THREAD as u64 != 0 => {
                unless(self.admit_thread(), Refusal::Thread, libc::EAGAIN)
            }
            // Not EAGAIN, on which shells wait and try again.
            Some(Doubtful::Clone | Doubtful::Fork) => {
                unless(self.admit_process(), Refusal::Process, libc::EPERM)
            }
            Some(Doubtful::Target) => unless(
                self.owns(arguments[0] as i32),
                Refusal::OtherProcess,
                libc::EPERM,
            ),
            Some(Doubtful::Handler) => {
                tracer.notice_handler(thread, arguments[1]);
                Ruling::Proceed
            }
            Some(Doubtful::Named(call)) => match shm::emulate(thread, call, arguments) {
                None => Ruling::Proceed,
                Some(Ok(file)) => file.map_or(Ruling::Pretend, Ruling::Give),
                Some(Err(error)) => Ruling::Fail(error.raw_os_error().unwrap_or(libc::EIO)),
            },
            Some(Doubtful::Map) => {
                let limit = self.start.limits.memory.0;
                let fits = compiler
                    || self
                        .mappings
                        .admit(&self.members(), thread, arguments[1], limit);
                unless(fits, Refusal::SharedMemory, libc::ENOMEM)
            }
            Some(Doubtful::Segment) => Ruling::Refuse(Refusal::SharedMemory, libc::ENOSYS),
            Some(Doubtful::Chmod) if compiler => Ruling::Pretend,
            Some(Doubtful::Chmod) => Ruling::Refuse(Refusal::FileAttributes, libc::EPERM),
            Some(Doubtful::MakeFolder(mode)) => {
                self.folders = self.folders.saturating_add(1);
                let removable =
                    arguments[mode] & 0o700 == 0o700 && (compiler || self.folders <= FOLDERS);
                unless(removable, Refusal::Folder, libc::EPERM)
            }
            Some(Doubtful::SocketPair) => unless(compiler, Refusal::Socket, libc::EACCES),
            Some(Doubtful::Socket) if arguments[0] as i32 == libc::AF_UNIX => {
                Ruling::Refuse(Refusal::UnixSocket, libc::EACCES)
            }
            Some(Doubtful::Socket) | None => Ruling::Refuse(Refusal::Socket, libc::EACCES),
        }
    }

    fn members(&self) -> Vec<i32> {
        if self.forked {
            census::processes(self.first)
        } else {
            vec![self.first]
        }
    }

    fn admit_thread(&mut self) -> bool {
        if self.threads >= thread_cap(self.start) {
            self.threads = self
                .members()
                .iter()
                .map(|&pid| census::footprint(pid, false).threads)
                .sum();
        }
        self.threads += 1;
        self.threads <= thread_cap(self.start)
    }

    fn admit_process(&mut self) -> bool {
        let cap = self.start.limits.processes as usize;
        if self.processes >= cap {
            self.processes = self.members().len();
        }
        self.processes += 1;
        self.forked |= self.processes <= cap;
        self.processes <= cap
    }

    /// Whether an id names the run's process group, or one of its processes or threads.
    fn owns(&self, target: i32) -> bool {
        target == self.first
            || target == -self.first
            || (target > 0
                && self
                    .members()
                    .iter()
                    .any(|&pid| census::has_thread(pid, target)))
    }
}
