//! The time limits under which all labels hold. It needs only the checks, so `merge` can work it out too.

use serde::{Deserialize, Serialize};

use super::timing::{Measured, Timing};

/// A solution that is nearer to its limit than this may get another verdict on another machine.
const SAFE_MARGIN: f64 = 2.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TimeRange {
    /// The submissions that it rests on.
    pub counted: usize,
    /// Those that were skipped, or whose labels fail under any limit.
    pub left_out: usize,
    /// The least limit that will do.
    pub lower: Option<End>,
    /// A limit must be below this.
    pub upper: Option<End>,
    pub suggested_ms: Option<u64>,
    /// The submissions that are too near the present limit.
    pub narrow_margins: Vec<Margin>,
    /// The submissions that would time out without their allowance.
    pub by_allowance: Vec<Allowed>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct End {
    /// A limit for the problem, before any allowance.
    pub time_ms: u64,
    /// The true end may be later, since a run was cut off or left out.
    pub at_least: bool,
    pub submission: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    pub submission: String,
    pub must_time_out: bool,
    pub time_ms: u64,
    pub allowed_ms: u64,
    /// Tests that were not run may take longer.
    pub at_least: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Allowed {
    pub submission: String,
    pub time_ms: u64,
    pub allowed_ms: u64,
}

impl TimeRange {
    /// Returns `None` if no submission bounds the limit.
    pub(super) fn of(timings: &[(&str, Timing)], left_out: usize, limit_ms: u64) -> Option<Self> {
        let ends = |side: fn(&Timing) -> Option<Measured>| {
            timings.iter().filter_map(move |(name, timing)| {
                let time = side(timing)?;
                Some(End {
                    time_ms: timing.limit_for(time),
                    at_least: time.cut_off || time.tests_left,
                    submission: (*name).into(),
                })
            })
        };
        let is_open = ends(|it| it.needs).any(|end| end.at_least);
        let lower = ends(|it| it.needs)
            .max_by_key(|end| end.time_ms)
            .map(|end| End {
                at_least: is_open,
                ..end
            });
        let upper = ends(|it| it.exceeds).min_by_key(|end| (end.time_ms, end.at_least));
        let can_suggest = lower.is_some() && !is_open;
        (lower.is_some() || upper.is_some()).then(|| Self {
            counted: timings.len(),
            left_out,
            lower,
            upper,
            suggested_ms: can_suggest.then(|| suggestion(timings, limit_ms)).flatten(),
            narrow_margins: timings
                .iter()
                .flat_map(|(name, it)| narrow_margins(name, it, limit_ms))
                .collect(),
            by_allowance: timings
                .iter()
                .filter_map(|(name, it)| by_allowance(name, it, limit_ms))
                .collect(),
        })
    }

    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        (self.lower.iter_mut().chain(&mut self.upper))
            .map(|it| &mut it.submission)
            .chain(self.narrow_margins.iter_mut().map(|it| &mut it.submission))
            .chain(self.by_allowance.iter_mut().map(|it| &mut it.submission))
    }
}

/// How many times slower and how many times faster a machine may be before the label fails.
fn margins(timing: &Timing, limit_ms: u64) -> [Option<f64>; 2] {
    let allowed = timing.allowed(limit_ms);
    [
        timing.needs.map(|time| allowed / time.ms as f64),
        timing.exceeds.map(|time| time.ms as f64 / allowed),
    ]
}

fn narrow_margins(name: &str, timing: &Timing, limit_ms: u64) -> Vec<Margin> {
    let [under, over] = margins(timing, limit_ms);
    let narrow = |(time, margin, must_time_out): (Option<Measured>, Option<f64>, bool)| {
        // A run that was cut off does not show its margin, and one below 1 is a failed check already.
        let time = time.filter(|time| !time.cut_off)?;
        (1.0..SAFE_MARGIN).contains(&margin?).then(|| Margin {
            submission: name.into(),
            must_time_out,
            time_ms: time.ms,
            allowed_ms: timing.allowed(limit_ms) as u64,
            at_least: time.tests_left,
        })
    };
    let sides = [(timing.needs, under, false), (timing.exceeds, over, true)];
    sides.into_iter().filter_map(narrow).collect()
}

fn by_allowance(name: &str, timing: &Timing, limit_ms: u64) -> Option<Allowed> {
    let (time_ms, allowed_ms) = (timing.needs?.ms, timing.allowed(limit_ms) as u64);
    (time_ms > limit_ms && time_ms <= allowed_ms).then(|| Allowed {
        submission: name.into(),
        time_ms,
        allowed_ms,
    })
}

/// The roundest limit with safe margins, nearest to the present one; else the one with the best margin.
fn suggestion(timings: &[(&str, Timing)], limit_ms: u64) -> Option<u64> {
    let margin = |limit: &u64| {
        let all = timings
            .iter()
            .flat_map(|(_, timing)| margins(timing, *limit));
        all.flatten().fold(f64::INFINITY, f64::min)
    };
    let distance = |limit: &u64| (*limit as f64 / limit_ms as f64).ln().abs();
    let nearest_safe = |limits: &[u64]| {
        let safe = limits
            .iter()
            .copied()
            .filter(|it| margin(it) >= SAFE_MARGIN);
        safe.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let scaled = |steps: &[u64]| -> Vec<u64> {
        let scales = [1, 10, 100, 1000, 10_000];
        scales
            .iter()
            .flat_map(|scale| steps.iter().map(move |step| step * scale))
            .collect()
    };
    let roundest = [&[100, 250, 500][..], &scaled(&[1000, 2000, 3000, 5000])].concat();
    let finer = scaled(&[10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90]);
    nearest_safe(&roundest)
        .or_else(|| nearest_safe(&finer))
        .or_else(|| {
            let inside = finer
                .into_iter()
                .chain([limit_ms])
                .filter(|it| margin(it) > 1.0);
            inside.max_by(|a, b| margin(a).total_cmp(&margin(b)))
        })
}

#[cfg(test)]
mod tests;
