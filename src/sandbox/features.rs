//! The isolation that the user asks for, and what the kernel offers of it.

use serde::{Deserialize, Serialize};

/// How much isolation the user asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Refuse to run without full isolation
    Strict,
    /// Use all that the kernel offers, and warn about what is missing
    Auto,
    /// Keep only the time, memory and output limits
    Off,
}

/// How much isolation the runs got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Off,
    Partial,
    Full,
}

/// How system calls are filtered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seccomp {
    /// Each launcher installs one filter, and decides the supervised calls itself.
    Listener,
    /// No listener can be had, so each run installs a filter that decides alone.
    PerRun,
    Missing,
}

/// What a launcher found that it can use.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Features {
    /// The Landlock ABI version, or 0.
    pub landlock: u32,
    pub seccomp: Seccomp,
    /// The launcher may trace its programs. Otherwise a signal can fail a supervised call with `EINTR`.
    pub can_trace: bool,
    /// The launcher answers `stat` and its kin, for which it needs a listener and its programs' memory.
    pub hides_files: bool,
    /// Addresses are the same in every run.
    pub fixes_addresses: bool,
}

impl Features {
    /// Each missing feature, with what it costs and the cure.
    pub fn faults(self) -> Vec<&'static str> {
        let landlock = "Landlock is not available, so programs can read and write your files; use Linux 5.13 \
                        or later with `landlock` in its `lsm=` list, and a container profile that allows it";
        let seccomp = "seccomp filters are not available, so programs can use the network and start \
                       processes; use a kernel with CONFIG_SECCOMP_FILTER";
        let sizes = "the sandbox cannot supervise `stat`, so programs can learn the sizes of your files; \
                     run outside any supervisor that holds a seccomp listener, with `kernel.yama.ptrace_scope` \
                     at 0 or 1 and a container profile that allows `process_vm_readv`";
        let is_confined = self.landlock > 0 && self.seccomp != Seccomp::Missing;
        let faults = [
            (is_confined && !self.hides_files, sizes),
            (self.landlock == 0, landlock),
            (self.seccomp == Seccomp::Missing, seccomp),
        ];
        faults
            .into_iter()
            .filter_map(|(missing, fault)| missing.then_some(fault))
            .collect()
    }
}
