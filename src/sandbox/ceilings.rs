//! The limits that hideseek itself was started under, and which no program can be given more than.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};

/// Each is the hard limit, or `u64::MAX`. The soft ones are raised to these at the start.
#[derive(Debug)]
pub struct Ceilings {
    pub file_size: u64,
    pub cpu_seconds: u64,
    pub open_files: u64,
    pub processes: u64,
    pub stack: u64,
    pub address_space: u64,
    pub data: u64,
}

pub fn ceilings() -> &'static Ceilings {
    static CEILINGS: LazyLock<Ceilings> = LazyLock::new(|| {
        let hard = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
        Ceilings {
            file_size: hard(Resource::Fsize),
            cpu_seconds: hard(Resource::Cpu),
            open_files: hard(Resource::Nofile),
            processes: hard(Resource::Nproc),
            stack: hard(Resource::Stack),
            address_space: hard(Resource::As),
            data: hard(Resource::Data),
        }
    });
    &CEILINGS
}
