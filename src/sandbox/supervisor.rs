//! Decides the system calls that the seccomp filter passes on to the launcher.
//!
//! Decisions rest on register arguments alone, never on the program's memory, which it could change
//! between the decision and the call. Memory is read only to help the program, in `shm` and `tracer`.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use super::key::FilterKey;
use super::listener::Listener;
use super::mappings::SharedMappings;
use super::run::Refusal;
use super::syscalls::{SupervisedCall, classify};
use super::tracer::Tracer;
use super::wire::Start;
use super::{procfs, shm};

/// A program that is not a compiler may make this many folders.
const MAX_FOLDERS: u32 = 64;

enum Response {
    Proceed,
    /// The call is not made, and the program is told that it succeeded.
    FakeSuccess,
    Refuse(Refusal, i32),
    /// The launcher made the call for the program, and this descriptor is its result.
    ReturnFile(OwnedFd),
    /// The launcher made the call for the program, and it failed.
    Fail(i32),
}

pub struct SyscallSupervisor<'a> {
    start: &'a Start<'a>,
    first: i32,
    /// These two are upper bounds, which are counted again only when they reach their caps.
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

impl<'a> SyscallSupervisor<'a> {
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

    /// Answers one notification. Either step fails if the calling thread has died or been interrupted meanwhile.
    pub fn answer(&mut self, key: FilterKey, listener: BorrowedFd, tracer: &mut Tracer) {
        let listener = Listener { key, fd: listener };
        let Ok(notification) = listener.receive() else {
            return;
        };
        let id = notification.id;
        match self.decide(&notification, tracer) {
            Response::Proceed => listener.proceed(id),
            Response::FakeSuccess => listener.succeed(id, 0),
            Response::ReturnFile(file) => match listener.add_file(id, file.as_fd()) {
                Ok(fd) => listener.succeed(id, fd as i64),
                Err(error) => listener.fail(id, error.raw_os_error().unwrap_or(libc::EIO)),
            },
            Response::Fail(errno) => listener.fail(id, errno),
            Response::Refuse(refusal, errno) => {
                self.refused = Some(self.refused.map_or(refusal, |earlier| earlier.min(refusal)));
                listener.fail(id, errno);
            }
        }
    }

    fn decide(&mut self, notification: &libc::seccomp_notif, tracer: &mut Tracer) -> Response {
        let (thread, arguments) = (notification.pid as i32, notification.data.args);
        let call = classify(notification.data.nr.into());
        let compiler = self.start.compiler;
        let allow_if = |permitted, refusal, errno| {
            if permitted {
                Response::Proceed
            } else {
                Response::Refuse(refusal, errno)
            }
        };
        match call {
            Some(SupervisedCall::Clone) if arguments[0] & libc::CLONE_THREAD as u64 != 0 => {
                allow_if(self.admit_thread(), Refusal::Thread, libc::EAGAIN)
            }
            // The error is not EAGAIN, on which shells would wait and try again.
            Some(SupervisedCall::Clone | SupervisedCall::Fork) => {
                allow_if(self.admit_process(), Refusal::Process, libc::EPERM)
            }
            Some(SupervisedCall::Target) => allow_if(
                self.owns(arguments[0] as i32),
                Refusal::OtherProcess,
                libc::EPERM,
            ),
            Some(SupervisedCall::Handler) => {
                tracer.notice_handler(thread, arguments[1]);
                Response::Proceed
            }
            Some(SupervisedCall::Named(call)) => match shm::emulate(thread, call, arguments) {
                None => Response::Proceed,
                Some(Ok(file)) => file.map_or(Response::FakeSuccess, Response::ReturnFile),
                Some(Err(error)) => Response::Fail(error.raw_os_error().unwrap_or(libc::EIO)),
            },
            Some(SupervisedCall::Map) => {
                let limit = self.start.limits.memory.0;
                let fits = compiler
                    || self
                        .mappings
                        .admit(&self.live_processes(), thread, arguments[1], limit);
                allow_if(fits, Refusal::SharedMemory, libc::ENOMEM)
            }
            Some(SupervisedCall::Segment) => Response::Refuse(Refusal::SharedMemory, libc::ENOSYS),
            Some(SupervisedCall::Chmod) if compiler => Response::FakeSuccess,
            Some(SupervisedCall::Chmod) => Response::Refuse(Refusal::FileAttributes, libc::EPERM),
            Some(SupervisedCall::MakeFolder(mode)) => {
                self.folders = self.folders.saturating_add(1);
                let removable =
                    arguments[mode] & 0o700 == 0o700 && (compiler || self.folders <= MAX_FOLDERS);
                allow_if(removable, Refusal::Folder, libc::EPERM)
            }
            Some(SupervisedCall::SocketPair) => allow_if(compiler, Refusal::Socket, libc::EACCES),
            Some(SupervisedCall::Socket) if arguments[0] as i32 == libc::AF_UNIX => {
                Response::Refuse(Refusal::UnixSocket, libc::EACCES)
            }
            Some(SupervisedCall::Socket) | None => Response::Refuse(Refusal::Socket, libc::EACCES),
        }
    }

    fn live_processes(&self) -> Vec<i32> {
        if self.forked {
            procfs::processes(self.first)
        } else {
            vec![self.first]
        }
    }

    fn admit_thread(&mut self) -> bool {
        if self.threads >= thread_cap(self.start) {
            self.threads = self
                .live_processes()
                .iter()
                .map(|&pid| procfs::memory_use(pid, false).threads)
                .sum();
        }
        self.threads += 1;
        self.threads <= thread_cap(self.start)
    }

    fn admit_process(&mut self) -> bool {
        let cap = self.start.limits.processes as usize;
        if self.processes >= cap {
            self.processes = self.live_processes().len();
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
                    .live_processes()
                    .iter()
                    .any(|&pid| procfs::has_thread(pid, target)))
    }
}
