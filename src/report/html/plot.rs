//! A scatter plot of time and memory, as shares of the limits, since allowances make the limits differ.

use std::io::{self, Write};

use super::label;
use crate::judge::{ShownLimits, SubmissionResult};
use crate::problem::Verdict;
use crate::report::markup::Escaped;
use crate::report::phrase;

/// The pixels at which an axis begins and ends.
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

struct Point<'a> {
    name: &'a str,
    /// The id of its details.
    target: String,
    verdict: Option<Verdict>,
    cpu_ms: f64,
    memory_kib: u64,
    limits: ShownLimits,
}

pub fn write(results: &[&SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let (mut points, meaning) = match results {
        [result] => (of_tests(result), "Each point is a test."),
        _ => (
            of_submissions(results),
            "Each point is a submission: its slowest test and its peak memory.",
        ),
    };
    if points.is_empty() {
        return Ok(());
    }
    // Failures are drawn last, so that the accepted crowd does not cover them.
    points.sort_by_key(|point| point.verdict);
    writeln!(
        out,
        "<h2>Time and memory</h2>\n<p class=\"hint\">{meaning} Both scales are logarithmic.</p>"
    )?;
    writeln!(
        out,
        r#"<svg viewBox="0 0 760 335" role="img" aria-label="Time and memory against the limits">"#
    )?;
    axes(out)?;
    for Point {
        name,
        target,
        verdict,
        cpu_ms,
        memory_kib,
        limits,
    } in points
    {
        let x = TIME.place(cpu_ms / limits.time_ms.max(1) as f64);
        let y = MEMORY.place(memory_kib as f64 / limits.memory_kib.max(1) as f64);
        let (label, time, memory) = (
            label(verdict),
            phrase::time(cpu_ms),
            phrase::memory(memory_kib),
        );
        write!(
            out,
            r##"<a href="#{target}"><circle class="{label}" cx="{x}" cy="{y}" r="4.5">"##
        )?;
        writeln!(
            out,
            "<title>{}: {label}, {time}, {memory}</title></circle></a>",
            Escaped(name)
        )?;
    }
    writeln!(out, "</svg>")
}

fn of_tests(result: &SubmissionResult) -> Vec<Point<'_>> {
    let run = result
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| test.verdict.is_some());
    run.map(|(column, test)| Point {
        name: &test.name,
        target: if test.failed() {
            format!("s0t{column}")
        } else {
            "s0".into()
        },
        verdict: test.verdict,
        cpu_ms: test.cpu_ms,
        memory_kib: test.memory_kib,
        limits: result.limits,
    })
    .collect()
}

fn of_submissions<'a>(results: &[&'a SubmissionResult]) -> Vec<Point<'a>> {
    let run = results
        .iter()
        .enumerate()
        .filter(|(_, result)| !result.tests.is_empty());
    run.map(|(row, result)| Point {
        name: &result.submission,
        target: format!("s{row}"),
        verdict: result.verdict,
        cpu_ms: result.slowest_ms(),
        memory_kib: result.peak_kib(),
        limits: result.limits,
    })
    .collect()
}

fn axes(out: &mut dyn Write) -> io::Result<()> {
    let (Axis(left, right), Axis(bottom, top)) = (TIME, MEMORY);
    writeln!(
        out,
        r#"<path class="rule" d="M{left} {top}V{bottom}H{right}"/>"#
    )?;
    for (share, text, class) in [
        (0.001, "0.1%", "rule"),
        (0.01, "1%", "rule"),
        (0.1, "10%", "rule"),
        (1.0, "limit", "limit"),
    ] {
        let (x, y) = (TIME.place(share), MEMORY.place(share));
        writeln!(
            out,
            r#"<path class="{class}" d="M{x} {top}V{bottom}M{left} {y}H{right}"/>"#
        )?;
        writeln!(
            out,
            r#"<text x="{x}" y="{}" text-anchor="middle">{text}</text>"#,
            bottom + 18.0
        )?;
        writeln!(
            out,
            r#"<text x="{}" y="{}" text-anchor="end">{text}</text>"#,
            left - 8.0,
            y + 4.0
        )?;
    }
    let (x, y) = (left.midpoint(right), top.midpoint(bottom));
    writeln!(
        out,
        r#"<text x="{x}" y="{}" text-anchor="middle">CPU time</text>"#,
        bottom + 38.0
    )?;
    writeln!(
        out,
        r#"<text transform="translate(16 {y}) rotate(-90)" text-anchor="middle">Peak memory</text>"#
    )
}
