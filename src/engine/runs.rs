//! Looks a job up, or runs it, and keeps the outcomes that its callers vouch for.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::job::{Job, Outcome, Place, Timing, ending, launch};
use super::queue::{Claim, Ticket, Work};
use super::request::Request;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::hash::{Hash, key_of};
use crate::sandbox::{Lease, Limits, Run, ceilings};
use crate::units::ByteSize;

#[derive(Serialize, Deserialize)]
struct Kept<T> {
    value: T,
    request: (SystemTime, u32, u64),
    /// How many runs it stands for.
    runs: u64,
}

impl Request {
    /// The job's stored outcome, or else a new one, which is not stored until it is given to [`keep`](Self::keep).
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let key = self.job_key(job);
        if let Some(outcome) = key.and_then(|key| self.stored_outcome(key, job)) {
            return Ok(outcome);
        }
        let stack = ByteSize(ceilings().stack);
        if stack < job.limits.promised_stack() {
            self.events.warn(format!(
                "the stack is clamped to {stack} by a hard limit, so deep recursion may crash; \
                 raise it with `ulimit -Hs unlimited`"
            ));
        }
        let mut outcome = ending::settle(|is_second| {
            let work = match is_second || job.timing == Timing::Alone {
                true => Work::RunAlone,
                false => Work::Run,
            };
            let _ticket = self.admit(work, job.likely_memory())?;
            let outcome = launch::launch(|| self.lease(), job)?;
            let owner = job.owner(&outcome, false);
            Ok((outcome, owner))
        })?;
        self.runs_made.fetch_add(1, Relaxed);
        let key = key.filter(|_| !job.load_may_explain(&outcome));
        outcome.place = key.map(|key| Place {
            key,
            expected_output: job.expected_output.clone(),
        });
        Ok(outcome)
    }

    /// Fails if a submission's rejection may be the machine's doing, though its ending showed nothing.
    pub fn vouch_for_rejection(&self, job: &Job, outcome: &Outcome) -> Result<()> {
        match job.owner(outcome, true) {
            ending::Owner::Machine(cause) => Err(Error::machine(cause)),
            _ => Ok(()),
        }
    }

    /// The job's stored outcome, if there is one.
    pub fn recall(&self, job: &Job) -> Option<Outcome> {
        self.stored_outcome(self.job_key(job)?, job)
    }

    /// Stores an outcome that has turned out to be no fault of the judge's.
    pub fn keep(&self, outcome: &Outcome) {
        let Some(place) = &outcome.place else {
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
            request: self.id,
            runs: 1,
        };
        let known = place.expected_output.as_ref();
        self.engine.store.put(place.key, &kept, &blobs, known);
    }

    /// A value that takes many runs or much work to make, with its blobs. `key` is all that it depends on.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        make: impl FnOnce() -> Result<(T, Vec<Blob>)>,
    ) -> Result<(T, Vec<Blob>)> {
        self.remember_if(key, make, |_| true)
    }

    /// The same for a value that is kept only if `is_sure` says so.
    pub fn remember_if<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        make: impl FnOnce() -> Result<(T, Vec<Blob>)>,
        is_sure: impl FnOnce(&T) -> bool,
    ) -> Result<(T, Vec<Blob>)> {
        let Some(key) = self.key(key) else {
            return make();
        };
        if let Some(found) = self.stored(key, None) {
            return Ok(found);
        }
        let runs_before = self.runs().1;
        let (value, blobs) = make()?;
        // What was cut short must not pass for the whole.
        self.cancellation.time_left()?;
        let kept = Kept {
            value,
            request: self.id,
            runs: self.runs().1 - runs_before,
        };
        if is_sure(&kept.value) {
            self.engine.store.put(key, &kept, &blobs, None);
        }
        Ok((kept.value, blobs))
    }

    /// Runs a compiler, whose results go to the cache of builds and not to the store. `plan` and `collect`
    /// are given the working directory, before and after the run.
    pub(super) fn compile<T>(
        &self,
        limits: &Limits,
        plan: impl Fn(&Path) -> Result<Job>,
        collect: impl Fn(&Path, &Run) -> Result<T>,
    ) -> Result<T> {
        ending::settle(|is_second| {
            let (work, memory) = match is_second {
                true => (Work::RunAlone, limits.memory),
                false => (Work::Compile, Job::usual_share_of(limits.memory)),
            };
            let _ticket = self.admit(work, memory)?;
            let mut lease = self.lease()?;
            let job = plan(lease.scratch())?;
            let run = launch::run_on(&mut lease, &job)?;
            match job.ended(&run, false).owner() {
                ending::Owner::Machine(cause) => Err(Error::machine(cause).within("compiling")),
                owner => Ok((collect(lease.scratch(), &run)?, owner)),
            }
        })
    }

    /// How many runs were taken from earlier requests, and how many were needed in all.
    pub fn runs(&self) -> (u64, u64) {
        let reused = self.runs_reused.load(Relaxed);
        (reused, reused + self.runs_made.load(Relaxed))
    }

    fn admit(&self, work: Work, memory: ByteSize) -> Result<Ticket<'_>> {
        let claim = Claim {
            request: self.number,
            memory: memory.0,
            work,
        };
        self.engine.queue.admit(claim, &self.cancellation)
    }

    fn lease(&self) -> Result<Lease<'_>> {
        self.engine.sandbox.lease(self.number, &self.cancellation)
    }

    fn job_key(&self, job: &Job) -> Option<Hash> {
        (self.reuse.runs && job.is_repeatable).then(|| self.key(job))?
    }

    /// There is none if a blob cannot be read or the sandbox cannot be set up, which the run will report.
    fn key(&self, value: &impl Serialize) -> Option<Hash> {
        key_of(&(self.engine.machine().ok()?, value)).ok()
    }

    fn stored<T: DeserializeOwned>(
        &self,
        key: Hash,
        known: Option<&Blob>,
    ) -> Option<(T, Vec<Blob>)> {
        let (kept, blobs) = self.engine.store.get::<Kept<T>>(key, known)?;
        if kept.request != self.id {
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
        (!job.is_fresh || !outcome.was_warm()).then_some(Outcome {
            reused: true,
            ..outcome
        })
    }
}
