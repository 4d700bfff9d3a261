//! Turns a new process into a launcher: small, unprivileged and filtered.

use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::PathBuf;

use rustix::process::{DumpableBehavior, Resource, Rlimit};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::features::{Features, Seccomp};
use super::key::{FilterKey, checked};
use super::listener::Listener;
use super::parent::Parent;
use super::scratch::Scratch;
use super::state::LauncherState;
use super::wire::ABI_CAP;
use super::{bpf, filter, footprint, landlock, lookup, system, tracer};

pub fn set_up(
    socket: BorrowedFd<'static>,
    confined: bool,
    scratch: PathBuf,
) -> io::Result<LauncherState> {
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    std::env::set_current_dir(&scratch)?;
    close_inherited()?;
    let children = reset_signals()?;
    forbid_core_dumps();
    // If the machine does run short of memory, the kernel should take a program first.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let scratch = Scratch::open(scratch)?;
    let key = FilterKey::random()?;
    // Work that is needed only once comes before `release_unused_pages`, so no program is charged for it.
    system::libraries();
    let code = filter::with_listener(key);
    let (mut landlock, mut can_trace, mut can_read) = (0, false, false);
    if confined {
        drop_privileges()?;
        (can_trace, can_read) = tracer::permissions();
        landlock = landlock_version();
    }
    let (parent, (fixes_addresses, (seccomp, listener))) = Parent::start(key, move || {
        let fixes_addresses = fix_addresses();
        match confined {
            true => (fixes_addresses, install_filter(&code)),
            false => (fixes_addresses, (Seccomp::Missing, None)),
        }
    })?;
    let features = Features {
        landlock,
        seccomp,
        can_trace,
        hides_files: landlock > 0 && listener.is_some() && can_read && lookup::is_available(),
        fixes_addresses,
    };
    footprint::release_unused_pages();
    if confined {
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    }
    Ok(LauncherState {
        parent,
        key,
        features,
        socket,
        listener: listener.map(Listener::new),
        children,
        scratch,
    })
}

fn drop_privileges() -> io::Result<()> {
    // With no new privileges, `exec` does not give root its capabilities back. But unless root has given up
    // that claim, the kernel takes each `exec` for a privileged one, and randomises its addresses.
    let _ = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    let sets = CapabilitySets {
        effective: none,
        permitted: none,
        inheritable: none,
    };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

fn landlock_version() -> u32 {
    let cap = std::env::var(ABI_CAP).ok().and_then(|cap| cap.parse().ok());
    landlock::version().min(cap.unwrap_or(u32::MAX).max(1))
}

/// Turns address randomisation off for this thread's children, so that a program which reads what it never
/// wrote does the same each time. Containers commonly forbid it.
fn fix_addresses() -> bool {
    // SAFETY: the call takes only a number.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) != -1 }
}

fn install_filter(code: &[libc::sock_filter]) -> (Seccomp, Option<OwnedFd>) {
    match listen(code) {
        Some(listener) => (Seccomp::Listener, Some(listener)),
        None if filter::install(&bpf::allow(), 0).is_ok() => (Seccomp::PerRun, None),
        None => (Seccomp::Missing, None),
    }
}

/// Installs the filter and returns the descriptor on which its notifications arrive.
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
            let _ = FilterKey::NONE.call(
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

/// Turns core dumps off. A dump that is piped to a handler ignores a limit of 0, but a limit of 1 stops it.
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
