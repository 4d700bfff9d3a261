//! The wording for times, sizes and scores.

use std::time::Duration;

use crate::judge::ShownLimits;
use crate::units::{ByteSize, measured, seconds};

pub fn time(ms: f64) -> String {
    measured(Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default())
}

pub fn memory(kib: u64) -> String {
    ByteSize(kib.saturating_mul(1024)).to_string()
}

pub fn limits(limits: ShownLimits) -> String {
    format!(
        "{}, {}",
        seconds(Duration::from_millis(limits.time_ms)),
        memory(limits.memory_kib)
    )
}

/// Without the noise that adding fractions leaves.
pub fn number(value: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

pub fn score(score: f64, max_score: f64) -> String {
    format!("{}/{}", number(score), number(max_score))
}
