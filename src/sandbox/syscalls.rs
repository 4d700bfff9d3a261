//! Which system call belongs to which class. A call in no class fails with `ENOSYS`.
//!
//! `statx` and `faccessat2` are in none on purpose: their users fall back on the older calls, which the
//! launcher answers.

use libc::*;

#[cfg(target_arch = "x86_64")]
pub const AUDIT_ARCH: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
pub const AUDIT_ARCH: u32 = 0xc000_00b7;
#[cfg(not(all(
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!("the sandbox is written for Linux on x86-64 and little-endian AArch64");

/// Numbers that are the same on both targets but that `libc` does not name on both.
const FCHMODAT2: c_long = 452;
const MAP_SHADOW_STACK: c_long = 453;

/// Calls that both targets have, but that `libc` names only on x86-64.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};
const GETRLIMIT: c_long = if cfg!(target_arch = "x86_64") {
    97
} else {
    163
};
const SETRLIMIT: c_long = if cfg!(target_arch = "x86_64") {
    160
} else {
    164
};

/// Joins the calls of both targets with those that only x86-64 has.
macro_rules! calls {
    ($($common:ident)* $(; $($legacy:ident)*)?) => {
        &[$($common,)* $($(#[cfg(target_arch = "x86_64")] $legacy,)*)?]
    };
}

/// Calls that touch only the program itself, or files as Landlock permits.
pub const ALLOWED: &[c_long] = calls![
    SYS_read SYS_write SYS_readv SYS_writev SYS_pread64 SYS_pwrite64 SYS_preadv SYS_pwritev SYS_preadv2
    SYS_pwritev2 SYS_lseek SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_fstat
    SYS_statfs SYS_fstatfs SYS_getdents64 SYS_getcwd SYS_chdir
    SYS_fchdir SYS_ftruncate SYS_fsync SYS_fdatasync SYS_flock SYS_pipe2 SYS_renameat2 SYS_shutdown
    SYS_symlinkat SYS_brk SYS_munmap SYS_mremap SYS_mprotect SYS_madvise SYS_msync SYS_mincore SYS_membarrier
    SYS_mlock SYS_munlock SYS_get_mempolicy MAP_SHADOW_STACK SYS_rt_sigprocmask
    SYS_rt_sigreturn SYS_rt_sigpending SYS_rt_sigsuspend SYS_rt_sigtimedwait SYS_sigaltstack SYS_signalfd4
    SYS_restart_syscall SYS_futex SYS_set_robust_list SYS_set_tid_address SYS_rseq SYS_sched_yield
    SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_sched_get_priority_max
    SYS_sched_get_priority_min SYS_getcpu SYS_getpriority SYS_nanosleep SYS_clock_nanosleep SYS_clock_gettime
    SYS_clock_getres SYS_gettimeofday SYS_times SYS_getitimer SYS_setitimer SYS_timer_settime
    SYS_timer_gettime SYS_timer_getoverrun SYS_timer_delete SYS_timerfd_create SYS_timerfd_settime
    SYS_timerfd_gettime SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait
    SYS_epoll_pwait2 SYS_eventfd2 SYS_getpid SYS_gettid SYS_getppid SYS_getpgid SYS_getsid SYS_getuid
    SYS_geteuid SYS_getgid SYS_getegid SYS_getresuid SYS_getresgid SYS_getgroups SYS_setresuid SYS_setresgid
    SYS_capget SYS_getrusage SYS_uname SYS_sysinfo SYS_getrandom SYS_execve SYS_wait4 SYS_waitid SYS_exit
    SYS_exit_group SYS_recvfrom SYS_getsockname SYS_getpeername SYS_getsockopt SYS_fadvise64
    SYS_sendfile RENAMEAT GETRLIMIT;
    SYS_getdents SYS_dup2 SYS_poll SYS_select SYS_epoll_create
    SYS_epoll_wait SYS_eventfd SYS_pause SYS_alarm SYS_time SYS_arch_prctl SYS_getpgrp
    SYS_pipe SYS_rmdir SYS_rename SYS_symlink
];

/// Calls that reach past the program in ways that Landlock leaves open, at least in some version.
pub const FORBIDDEN: &[c_long] = calls![
    SYS_truncate SYS_fchown SYS_fchownat SYS_utimensat SYS_setxattr SYS_lsetxattr SYS_fsetxattr
    SYS_removexattr SYS_lremovexattr SYS_fremovexattr SYS_mknodat SYS_ptrace SYS_process_vm_readv
    SYS_process_vm_writev SYS_setpriority SYS_sched_setscheduler SYS_sched_setparam SYS_setsid SYS_setpgid
    SYS_unshare SYS_setns SYS_connect SYS_bind SYS_listen SYS_sendmsg;
    SYS_chown SYS_lchown SYS_utime SYS_utimes SYS_futimesat SYS_mknod
];

/// Calls that the launcher decides one at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SupervisedCall {
    Clone,
    #[cfg_attr(
        target_arch = "aarch64",
        expect(dead_code, reason = "only `clone` starts a process there")
    )]
    Fork,
    /// The first argument is the process that is signalled, and the one at this index is the signal.
    Signal(usize),
    /// The first argument is the process that is changed.
    Target,
    /// The argument at this index is the resource whose limit is set; before it may stand a process.
    Limit(u32),
    /// The kernel is to send a signal later.
    Timer,
    /// The call tells of a file. The argument at this index is its path; before it may stand a folder.
    Lookup(Question, u32),
    #[cfg_attr(
        target_arch = "aarch64",
        expect(dead_code, reason = "only `openat` makes a file there")
    )]
    Create,
    Socket,
    SocketPair,
    /// The program sets what a signal does.
    Handler,
    /// The call may write a file, or concern `/dev/shm` or `/tmp`.
    Named(NamedCall),
    Map,
    /// The call would make memory that no resident set shows.
    Segment,
    /// The argument at this index is the path, if the call has one, and the mode follows it.
    Chmod(Option<usize>),
    /// The argument at this index is the mode.
    MakeFolder(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Stat,
    LinkStat,
    Access,
    ReadLink,
    /// An `open` with `O_PATH`, which Landlock lets pass and `fstat` would then tell of.
    Handle,
}

/// A call on paths, with the indices of those among its arguments. Flags follow the path of `Open`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NamedCall {
    Open(u32),
    Link(u32, u32),
    Unlink(u32),
}

pub const SUPERVISED: &[(SupervisedCall, &[c_long])] = &[
    (
        SupervisedCall::Named(NamedCall::Open(1)),
        calls![SYS_openat],
    ),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::Named(NamedCall::Open(0)), calls![SYS_open]),
    (SupervisedCall::Map, calls![SYS_mmap]),
    (SupervisedCall::Clone, calls![SYS_clone]),
    (
        SupervisedCall::Lookup(Question::Stat, 1),
        calls![SYS_newfstatat],
    ),
    (
        SupervisedCall::Lookup(Question::Access, 1),
        calls![SYS_faccessat],
    ),
    (
        SupervisedCall::Lookup(Question::ReadLink, 1),
        calls![SYS_readlinkat],
    ),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::Lookup(Question::Stat, 0), calls![SYS_stat]),
    #[cfg(target_arch = "x86_64")]
    (
        SupervisedCall::Lookup(Question::LinkStat, 0),
        calls![SYS_lstat],
    ),
    #[cfg(target_arch = "x86_64")]
    (
        SupervisedCall::Lookup(Question::Access, 0),
        calls![SYS_access],
    ),
    #[cfg(target_arch = "x86_64")]
    (
        SupervisedCall::Lookup(Question::ReadLink, 0),
        calls![SYS_readlink],
    ),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::Create, calls![SYS_creat]),
    (SupervisedCall::Limit(1), calls![SYS_prlimit64]),
    (SupervisedCall::Limit(0), calls![SETRLIMIT]),
    (
        SupervisedCall::Signal(1),
        calls![SYS_kill SYS_tkill SYS_rt_sigqueueinfo],
    ),
    (
        SupervisedCall::Signal(2),
        calls![SYS_tgkill SYS_rt_tgsigqueueinfo],
    ),
    (SupervisedCall::Timer, calls![SYS_timer_create]),
    (SupervisedCall::Target, calls![SYS_sched_setaffinity]),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::Fork, calls![SYS_fork SYS_vfork]),
    (SupervisedCall::Socket, calls![SYS_socket]),
    (SupervisedCall::SocketPair, calls![SYS_socketpair]),
    (SupervisedCall::Handler, calls![SYS_rt_sigaction]),
    (
        SupervisedCall::Named(NamedCall::Link(1, 3)),
        calls![SYS_linkat],
    ),
    (
        SupervisedCall::Named(NamedCall::Unlink(1)),
        calls![SYS_unlinkat],
    ),
    #[cfg(target_arch = "x86_64")]
    (
        SupervisedCall::Named(NamedCall::Link(0, 1)),
        calls![SYS_link],
    ),
    #[cfg(target_arch = "x86_64")]
    (
        SupervisedCall::Named(NamedCall::Unlink(0)),
        calls![SYS_unlink],
    ),
    (
        SupervisedCall::Segment,
        calls![SYS_memfd_create SYS_shmget SYS_msgget SYS_semget SYS_mq_open],
    ),
    (SupervisedCall::Chmod(None), calls![SYS_fchmod]),
    (
        SupervisedCall::Chmod(Some(1)),
        calls![SYS_fchmodat FCHMODAT2],
    ),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::Chmod(Some(0)), calls![SYS_chmod]),
    (SupervisedCall::MakeFolder(2), calls![SYS_mkdirat]),
    #[cfg(target_arch = "x86_64")]
    (SupervisedCall::MakeFolder(1), calls![SYS_mkdir]),
];

pub fn classify(number: c_long) -> Option<SupervisedCall> {
    SUPERVISED
        .iter()
        .find(|(_, numbers)| numbers.contains(&number))
        .map(|(call, _)| *call)
}
