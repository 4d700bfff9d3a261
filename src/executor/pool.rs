//! The workers, and the rule that a run which is timed alone has the machine to itself.

use std::sync::{PoisonError, RwLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Context, Result};

pub struct Pool {
    threads: ThreadPool,
    /// Shared by all work, and held exclusively by a run that is timed alone.
    cores: RwLock<()>,
}

impl Pool {
    pub fn new(workers: usize) -> Result<Self> {
        let threads = ThreadPoolBuilder::new()
            .num_threads(workers)
            .stack_size(8 << 20)
            .build();
        Ok(Self {
            threads: threads.doing("start the workers")?,
            cores: RwLock::new(()),
        })
    }

    pub fn workers(&self) -> usize {
        self.threads.current_num_threads()
    }

    /// Calls `work` so that the parallel iterators within it use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.install(work)
    }

    /// Calls `work` once on every worker.
    pub fn on_each_worker(&self, work: impl Fn() + Sync) {
        self.threads.broadcast(|_| work());
    }

    /// Whether the machine has a core beside those of the workers.
    pub fn leaves_a_core_free(&self) -> bool {
        std::thread::available_parallelism().is_ok_and(|cores| cores.get() > self.workers())
    }

    /// Does work that could disturb a timing. It must start no job and no parallel work of its own.
    pub fn alongside<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Waits for all other work to pause, and keeps it paused.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}
