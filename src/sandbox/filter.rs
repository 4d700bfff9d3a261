//! The seccomp filter: what a program may ask of the kernel.

use std::io;

use libc::{c_long, sock_filter};
use rustix::process::Resource;

use super::bpf::{self, Code, NUMBER, allow, fail, high, if_among, if_any_bit, if_masked, low};
use super::key::{FilterKey, KEY_ARGUMENT, checked};
use super::syscalls::{ALLOWED, AUDIT_ARCH, FORBIDDEN, NamedCall, SUPERVISED, SupervisedCall};

const NAMESPACES: i32 = libc::CLONE_NEWNS
    | libc::CLONE_NEWCGROUP
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET;

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: u32 = 0xf;

const PR_GET_AUXV: i32 = 0x4155_5856;

/// Stands for the program's process id in a per-run filter, until that is known.
const OWN_PID: u32 = 0x7ead_beef;

/// The launcher's filter, which asks it about supervised calls.
pub fn with_listener(key: FilterKey) -> Code {
    build(Some(key), |_| bpf::finish(libc::SECCOMP_RET_USER_NOTIF))
}

/// A filter for one run, which has nobody to ask. Complete it with [`set_own_pid`].
pub fn for_one_run(may_fork: bool, compiler: bool) -> Code {
    let permit = |permitted: bool| {
        if permitted {
            allow()
        } else {
            fail(libc::EPERM)
        }
    };
    // Death by SIGSYS is the only way left to tell the user what was refused.
    let fork = || {
        if may_fork {
            allow()
        } else {
            bpf::finish(libc::SECCOMP_RET_KILL_PROCESS)
        }
    };
    build(None, |call| match call {
        SupervisedCall::Clone => if_any_bit(low(0), libc::CLONE_THREAD as u32, allow(), fork()),
        SupervisedCall::Fork => fork(),
        SupervisedCall::Target | SupervisedCall::Signal(_) | SupervisedCall::Limit(1) => {
            if_among(low(0), &[0, OWN_PID], allow(), permit(false))
        }
        SupervisedCall::Handler
        | SupervisedCall::Named(_)
        | SupervisedCall::Limit(_)
        | SupervisedCall::Timer
        | SupervisedCall::Lookup(..)
        | SupervisedCall::Create => allow(),
        SupervisedCall::Chmod(_) if compiler => fail(0),
        SupervisedCall::SocketPair | SupervisedCall::Map | SupervisedCall::MakeFolder(_) => {
            permit(compiler)
        }
        SupervisedCall::Socket | SupervisedCall::Segment | SupervisedCall::Chmod(_) => {
            permit(false)
        }
    })
}

pub fn set_own_pid(code: &mut [sock_filter], pid: u32) {
    code.iter_mut()
        .filter(|instruction| instruction.k == OWN_PID)
        .for_each(|instruction| instruction.k = pid);
}

/// Installs the filter on this thread and returns what `seccomp` does. It does not allocate.
pub fn install(code: &[sock_filter], flags: libc::c_ulong) -> io::Result<usize> {
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    // Without this flag, kernels before 5.16 slow a filtered program down with speculation barriers.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads `program` and `code`, which outlive the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &raw const program,
        )
    })
}

fn build(key: Option<FilterKey>, decide: impl Fn(SupervisedCall) -> Code) -> Code {
    let mut rules: Vec<(&[c_long], Code)> = SUPERVISED
        .iter()
        .map(|&(class, calls)| (calls, narrow(class, decide(class))))
        .collect();
    rules.extend(by_argument());
    rules.push((FORBIDDEN, fail(libc::EPERM)));

    // x32 calls have a high bit set, so they match no rule. `clone3`, whose flags a filter cannot read,
    // gets `ENOSYS` too, and libc falls back on `clone`.
    let mut code = fail(libc::ENOSYS);
    for (calls, rule) in rules.into_iter().rev() {
        code = if_among(NUMBER, &numbers(calls), rule, code);
    }
    if let Some(key) = key {
        code = bpf::allow_if_equal(KEY_ARGUMENT, key.0, code);
    }
    // These come before any look at the arguments, so that the kernel can cache the answer.
    code = if_among(NUMBER, &numbers(ALLOWED), allow(), code);
    bpf::require(bpf::ARCHITECTURE, AUDIT_ARCH, fail(libc::ENOSYS), code)
}

fn numbers(calls: &[c_long]) -> Vec<u32> {
    calls.iter().map(|&call| call as u32).collect()
}

/// Settles the plain cases of a supervised call, and leaves the rest to `decide`.
fn narrow(call: SupervisedCall, decide: Code) -> Code {
    match call {
        SupervisedCall::Clone => if_any_bit(low(0), NAMESPACES as u32, fail(libc::EPERM), decide),
        // 0 is the caller.
        SupervisedCall::Target => if_among(low(0), &[0], allow(), decide),
        // Of its own limits, only that on CPU time ends in a signal.
        SupervisedCall::Limit(resource) => {
            let own = if_among(
                low(resource),
                &[Resource::Cpu as u32],
                decide.clone(),
                allow(),
            );
            match resource {
                0 => own,
                _ => if_among(low(0), &[0], own, decide),
            }
        }
        // libc tries a non-blocking Unix socket whenever it looks a user up, which is not worth a report.
        SupervisedCall::Socket => {
            let local = if_any_bit(
                low(1),
                libc::SOCK_NONBLOCK as u32,
                fail(libc::EACCES),
                decide.clone(),
            );
            if_among(low(0), &[libc::AF_UNIX as u32], local, decide)
        }
        SupervisedCall::Map => {
            let writable = if_any_bit(low(2), libc::PROT_WRITE as u32, decide.clone(), allow());
            let shared = if_any_bit(low(3), libc::MAP_ANONYMOUS as u32, decide, writable);
            if_any_bit(low(3), libc::MAP_SHARED as u32, shared, allow())
        }
        // A connected pair reaches nothing but itself, since `connect` and `sendmsg` are refused.
        SupervisedCall::SocketPair => {
            let connected = [libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
            let local = if_masked(low(1), SOCKET_TYPE, &connected, allow(), decide.clone());
            if_among(low(0), &[libc::AF_UNIX as u32], local, decide)
        }
        // A query changes nothing, and faults, which every Rust program handles, interrupt no call.
        SupervisedCall::Handler => {
            let query = if_among(high(1), &[0], allow(), decide.clone());
            let change = if_among(low(1), &[0], query, decide);
            if_among(
                low(0),
                &[libc::SIGSEGV as u32, libc::SIGBUS as u32],
                allow(),
                change,
            )
        }
        SupervisedCall::Named(NamedCall::Open(path)) => open(path + 1, decide),
        SupervisedCall::Named(NamedCall::Unlink(1)) => {
            if_among(low(2), &[0], by_path(1, decide), allow())
        }
        SupervisedCall::Named(NamedCall::Link(path, _) | NamedCall::Unlink(path)) => {
            by_path(path, decide)
        }
        _ => decide,
    }
}

/// Allows a call that names its folder by a descriptor, as libc never does for `/dev/shm` or `/tmp`.
fn by_path(path: u32, decide: Code) -> Code {
    if path == 0 {
        decide
    } else {
        if_among(low(0), &[libc::AT_FDCWD as u32], decide, allow())
    }
}

/// Before its third version Landlock lets `O_TRUNC` empty a file that is opened only for reading, and no
/// version checks access mode 3, which neither reads nor writes.
fn open(flags: u32, decide: Code) -> Code {
    let watched = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_PATH;
    let permitted = if_any_bit(low(flags), watched as u32, decide, allow());
    let refused = [libc::O_TRUNC, libc::O_TRUNC | 3, 3].map(|flags| flags as u32);
    if_masked(
        low(flags),
        (libc::O_TRUNC | 3) as u32,
        &refused,
        fail(libc::EACCES),
        permitted,
    )
}

fn by_argument() -> [(&'static [c_long], Code); 6] {
    use libc::*;
    let only =
        |argument, values: &[u32], errno| if_among(low(argument), values, allow(), fail(errno));
    // The commands that signal a chosen process, lease files or enlarge a pipe are left out.
    let fcntls = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_SETLK,
        F_SETLKW,
        F_OFD_GETLK,
        F_OFD_SETLK,
        F_OFD_SETLKW,
        F_GETPIPE_SZ,
        F_GET_SEALS,
    ];
    let ioctls = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    // `PR_SET_PDEATHSIG` and `PR_SET_DUMPABLE` must stay out, because the launcher relies on them.
    let prctls = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_GET_DUMPABLE,
        PR_GET_PDEATHSIG,
        PR_GET_SECCOMP,
        PR_GET_NO_NEW_PRIVS,
        PR_CAPBSET_READ,
        PR_SET_VMA,
        PR_GET_AUXV,
    ];
    [
        (
            &[SYS_fcntl],
            only(1, &fcntls.map(|command| command as u32), EPERM),
        ),
        (
            &[SYS_ioctl],
            only(1, &ioctls.map(|request| request as u32), ENOTTY),
        ),
        (
            &[SYS_prctl],
            only(0, &prctls.map(|option| option as u32), EINVAL),
        ),
        // It can take disk space past the file size limit. Linkers expect this error and do without.
        (&[SYS_fallocate], fail(EOPNOTSUPP)),
        // Without an address, it can only reach the other end of a socket pair.
        (&[SYS_sendto], only(5, &[0], EPERM)),
        // The launcher must be able to look into every scratch folder.
        (
            &[SYS_umask],
            if_any_bit(low(0), 0o700, fail(EPERM), allow()),
        ),
    ]
}
