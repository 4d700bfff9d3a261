//! All that can change an outcome and is no part of a job.

use std::fs;
use std::path::Path;

use crate::error::Result;
use crate::hash::{Hash, Hasher};
use crate::sandbox::{self, Sandbox};

/// The hash of this machine, this hideseek, its sandbox and the limits that it was started under.
pub fn of_machine(sandbox: &Sandbox) -> Result<Hash> {
    let mut hasher = Hasher::default();
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    hasher
        .add(rustix::system::uname().nodename().to_bytes())
        .add(fs::read("/etc/machine-id").unwrap_or_default())
        .add(
            processors
                .lines()
                .find(|line| line.starts_with("model name"))
                .unwrap_or_default(),
        )
        .add(sandbox::kernel())
        .add_stamp(&sandbox.binary)
        // It is written anew whenever a system library is installed or upgraded.
        .add_stamp(Path::new("/etc/ld.so.cache"))
        .add(format!(
            "{:?} {:?} {:?}",
            sandbox.isolation()?,
            sandbox.features()?,
            sandbox::ceilings()
        ));
    Ok(hasher.finish())
}
