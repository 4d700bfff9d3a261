//! Facts about this machine and this process.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::units::ByteSize;

/// What every program may read: shared libraries, locale data and the size of the machine.
pub fn libraries() -> &'static [PathBuf] {
    static PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let multiarch = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
        let musl = format!("/lib/ld-musl-{}.so.1", std::env::consts::ARCH);
        let usual = [
            &format!("/{multiarch}"),
            &format!("/usr/{multiarch}"),
            &musl,
            "/lib64",
            "/usr/lib64",
            "/etc/ld.so.cache",
            "/usr/lib/locale",
            "/sys/devices/system/cpu/online",
            "/proc/meminfo",
            "/proc/cpuinfo",
        ];
        let mut paths: Vec<PathBuf> = usual
            .iter()
            .filter_map(|path| std::fs::canonicalize(path).ok())
            .collect();
        paths.sort();
        paths.dedup();
        paths
    });
    &PATHS
}

/// Undoes what a parent process may have left that would hinder the grader.
pub fn prepare_grader() {
    // Each build in use and each large test holds a descriptor.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit {
            current: files.maximum,
            ..files
        },
    );
    // SAFETY: no handler is installed. With SIGCHLD ignored no child could be waited for, and a file
    // size limit should be a write error and not a sudden death.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Whether this process was started with the signal ignored.
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all-zero is a valid `sigaction`, and without a new action the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The hard limit on the stack, which no program can be given more than.
pub fn stack_ceiling() -> Option<ByteSize> {
    static CEILING: LazyLock<Option<u64>> = LazyLock::new(|| getrlimit(Resource::Stack).maximum);
    CEILING.map(ByteSize)
}

/// The machine's physical memory.
pub fn memory() -> ByteSize {
    static TOTAL: LazyLock<u64> = LazyLock::new(|| {
        let machine = rustix::system::sysinfo();
        machine.totalram * u64::from(machine.mem_unit)
    });
    ByteSize(*TOTAL)
}

/// The kernel's release and architecture.
pub fn kernel() -> String {
    let name = rustix::system::uname();
    format!(
        "Linux {} on {}",
        name.release().to_string_lossy(),
        name.machine().to_string_lossy()
    )
}

pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn thread_cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}
