//! What this machine lets a compiler or a runtime have.

use rustix::process::{Resource, getrlimit};

use crate::sandbox::Limits;
use crate::units::ByteSize;

/// What compilers, linkers and their runtimes print when they are denied a resource, in lower case.
const STARVED: &[&str] = &[
    "limit exceeded",
    "file too large",
    "too many open files",
    "out of memory",
    "outofmemory",
    "memory exhausted",
    "cannot allocate",
    "memory allocation",
    "insufficient memory",
    "could not reserve",
    "failed to map",
    "bad_alloc",
    "resource temporarily unavailable",
    "no space left",
    "quota exceeded",
    "input/output error",
    "internal compiler error",
    "signal",
];

pub fn sounds_starved(message: &str) -> bool {
    let message = message.to_lowercase();
    // Compilers quote the source after a bar, and its words say nothing about the machine.
    let mut lines = message.lines().filter(|line| !line.contains(" | "));
    lines.any(|line| STARVED.iter().any(|sign| line.contains(sign)))
}

/// The limits that hideseek itself was started under and that leave a compiler less than `wanted`.
pub fn low_limits(wanted: &Limits) -> Vec<String> {
    // The sandbox raises these to their hard limits, and leaves the rest as they are.
    let hard = |resource| getrlimit(resource).maximum;
    let soft = |resource| getrlimit(resource).current;
    let limits = [
        (
            "file size (ulimit -f)",
            hard(Resource::Fsize),
            wanted.output.0,
        ),
        (
            "CPU time (ulimit -t)",
            hard(Resource::Cpu),
            wanted.time.as_secs(),
        ),
        ("open files (ulimit -n)", hard(Resource::Nofile), 1024),
        ("stack (ulimit -s)", hard(Resource::Stack), 8 << 20),
        ("processes (ulimit -u)", soft(Resource::Nproc), 1024),
        // Runtimes reserve far more than they use, so no finite limit on these is safe.
        ("address space (ulimit -v)", soft(Resource::As), u64::MAX),
        ("data (ulimit -d)", soft(Resource::Data), u64::MAX),
    ];
    let low = |(name, limit, needed): (&str, Option<u64>, u64)| {
        limit
            .filter(|&limit| limit < needed)
            .map(|limit| format!("{name} to {limit}"))
    };
    limits.into_iter().filter_map(low).collect()
}

pub fn memory() -> ByteSize {
    let system = rustix::system::sysinfo();
    ByteSize(system.totalram * u64::from(system.mem_unit))
}
