//! When a timeout is worth running again. A busy machine makes a program slower and never faster, so no
//! other verdict is, but for the rejection of a run that was starved: it may have stopped by the clock.

pub trait RetryPolicy {
    /// Whether the result could change if this timeout turned out to be the machine's doing.
    fn timeout_matters(&self) -> bool;

    /// Called when the timeout has held.
    fn timeout_confirmed(&self) {}

    /// Whether a timeout is likely. One run with twice the time then settles it, and shows how slow the
    /// program is, where otherwise all other work would pause for a second run.
    fn expects_timeout(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Always,
    Never,
}

impl RetryPolicy for Retry {
    fn timeout_matters(&self) -> bool {
        *self == Self::Always
    }
}
