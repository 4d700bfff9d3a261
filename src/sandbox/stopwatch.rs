//! Real time, less the time for which the process that watches was itself suspended.

use std::time::{Duration, Instant};

/// Whoever reads a stopwatch does so far more often than this, unless it is frozen with what it watches.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Stopwatch {
    last: Instant,
    counted: Duration,
    /// The time that was not counted.
    pub suspended: Duration,
}

impl Stopwatch {
    /// The longest that a reader should sleep.
    pub const PERIOD: Duration = Duration::from_millis(100);

    pub fn since(start: Instant) -> Self {
        Self {
            last: start,
            counted: Duration::ZERO,
            suspended: Duration::ZERO,
        }
    }

    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last;
        self.last = now;
        self.counted += gap.min(LONGEST_GAP);
        self.suspended += gap.saturating_sub(LONGEST_GAP);
        self.counted
    }
}
