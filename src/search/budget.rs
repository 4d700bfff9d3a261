//! Says when a phase of a search ends: after so many runs, at a deadline, or at an interrupt.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::judge::Judge;

pub struct SearchBudget<'a> {
    judge: &'a Judge<'a>,
    deadline: Option<Instant>,
    most_runs: u64,
    spent: AtomicU64,
}

impl<'a> SearchBudget<'a> {
    /// The time counts from now.
    pub fn new(judge: &'a Judge<'a>, time: Option<Duration>, runs: Option<u64>) -> Self {
        Self {
            judge,
            deadline: time.map(|time| Instant::now() + time),
            most_runs: runs.unwrap_or(u64::MAX),
            spent: AtomicU64::new(0),
        }
    }

    pub fn has_time(&self) -> bool {
        !self.judge.tools.request.is_cancelled()
            && self.deadline.is_none_or(|it| Instant::now() < it)
    }

    pub fn is_over(&self) -> bool {
        self.runs_left() == 0 || !self.has_time()
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn runs_left(&self) -> u64 {
        self.most_runs - self.spent()
    }

    /// Spends this many runs, or as many as are left. Only one thread may do so.
    pub fn spend(&self, runs: u64) {
        self.spent.fetch_add(runs.min(self.runs_left()), Relaxed);
    }

    pub fn leave_at_most(&mut self, runs: u64) {
        self.most_runs = self.spent() + runs.min(self.runs_left());
    }
}

/// Returns `None` for work that Ctrl-C or a deadline cut off, after which the best so far stands.
pub fn if_finished<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_interrupt() => Ok(None),
        result => result.map(Some),
    }
}
