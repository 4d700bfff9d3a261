//! The launcher process: shed privileges once, then run one program per request until the grader leaves.

use std::ffi::{CString, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::process::{DumpableBehavior, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::capture::Capture;
use super::key::{Key, checked};
use super::landlock::{self, Grant, Ruleset};
use super::spawn::Spawner;
use super::wire::{self, Reply, Request, Start};
use super::{Features, Seccomp, filter, system, watch};

/// The first argument that makes the binary a launcher.
pub const LAUNCHER_FLAG: &str = "--sandbox-launcher";
pub const UNCONFINED: &str = "unconfined";
/// Makes the launcher use no more than this Landlock version, to test the older ones on a new kernel.
pub const ABI_CAP: &str = "HIDESEEK_LANDLOCK_ABI";

/// What a run is watched with.
pub struct Post {
    pub key: Key,
    pub features: Features,
    pub socket: BorrowedFd<'static>,
    pub listener: Option<OwnedFd>,
    /// Readable when a child has ended.
    pub children: OwnedFd,
    pub scratch: PathBuf,
    pub scratch_in_memory: bool,
}

/// The launcher's `main`, given the arguments after [`LAUNCHER_FLAG`].
pub fn serve(mut arguments: impl Iterator<Item = OsString>) {
    let (Some(mode), Some(scratch)) = (arguments.next(), arguments.next()) else {
        return;
    };
    // SAFETY: the grader passed the socket as standard input, which is never closed.
    let socket = unsafe { BorrowedFd::borrow_raw(0) };
    if rustix::net::sockopt::socket_type(socket) != Ok(rustix::net::SocketType::SEQPACKET) {
        return;
    }
    let mut key = Key::NONE;
    let served = set_up(socket, mode != UNCONFINED, scratch.into()).and_then(|post| {
        key = post.key;
        let served = answer(&post);
        // The grader does this too, unless it was killed.
        let _ = std::fs::remove_dir_all(&post.scratch);
        served
    });
    if let Err(error) = served {
        let _ = wire::send(key, socket, &Reply::Failed(error.to_string()), &[]);
    }
}

fn set_up(socket: BorrowedFd<'static>, confined: bool, scratch: PathBuf) -> io::Result<Post> {
    // Its own process group keeps the terminal's Ctrl-C away. A session would too, but the scheduler gives
    // each session an equal share, which would defeat `nice`.
    rustix::process::setpgid(None, None)?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    std::env::set_current_dir(&scratch)?;
    close_inherited()?;
    let children = reset_signals()?;
    forbid_core_dumps();
    // If the machine does run short of memory, the kernel should take a program first.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let scratch_in_memory = rustix::fs::statfs(&scratch)?.f_type == libc::TMPFS_MAGIC;
    let key = Key::random()?;
    system::libraries();
    let code = filter::with_listener(key);
    shrink();

    let mut features = Features {
        landlock: 0,
        seccomp: Seccomp::Missing,
    };
    let mut listener = None;
    if confined {
        rustix::thread::set_no_new_privs(true)?;
        // With no new privileges, `exec` does not give root these back.
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let cap = std::env::var(ABI_CAP)
            .ok()
            .and_then(|cap| cap.parse().ok())
            .unwrap_or(u32::MAX);
        features.landlock = landlock::version().min(cap.max(1));
        listener = listen(&code);
        features.seccomp = match listener {
            Some(_) => Seccomp::Listener,
            None if filter::install(&super::bpf::allow(), 0).is_ok() => Seccomp::PerRun,
            None => Seccomp::Missing,
        };
    }
    Ok(Post {
        key,
        features,
        socket,
        listener,
        children,
        scratch,
        scratch_in_memory,
    })
}

fn listen(code: &[libc::sock_filter]) -> Option<OwnedFd> {
    // Letting a call go on after a notification came with Linux 5.5. The flag `TSYNC_ESRCH` came with 5.7
    // and does nothing here, so asking for it rules the older kernels out.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    let fd = filter::install(code, flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| filter::install(code, flags))
        .ok()?;
    // SAFETY: the kernel returned a new descriptor.
    Some(unsafe { OwnedFd::from_raw_fd(fd as RawFd) })
}

/// Closes what the user's shell left open, so that no program inherits it.
fn close_inherited() -> io::Result<()> {
    let names = std::fs::read_dir("/proc/self/fd")?
        .flatten()
        .map(|entry| entry.file_name());
    let fds: Vec<RawFd> = names
        .filter_map(|name| name.to_str()?.parse().ok())
        .filter(|&fd| fd > 2)
        .collect();
    for fd in fds {
        // SAFETY: nothing in this process owns these descriptors yet.
        unsafe { libc::close(fd) };
    }
    Ok(())
}

/// Gives every signal its default handling, which programs inherit, and turns SIGCHLD into a descriptor.
fn reset_signals() -> io::Result<OwnedFd> {
    // SAFETY: all-zero is the kernel's default action and an empty set; `signalfd` returns a new descriptor.
    // The raw call also reaches the signals that libc keeps for itself.
    unsafe {
        let default = [0u64; 4];
        for signal in 1..=64 {
            let _ = Key::NONE.call(
                libc::SYS_rt_sigaction,
                [signal, default.as_ptr() as usize, 0, 8],
            );
        }
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        checked(libc::sigprocmask(
            libc::SIG_SETMASK,
            &set,
            std::ptr::null_mut(),
        ))?;
        let fd = checked(libc::signalfd(
            -1,
            &set,
            libc::SFD_CLOEXEC | libc::SFD_NONBLOCK,
        ))?;
        Ok(OwnedFd::from_raw_fd(fd as RawFd))
    }
}

/// A dump that is piped to a handler ignores a limit of 0; the kernel takes 1 to mean none at all.
fn forbid_core_dumps() {
    let piped = std::fs::read("/proc/sys/kernel/core_pattern")
        .is_ok_and(|pattern| pattern.starts_with(b"|"));
    let set = |size| {
        rustix::process::setrlimit(
            Resource::Core,
            Rlimit {
                current: Some(size),
                maximum: Some(size),
            },
        )
    };
    let _ = set(piped.into()).or_else(|_| set(0));
}

/// The kernel starts a program's peak memory at the launcher's. So drop the pages of code and constants
/// that start-up touched, and reset the peak.
fn shrink() {
    // SAFETY: `sysconf` takes only a number.
    let piece = (unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize).max(8 << 10);
    let Ok(maps) = std::fs::read_to_string("/proc/self/smaps") else {
        return;
    };
    let mut mapping = None;
    for line in maps.lines() {
        let mut bounds = line
            .split([' ', '-'])
            .map(|bound| usize::from_str_radix(bound, 16));
        if let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next()) {
            let read_only = line.contains(" r-xp ") || line.contains(" r--p ");
            mapping = (read_only && line.contains('/')).then_some(start..end);
        } else if line.split_whitespace().eq(["Anonymous:", "0", "kB"])
            && let Some(range) = mapping.take()
        {
            // SAFETY: these are unmodified pages of a file, which the kernel reads again when needed.
            let advise = |start: usize, length, advice| unsafe {
                libc::madvise(start as *mut _, length, advice)
            };
            // One fault can map megabytes around it, but never past its own mapping. A harmless flag on
            // every other piece splits the mapping up.
            for start in range.clone().step_by(2 * piece) {
                advise(start, piece.min(range.end - start), libc::MADV_DONTDUMP);
            }
            advise(range.start, range.len(), libc::MADV_DONTNEED);
        }
    }
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

fn answer(post: &Post) -> io::Result<()> {
    let mut buffer = vec![0; wire::PACKET];
    let mut spawner = Spawner::new(&post.scratch);
    let mut capture = Capture::new();
    let mut grants = Grants::new(post)?;
    wire::send(post.key, post.socket, &Reply::Ready(post.features), &[])?;
    loop {
        // Other requests concern a run that has ended in the meantime.
        let (Request::Start(start), streams) = wire::receive(post.key, post.socket, &mut buffer)?
        else {
            continue;
        };
        let ruleset = grants.ruleset(post, &start)?;
        let (run, left_files) =
            watch::run(post, &start, streams, ruleset, &mut spawner, &mut capture)?;
        let (stdout, spill) = capture.take_stdout()?;
        let attached: Vec<BorrowedFd> = spill.iter().map(AsFd::as_fd).collect();
        wire::send(
            post.key,
            post.socket,
            &Reply::Done {
                run,
                stdout,
                left_files,
            },
            &attached,
        )?;
    }
}

/// The paths that runs may use, kept open from one run to the next.
struct Grants {
    always: Vec<Grant>,
    devices: Vec<Grant>,
    requested: Vec<Grant>,
    request: Vec<u8>,
}

impl Grants {
    fn new(post: &Post) -> io::Result<Self> {
        let open = |path: &std::path::Path, rights| {
            Grant::open(&CString::new(path.as_os_str().as_bytes())?, rights)
        };
        let mut always = vec![
            open(&post.scratch, landlock::SCRATCH)?,
            Grant::open(c"/dev/null", landlock::SINK)?,
        ];
        always.extend(
            system::libraries()
                .iter()
                .filter_map(|path| open(path, landlock::READ).ok()),
        );
        let devices = [c"/dev/zero", c"/dev/random", c"/dev/urandom"];
        let devices = devices
            .iter()
            .filter_map(|path| Grant::open(path, landlock::READ).ok())
            .collect();
        Ok(Self {
            always,
            devices,
            requested: Vec::new(),
            request: Vec::new(),
        })
    }

    fn ruleset(&mut self, post: &Post, start: &Start) -> io::Result<Option<Ruleset>> {
        if post.features.landlock == 0 {
            return Ok(None);
        }
        if self.request != start.grants {
            let open = |path| {
                Grant::open(path, landlock::READ)
                    .map_err(|cause| io::Error::other(format!("{path:?}: {cause}")))
            };
            self.requested = wire::strings(start.grants)
                .map(open)
                .collect::<io::Result<_>>()?;
            self.request = start.grants.to_vec();
        }
        let ruleset = Ruleset::new(post.key, post.features.landlock)?;
        let devices = if start.compiler {
            &[][..]
        } else {
            &self.devices
        };
        self.always
            .iter()
            .chain(devices)
            .chain(&self.requested)
            .try_for_each(|grant| ruleset.add(grant))?;
        Ok(Some(ruleset))
    }
}
