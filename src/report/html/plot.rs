//! A scatter plot of time and memory, as shares of the limits, since allowances make the limits differ.

use super::grid::GridRow;
use crate::judge::ShownLimits;
use crate::problem::Verdict;
use crate::report::phrase;

/// The pixels at which an axis begins and ends, which `plot.html` also draws to.
struct Axis(f64, f64);

const TIME: Axis = Axis(70.0, 740.0);
const MEMORY: Axis = Axis(290.0, 10.0);
/// The powers of ten that both axes span. Points beyond them are drawn at the edge.
const LEAST: f64 = -3.5;
const MOST: f64 = 0.5;

impl Axis {
    fn place(&self, share: f64) -> f64 {
        let power = share.max(f64::MIN_POSITIVE).log10().clamp(LEAST, MOST);
        (self.0 + (self.1 - self.0) * (power - LEAST) / (MOST - LEAST)).round()
    }
}

pub struct Point {
    name: String,
    /// The id of its details on the page.
    pub target: String,
    pub verdict: Option<Verdict>,
    cpu_ms: f64,
    memory_kib: u64,
    limits: ShownLimits,
}

impl Point {
    pub fn x(&self) -> f64 {
        TIME.place(self.cpu_ms / self.limits.time_ms.max(1) as f64)
    }

    pub fn y(&self) -> f64 {
        MEMORY.place(self.memory_kib as f64 / self.limits.memory_kib.max(1) as f64)
    }

    pub fn tooltip(&self) -> String {
        let verdict = phrase::verdict_label(&self.verdict);
        let (time, memory) = (phrase::time(self.cpu_ms), phrase::memory(self.memory_kib));
        format!("{}: {verdict}, {time}, {memory}", self.name)
    }
}

/// The pair of lines that marks one share of the limits on both axes.
pub struct GridLines {
    pub x: f64,
    pub y: f64,
    pub label: &'static str,
}

pub struct Plot {
    pub caption: &'static str,
    pub grid: [GridLines; 4],
    pub points: Vec<Point>,
}

impl Plot {
    pub fn of(rows: &[GridRow]) -> Self {
        let (mut points, caption) = match rows {
            [row] => (of_tests(row), "Each point is a test."),
            _ => (
                of_submissions(rows),
                "Each point is a submission: its slowest test and its peak memory.",
            ),
        };
        // Failures are drawn last, so that the accepted crowd does not cover them.
        points.sort_by_key(|point| point.verdict);
        let shares = [(0.001, "0.1%"), (0.01, "1%"), (0.1, "10%"), (1.0, "limit")];
        let grid = shares.map(|(share, label)| GridLines {
            x: TIME.place(share),
            y: MEMORY.place(share),
            label,
        });
        Self {
            caption,
            grid,
            points,
        }
    }
}

fn of_tests(&GridRow { index, result, .. }: &GridRow) -> Vec<Point> {
    let run = result
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| test.verdict.is_some());
    run.map(|(column, test)| Point {
        name: test.name.clone(),
        target: if test.failed() {
            format!("s{index}t{column}")
        } else {
            format!("s{index}")
        },
        verdict: test.verdict,
        cpu_ms: test.cpu_ms,
        memory_kib: test.memory_kib,
        limits: result.limits,
    })
    .collect()
}

fn of_submissions(rows: &[GridRow]) -> Vec<Point> {
    let run = rows.iter().filter(|row| !row.result.tests.is_empty());
    run.map(|row| Point {
        name: row.name.clone(),
        target: format!("s{}", row.index),
        verdict: row.result.verdict,
        cpu_ms: row.result.slowest_ms(),
        memory_kib: row.result.peak_kib(),
        limits: row.result.limits,
    })
    .collect()
}
