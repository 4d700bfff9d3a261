//! A folder to work in, and timing in turns.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
            .env("HIDESEEK_CACHE", self.path("cache"))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        command
    }

    pub fn hideseek(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_hideseek"), arguments)
    }

    /// Builds a static C program.
    pub fn program(&self, name: &str, source: &str) {
        self.write(&format!("{name}.c"), source);
        succeed(&mut self.command("gcc", &format!("-O2 -static -o {name} {name}.c")));
    }
}

pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// Calls `work` while this thread, and all that it starts, is held to the first `count` of its cores.
pub fn on_cores<T>(count: usize, work: impl FnOnce() -> T) -> T {
    let all = sched_getaffinity(None).unwrap();
    let mut chosen = CpuSet::new();
    let cores = (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core));
    cores.take(count).for_each(|core| chosen.set(core));
    sched_setaffinity(None, &chosen).unwrap();
    let result = work();
    sched_setaffinity(None, &all).unwrap();
    result
}

pub fn on_path(name: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(name).is_file())
}

pub type Work<'a> = &'a mut dyn FnMut();

/// The median seconds of each piece of work, over rounds in which they take turns.
pub fn in_turns<const N: usize>(rounds: usize, mut work: [Work; N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (times, work) in times.iter_mut().zip(&mut work) {
            let started = Instant::now();
            work();
            times.push(started.elapsed());
        }
    }
    times.map(|mut times: Vec<Duration>| {
        times.sort();
        times[rounds / 2].as_secs_f64()
    })
}

/// The command's own peak memory in MB, without its children's, as last seen before it ended.
pub fn peak_memory(command: &mut Command) -> f64 {
    let mut child = command.spawn().unwrap();
    let (mut peak, started) = (0.0, Instant::now());
    while child.try_wait().unwrap().is_none() {
        peak = peak_of(child.id()).unwrap_or(peak);
        // A long command need not be watched so closely, which would take a core from it.
        std::thread::sleep((started.elapsed() / 500).max(Duration::from_micros(200)));
    }
    peak
}

/// A line of a process's status, in MB.
fn status(process: u32, key: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

pub fn peak_of(process: u32) -> Option<f64> {
    status(process, "VmHWM:")
}

/// A process's resident memory and descriptors, and the entries in its temporary folder.
pub fn held(process: u32, temporary: &Path) -> String {
    let count = |folder: &Path| folder.read_dir().unwrap().count();
    format!(
        "{:.1} MB, {} descriptors, {} temporary files",
        status(process, "VmRSS:").unwrap(),
        count(Path::new(&format!("/proc/{process}/fd"))),
        count(temporary)
    )
}

pub fn row(work: &str, target: &str, measured: &str) {
    println!("| {work} | {target} | {measured} |");
}
