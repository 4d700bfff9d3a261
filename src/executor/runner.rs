//! The executor: it looks a job up, or runs it, and keeps the outcomes that its callers vouch for.

use std::io;
use std::path::Path;
use std::process::Output;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::job::{Job, Outcome, Place, Timing};
use super::pool::Pool;
use super::store::Store;
use super::{launch, machine, probe};
use crate::blob::Blob;
use crate::error::Result;
use crate::hash::{Hash, key_of};
use crate::sandbox::{Run, Sandbox};

/// What a command takes from the store.
#[derive(Debug, Clone, Copy)]
pub struct Reuse {
    /// Whether single runs are kept and looked up. Whole sets of tests always are.
    pub runs: bool,
    /// Nothing from an earlier command is used, and what this one keeps replaces it.
    pub fresh: bool,
}

pub struct Executor {
    sandbox: Arc<Sandbox>,
    pub pool: Pool,
    store: Store,
    pub reuse: Reuse,
    machine: OnceLock<Option<Hash>>,
    /// Tells what this command has kept from what earlier ones did.
    command_id: u128,
    runs_made: AtomicU64,
    runs_reused: AtomicU64,
}

#[derive(Serialize, Deserialize)]
struct Kept<T> {
    value: T,
    command_id: u128,
    /// How many runs it stands for.
    runs: u64,
}

impl Executor {
    pub fn new(sandbox: Arc<Sandbox>, workers: usize, store: Store, reuse: Reuse) -> Result<Self> {
        let now = std::time::SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default();
        Ok(Self {
            sandbox,
            pool: Pool::new(workers)?,
            store,
            reuse,
            machine: OnceLock::new(),
            command_id: now.as_nanos() << 32 | u128::from(std::process::id()),
            runs_made: AtomicU64::new(0),
            runs_reused: AtomicU64::new(0),
        })
    }

    /// The job's stored outcome, or else a new one, which is not stored until it is given to [`keep`](Self::keep).
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let key = self.job_key(job);
        if let Some(outcome) = key.and_then(|key| self.stored_outcome(key, job)) {
            return Ok(outcome);
        }
        let launch = || launch::launch(&self.sandbox, job);
        let mut outcome = match job.timing {
            Timing::Alone => self.pool.alone(launch),
            Timing::Shared | Timing::Doubled => self.pool.alongside(launch),
        }?;
        self.runs_made.fetch_add(1, Relaxed);
        let key = key.filter(|_| !job.load_may_explain(&outcome));
        outcome.place = key.map(|key| Place {
            key,
            expected_output: job.expected_output.clone(),
        });
        Ok(outcome)
    }

    /// The job's stored outcome, if there is one.
    pub fn recall(&self, job: &Job) -> Option<Outcome> {
        self.stored_outcome(self.job_key(job)?, job)
    }

    /// Stores an outcome that has turned out to be no fault of the judge's.
    pub fn keep(&self, outcome: &Outcome) {
        let Some(Place {
            key,
            expected_output,
        }) = &outcome.place
        else {
            return;
        };
        let mut outcome = outcome.clone();
        // Nothing reads what a run printed before it was stopped, and that can be a great deal.
        if outcome.run.stop.is_some() {
            outcome.run.stdout = Blob::default();
        }
        let mut blobs = Vec::new();
        let value = outcome.map_bytes(&mut |blob| {
            blobs.push(blob);
            blobs.len() - 1
        });
        let kept = Kept {
            value,
            command_id: self.command_id,
            runs: 1,
        };
        self.store
            .put(*key, &kept, &blobs, expected_output.as_ref());
    }

    /// A value that takes many runs or much work to make, with its blobs. `key` is all that it depends on.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        make: impl FnOnce() -> Result<(T, Vec<Blob>)>,
    ) -> Result<(T, Vec<Blob>)> {
        let Some(key) = self.key(key) else {
            return make();
        };
        if let Some(found) = self.stored(key, None) {
            return Ok(found);
        }
        let runs_before = self.runs().1;
        let (value, blobs) = make()?;
        let kept = Kept {
            value,
            command_id: self.command_id,
            runs: self.runs().1 - runs_before,
        };
        self.store.put(key, &kept, &blobs, None);
        Ok((kept.value, blobs))
    }

    /// Runs a compiler, whose results go to the cache of builds and not to the store. `plan` and `collect`
    /// are given the working directory, before and after the run.
    pub fn compile<T>(
        &self,
        plan: impl FnOnce(&Path) -> Result<Job>,
        collect: impl FnOnce(&Path, Run) -> Result<T>,
    ) -> Result<T> {
        self.pool.alongside(|| {
            let mut lease = self.sandbox.lease()?;
            let job = plan(lease.scratch())?;
            let run = launch::run_on(&mut lease, &job)?;
            collect(lease.scratch(), run)
        })
    }

    /// Runs one of the user's own tools outside the sandbox, for a limited time.
    pub fn probe(&self, command: &mut std::process::Command) -> Result<io::Result<Output>> {
        probe::probe(command, &self.sandbox.cancellation)
    }

    /// Calls `work` on `0..count` in parallel, until the command is cancelled. Unlike a parallel iterator
    /// it starts them in order, so that little is wasted when an early one settles the matter.
    pub fn each_in_order(&self, count: usize, work: impl Fn(usize) + Sync) {
        let next = AtomicUsize::new(0);
        self.pool.on_each_worker(|| {
            while !self.sandbox.cancellation.is_cancelled() {
                match next.fetch_add(1, Relaxed) {
                    index if index < count => work(index),
                    _ => break,
                }
            }
        });
    }

    /// Calls `work` on every worker and, if a core is free, on one more thread. No more programs run at
    /// once for that, but the next one is always prepared and waiting in the sandbox. Neighbouring runs
    /// may then swap places.
    pub fn with_next_run_waiting(&self, work: impl Fn() + Sync) {
        let has_spare = self.pool.leaves_a_core_free()
            && self
                .sandbox
                .limit_running_programs(self.pool.workers())
                .is_ok();
        std::thread::scope(|scope| {
            if has_spare {
                scope.spawn(&work);
            }
            self.pool.on_each_worker(&work);
        });
    }

    /// How many runs were taken from earlier commands, and how many were needed in all.
    pub fn runs(&self) -> (u64, u64) {
        let reused = self.runs_reused.load(Relaxed);
        (reused, reused + self.runs_made.load(Relaxed))
    }

    fn job_key(&self, job: &Job) -> Option<Hash> {
        if self.reuse.runs { self.key(job) } else { None }
    }

    /// There is none if a blob cannot be read or the sandbox cannot be set up, which the run will report.
    fn key(&self, value: &impl Serialize) -> Option<Hash> {
        let machine = self
            .machine
            .get_or_init(|| machine::identity(&self.sandbox).ok());
        key_of(&(machine.as_ref()?, value)).ok()
    }

    fn stored<T: DeserializeOwned>(
        &self,
        key: Hash,
        known: Option<&Blob>,
    ) -> Option<(T, Vec<Blob>)> {
        let (kept, blobs) = self.store.get::<Kept<T>>(key, known)?;
        if kept.command_id != self.command_id {
            if self.reuse.fresh {
                return None;
            }
            self.runs_reused.fetch_add(kept.runs, Relaxed);
        }
        Some((kept.value, blobs))
    }

    fn stored_outcome(&self, key: Hash, job: &Job) -> Option<Outcome> {
        let (outcome, blobs) = self.stored::<Outcome<usize>>(key, job.expected_output.as_ref())?;
        let outcome = outcome.map_bytes(&mut |position| blobs[position].clone());
        Some(Outcome {
            reused: true,
            ..outcome
        })
    }
}
