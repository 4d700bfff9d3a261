//! Decides the system calls that the seccomp filter passes on to the launcher.
//!
//! No call is let through on what the program's memory holds, which another thread could change before the
//! kernel reads it. Where a path matters, `lookup` and `shared_folders` make the call themselves.

use rustix::process::Resource;

use super::grants::Grants;
use super::listener::{Listener, Response};
use super::lookup::Lookup;
use super::mappings::SharedMappings;
use super::run::Refusal;
use super::syscalls::{NamedCall, Question, SupervisedCall, classify};
use super::tracer::Tracer;
use super::wire::Start;
use super::{children, procfs, shared_folders};

/// A program that is not a compiler may make this many folders.
const MAX_FOLDERS: u32 = 64;

pub struct SyscallSupervisor<'a> {
    start: &'a Start<'a>,
    /// All that the run may know of, if other files are hidden from it.
    visible: Option<&'a Grants>,
    first: i32,
    /// These three are upper bounds, which are counted again only when they reach their caps.
    tasks: u64,
    threads: u64,
    processes: usize,
    folders: u32,
    pub mappings: SharedMappings,
    pub forked: bool,
    has_threads: bool,
    /// It has tried to make or write a file.
    pub writes_files: bool,
    pub refused: Option<Refusal>,
}

pub fn thread_cap(start: &Start) -> u64 {
    if start.compiler { 2048 } else { 256 }
}

impl<'a> SyscallSupervisor<'a> {
    pub fn new(start: &'a Start<'a>, visible: Option<&'a Grants>, first: i32) -> Self {
        Self {
            start,
            visible,
            first,
            tasks: 1,
            threads: 1,
            processes: 1,
            folders: 0,
            mappings: SharedMappings::default(),
            forked: false,
            has_threads: false,
            writes_files: false,
            refused: None,
        }
    }

    /// Answers one notification. Either step fails if the calling thread has died or been interrupted meanwhile.
    pub fn answer(&mut self, listener: &Listener, tracer: &mut Tracer) {
        if let Ok(notification) = listener.receive() {
            listener.respond(notification.id, self.decide(&notification, tracer));
        }
    }

    pub fn starts_a_task(notification: &libc::seccomp_notif) -> bool {
        matches!(
            classify(notification.data.nr.into()),
            Some(SupervisedCall::Clone | SupervisedCall::Fork)
        )
    }

    pub fn decide(&mut self, notification: &libc::seccomp_notif, tracer: &mut Tracer) -> Response {
        let (thread, arguments) = (notification.pid as i32, notification.data.args);
        let compiler = self.start.compiler;
        let Some(call) = classify(notification.data.nr.into()) else {
            return Response::Error(libc::ENOSYS);
        };
        let (is_permitted, refusal, errno) = match call {
            SupervisedCall::Clone if arguments[0] & libc::CLONE_THREAD as u64 != 0 => {
                let fits = self.admit_task() && self.admit_thread();
                (fits, Refusal::Thread, libc::EAGAIN)
            }
            SupervisedCall::Clone | SupervisedCall::Fork => {
                // The child's end is told with the signal in the lowest byte of the flags.
                if call == SupervisedCall::Clone {
                    tracer.signals.expect(arguments[0] as i32 & libc::CSIGNAL);
                }
                tracer.trace(thread);
                let fits = self.admit_task() && self.admit_process();
                // The error is not EAGAIN, on which shells would wait and try again.
                (fits, Refusal::Process, libc::EPERM)
            }
            SupervisedCall::Signal(signal) => {
                tracer.signals.expect(arguments[signal] as i32);
                (self.owns(arguments[0]), Refusal::OtherProcess, libc::EPERM)
            }
            SupervisedCall::Target => (self.owns(arguments[0]), Refusal::OtherProcess, libc::EPERM),
            SupervisedCall::Limit(resource) => {
                if arguments[resource as usize] as u32 == Resource::Cpu as u32 {
                    tracer.signals.expect(libc::SIGXCPU);
                    tracer.signals.expect(libc::SIGKILL);
                }
                let is_own = resource == 0 || self.owns(arguments[0]);
                (is_own, Refusal::OtherProcess, libc::EPERM)
            }
            SupervisedCall::Timer => {
                tracer.signals.expect_any();
                return Response::Proceed;
            }
            SupervisedCall::Handler => {
                tracer.notice_handler(thread, arguments[0] as i32, arguments[1]);
                return Response::Proceed;
            }
            SupervisedCall::Lookup(question, path) => {
                return self.look_up(thread, question, path, arguments);
            }
            SupervisedCall::Named(NamedCall::Open(path))
                if arguments[path as usize + 1] as i32 & libc::O_PATH != 0 =>
            {
                return self.look_up(thread, Question::Handle, path, arguments);
            }
            SupervisedCall::Named(call) => {
                self.writes_files = true;
                let emulated = shared_folders::emulate(thread, call, arguments);
                return emulated.map_or(Response::Proceed, |it| it.unwrap_or_else(Into::into));
            }
            SupervisedCall::Create => {
                self.writes_files = true;
                return Response::Proceed;
            }
            SupervisedCall::Map => {
                let (length, limit) = (arguments[1], self.start.limits.memory.0);
                let fits = (compiler && !self.start.steered)
                    || (self.mappings).admit(&self.live_processes(), thread, length, limit);
                (fits, Refusal::SharedMemory, libc::ENOMEM)
            }
            SupervisedCall::Segment => (false, Refusal::SharedMemory, libc::ENOSYS),
            SupervisedCall::Chmod(path) => match self.lookup(thread) {
                Some(lookup) if self.start.steered => {
                    return lookup.set_mode(path, arguments).unwrap_or_else(Into::into);
                }
                _ if compiler => return Response::Value(0),
                _ => (false, Refusal::FileAttributes, libc::EPERM),
            },
            SupervisedCall::MakeFolder(mode) => {
                self.writes_files = true;
                self.folders = self.folders.saturating_add(1);
                let removable =
                    arguments[mode] & 0o700 == 0o700 && (compiler || self.folders <= MAX_FOLDERS);
                (removable, Refusal::Folder, libc::EPERM)
            }
            SupervisedCall::SocketPair => (compiler, Refusal::Socket, libc::EACCES),
            SupervisedCall::Socket if arguments[0] as i32 == libc::AF_UNIX => {
                (false, Refusal::UnixSocket, libc::EACCES)
            }
            SupervisedCall::Socket => (false, Refusal::Socket, libc::EACCES),
        };
        if is_permitted {
            return Response::Proceed;
        }
        self.refused = Some(self.refused.map_or(refusal, |earlier| earlier.min(refusal)));
        Response::Error(errno)
    }

    /// `path` is the index of that argument.
    fn look_up(&self, thread: i32, question: Question, path: u32, arguments: [u64; 6]) -> Response {
        let Some(lookup) = self.lookup(thread) else {
            return Response::Proceed;
        };
        let [first, second, third, fourth, ..] = arguments;
        let arguments = match (path, question) {
            (0, Question::ReadLink) => [libc::AT_FDCWD as u64, first, second, third],
            (0, _) => [libc::AT_FDCWD as u64, first, second, 0],
            _ => [first, second, third, fourth],
        };
        lookup
            .answer(question, arguments)
            .unwrap_or_else(Into::into)
    }

    fn lookup(&self, thread: i32) -> Option<Lookup<'_>> {
        self.visible.map(|grants| Lookup {
            grants,
            thread,
            is_alone: !self.forked && !self.has_threads,
        })
    }

    fn live_processes(&self) -> Vec<i32> {
        if self.forked {
            children::processes(self.first)
        } else {
            vec![self.first]
        }
    }

    fn live_threads(&self) -> u64 {
        let threads = |pid| procfs::memory_use(pid, false).threads;
        self.live_processes().into_iter().map(threads).sum()
    }

    fn admit_task(&mut self) -> bool {
        let Some(cap) = self.start.limits.tasks.map(u64::from) else {
            return true;
        };
        if self.tasks >= cap {
            self.tasks = self.live_threads();
        }
        self.tasks += 1;
        self.tasks <= cap
    }

    fn admit_thread(&mut self) -> bool {
        if self.threads >= thread_cap(self.start) {
            self.threads = self.live_threads();
        }
        self.threads += 1;
        self.has_threads = true;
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

    /// Whether an id names the caller, the run's process group, or one of its processes or threads.
    fn owns(&self, target: u64) -> bool {
        let target = target as i32;
        target == 0
            || target == self.first
            || target == -self.first
            || (target > 0
                && self
                    .live_processes()
                    .iter()
                    .any(|&pid| procfs::has_thread(pid, target)))
    }
}
