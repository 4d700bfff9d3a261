//! Facts about this machine and this process.

use std::path::{Path, PathBuf};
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

/// A soft limit is any process's to raise, and programs get limits of their own.
fn raise_soft_limits() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc};
    for resource in [As, Cpu, Data, Fsize, Nofile, Nproc] {
        let maximum = getrlimit(resource).maximum;
        let current = maximum;
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

/// Undoes what a parent process may have left that would hinder the grader.
pub fn prepare_grader() {
    raise_soft_limits();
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

/// The machine's physical memory.
pub fn memory() -> ByteSize {
    static TOTAL: LazyLock<u64> = LazyLock::new(|| {
        let machine = rustix::system::sysinfo();
        machine.totalram * u64::from(machine.mem_unit)
    });
    ByteSize(*TOTAL)
}

/// The machine's memory, or what a container or a service manager leaves this process of it.
pub fn usable_memory() -> ByteSize {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/"));
    let files = Path::new(own.unwrap_or_default())
        .ancestors()
        .map(|group| group.join("memory.max"))
        .chain(["memory/memory.limit_in_bytes".into()]);
    let limit = |file: PathBuf| {
        let text = std::fs::read_to_string(Path::new("/sys/fs/cgroup").join(file)).ok()?;
        text.trim().parse().ok()
    };
    ByteSize(files.filter_map(limit).fold(memory().0, u64::min))
}

/// How many this process may use.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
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
