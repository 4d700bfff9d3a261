//! Looks at a live run through `/proc`. Any process may vanish meanwhile, and then counts as nothing.

use std::collections::BTreeMap;
use std::fs;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Reads a file lossily, because a process can give itself a name that is not UTF-8.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

pub fn children(pid: i32) -> Vec<i32> {
    let lists: Vec<String> = threads(pid)
        .map(|thread| read(thread.join("children")))
        .collect();
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

pub fn has_thread(pid: i32, thread: i32) -> bool {
    Path::new(&format!("/proc/{pid}/task/{thread}")).exists()
}

fn field(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// The fields of a `stat` file that follow the process's name, the first being its state.
fn stat_fields(stat: &str) -> std::str::SplitWhitespace<'_> {
    stat.rsplit_once(')')
        .map_or("", |(_, fields)| fields)
        .split_whitespace()
}

/// The bytes of files, such as its program, that a process has mapped and touched.
pub fn resident_file_bytes(pid: i32) -> u64 {
    field(&read(format!("/proc/{pid}/status")), "RssFile:").unwrap_or(0) << 10
}

pub fn descriptors(pid: i32) -> usize {
    fs::read_dir(format!("/proc/{pid}/fd")).map_or(0, Iterator::count)
}

#[derive(Default)]
pub struct MemoryUse {
    /// Bytes that are resident or swapped out, page tables included.
    pub memory: u64,
    /// The part of `memory` that is shared memory.
    pub shared: u64,
    pub threads: u64,
}

/// With `proportional`, pages that a fork shares are split between their users. That is slower to read.
pub fn memory_use(pid: i32, proportional: bool) -> MemoryUse {
    let mut folder = PathBuf::from(format!("/proc/{pid}"));
    let mut status = read(folder.join("status"));
    // Once the main thread has exited, only the other threads show the memory.
    if field(&status, "VmRSS:").is_none() {
        let others = threads(pid).map(|thread| (read(thread.join("status")), thread));
        if let Some(alive) = others
            .into_iter()
            .find(|(status, _)| field(status, "VmRSS:").is_some())
        {
            (status, folder) = alive;
        }
    }
    let rollup = if proportional {
        read(folder.join("smaps_rollup"))
    } else {
        String::new()
    };
    let bytes = |name| field(&status, name).unwrap_or(0) << 10;
    let share = |name, whole| field(&rollup, name).map_or_else(|| bytes(whole), |kib| kib << 10);
    MemoryUse {
        memory: share("Pss:", "VmRSS:") + bytes("VmSwap:") + bytes("VmPTE:"),
        shared: share("Pss_Shmem:", "RssShmem:"),
        threads: field(&status, "Threads:").unwrap_or(0),
    }
}

/// CPU time of all the threads of a process, living or dead.
pub fn cpu_time(pid: i32) -> Duration {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: both calls only write to the variables given.
    unsafe {
        if libc::clock_getcpuclockid(pid, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// CPU time of the children that a process has waited for.
pub fn reaped_cpu_time(pid: i32) -> Duration {
    let stat = read(format!("/proc/{pid}/stat"));
    let ticks: u64 = stat_fields(&stat)
        .skip(13)
        .take(2)
        .filter_map(|ticks| ticks.parse::<u64>().ok())
        .sum();
    // Both targets show 100 ticks a second here, whatever the kernel's own rate.
    Duration::from_millis(ticks * 10)
}

/// How long the threads have been ready to run without a core, added up.
pub fn time_without_core(processes: &[i32]) -> Duration {
    let waited = |thread: PathBuf| {
        read(thread.join("schedstat"))
            .split(' ')
            .nth(1)?
            .parse::<u64>()
            .ok()
    };
    Duration::from_nanos(
        processes
            .iter()
            .flat_map(|&pid| threads(pid))
            .filter_map(waited)
            .sum(),
    )
}

pub fn all_asleep(processes: &[i32]) -> bool {
    let busy = |thread: PathBuf| {
        matches!(
            stat_fields(&read(thread.join("stat"))).next(),
            Some("R" | "D" | "t")
        )
    };
    !processes.iter().flat_map(|&pid| threads(pid)).any(busy)
}

/// A device and an inode.
pub type FileId = (u64, u64);

/// What a run holds on to through its descriptors.
#[derive(Default)]
pub struct OpenFiles {
    /// The bytes in scratch files that are deleted but still open.
    pub deleted: u64,
    /// The most that its own pipes and socket pairs can hold.
    pub buffers: u64,
}

pub fn open_files(processes: &[i32], scratch_device: u64) -> OpenFiles {
    const PIPE_CAPACITY: u64 = 64 << 10;
    const SOCKET_CAPACITY: u64 = 512 << 10;
    let (mut deleted, mut buffers) = (BTreeMap::new(), BTreeMap::new());
    let links = processes
        .iter()
        .filter_map(|&pid| fs::read_dir(live_folder(pid).join("fd")).ok());
    for link in links.flatten().flatten() {
        let Ok(file) = fs::metadata(link.path()) else {
            continue;
        };
        let id = (file.dev(), file.ino());
        let standard = matches!(link.file_name().to_str(), Some("0" | "1" | "2"));
        if file.is_file() && file.nlink() == 0 && file.dev() == scratch_device {
            deleted.insert(id, file.len());
        } else if file.file_type().is_fifo() && !standard {
            buffers.insert(id, PIPE_CAPACITY);
        } else if file.file_type().is_socket() {
            buffers.insert(id, SOCKET_CAPACITY);
        }
    }
    OpenFiles {
        deleted: deleted.values().sum(),
        buffers: buffers.values().sum(),
    }
}

/// Finds the folder of a living thread. Once the main thread has exited, only the others show the
/// descriptors and mappings.
fn live_folder(pid: i32) -> PathBuf {
    let alive = threads(pid).find(|thread| thread.join("cwd").read_link().is_ok());
    alive.unwrap_or_else(|| format!("/proc/{pid}").into())
}

pub struct SharedMapping {
    pub file: FileId,
    pub length: u64,
    /// It is writable or anonymous, and so not just a view of some file.
    pub holds_data: bool,
}

pub fn shared_mappings(pid: i32) -> Vec<SharedMapping> {
    let parse = |line: &str| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let [range, rights, _offset, device, inode, name, ..] = fields[..] else {
            return None;
        };
        let hexadecimal = |text: &str| u64::from_str_radix(text, 16).ok();
        let (start, end) = range.split_once('-').filter(|_| rights.ends_with('s'))?;
        Some(SharedMapping {
            file: (hexadecimal(&device.replace(':', ""))?, inode.parse().ok()?),
            length: hexadecimal(end)? - hexadecimal(start)?,
            holds_data: rights.contains('w')
                || name == "/dev/zero"
                || name.starts_with("[anon_shmem:"),
        })
    };
    read(live_folder(pid).join("maps"))
        .lines()
        .filter_map(parse)
        .collect()
}

/// The threads of the process that this thread belongs to.
pub fn thread_ids(thread: i32) -> impl Iterator<Item = i32> {
    threads(thread).filter_map(|folder| folder.file_name()?.to_str()?.parse().ok())
}

/// Whether this is a whole process whose parent is the launcher.
pub fn is_own_child(pid: i32) -> bool {
    let status = read(format!("/proc/{pid}/status"));
    field(&status, "Tgid:") == Some(pid as u64)
        && field(&status, "PPid:") == Some(std::process::id().into())
}

/// The path by which the launcher reaches what it has open.
pub fn own_descriptor(fd: RawFd) -> String {
    format!("/proc/self/fd/{fd}")
}

pub fn real_path(file: BorrowedFd) -> std::io::Result<PathBuf> {
    fs::read_link(own_descriptor(file.as_raw_fd()))
}
