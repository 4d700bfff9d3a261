//! Whether a program's next run is a fork of an interpreter that is already up, and whether such a run counts.
//!
//! A warm run counts only if it ends well and clear of its limits. Any other is made again by a fresh process,
//! and so is one whose output is rejected. Since that costs a second run, a program that has just been slow or
//! wrong starts fresh for a while.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use crate::engine::cache::CacheEntry;
use crate::sandbox::{Command, Limits, Run};
use crate::units::ByteSize;

/// For this many runs.
const PAUSE: u32 = 8;
/// A run that takes this long gains little from a warm start.
pub const SLOW: Duration = Duration::from_millis(250);

/// Shared by all runs of one program.
pub struct Warmth {
    /// The script that the interpreter starts with, in the program's place.
    script: PathBuf,
    /// The program's build, and where all builds lie.
    build: PathBuf,
    cache: PathBuf,
    /// The position of the program in its command line.
    position: usize,
    fresh_runs_left: AtomicU32,
    _entry: CacheEntry,
}

impl Warmth {
    pub const SCRIPT: &str = "warm.py";

    pub fn new(entry: CacheEntry, build: PathBuf, cache: PathBuf, position: usize) -> Self {
        Self {
            script: entry.path.join(Self::SCRIPT),
            build,
            cache,
            position,
            fresh_runs_left: AtomicU32::new(0),
            _entry: entry,
        }
    }

    /// What stands by for this command, and for the same command of any other program. A child can only lose
    /// rights, so it is granted every build and every process's folder.
    pub fn standby(&self, command: &Command, limits: &Limits) -> (Command, Limits) {
        let mut command = command.clone();
        command
            .argv
            .splice(self.position.., [self.script.clone().into()]);
        command.grants.retain(|grant| *grant != self.build);
        command.grants.extend([self.cache.clone(), "/proc".into()]);
        // Nobody can raise a child's limits above these.
        let limits = Limits {
            wall: Duration::MAX,
            output: ByteSize(1 << 60),
            ..*limits
        };
        (command, limits)
    }

    /// Whether the run that is about to begin should be warm.
    pub fn take_turn(&self) -> bool {
        self.fresh_runs_left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_err()
    }

    pub fn pause(&self) {
        self.fresh_runs_left.fetch_max(PAUSE, Relaxed);
    }

    /// For a program that has done differently in a fresh process. It would get two chances at each test.
    pub fn give_up(&self) {
        self.fresh_runs_left.store(u32::MAX, Relaxed);
    }
}

/// Whether a warm run that ended so would count.
pub fn is_clear(run: &Run, limits: &Limits, usual_exit: i32) -> bool {
    run.exit_code(limits) == Ok(usual_exit)
        && run.cpu + Duration::from_millis(10) < limits.time.mul_f64(0.8)
        && run.wall < limits.wall.mul_f64(0.8)
        && run.memory.0 + (4 << 20) < limits.memory.0 / 10 * 9
}
