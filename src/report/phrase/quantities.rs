//! The wording for times, sizes and scores.

use std::time::Duration;

pub use crate::course::cells::number;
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

/// For a table in which a blank would be overlooked.
pub fn points_or_unknown(points: Option<f64>) -> String {
    points.map_or("?".into(), number)
}

/// `35/40`, or `no score`.
pub fn earned(points: Option<f64>, full: f64) -> String {
    points.map_or("no score".into(), |points| score(points, full))
}

/// `40 points`.
pub fn worth(points: f64) -> String {
    let plural = if points == 1.0 { "" } else { "s" };
    format!("{} point{plural}", number(points))
}

pub fn score(score: f64, max_score: f64) -> String {
    format!("{}/{}", number(score), number(max_score))
}
