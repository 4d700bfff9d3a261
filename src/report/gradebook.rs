//! A CSV gradebook for spreadsheets: one row per submission, one column per group.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::phrase;
use crate::judge::{Grading, SubmissionResult};

const COLUMNS: [&str; 10] = [
    "submission",
    "problem",
    "language",
    "verdict",
    "score",
    "max_score",
    "passed",
    "tests",
    "cpu_ms",
    "memory_kib",
];

pub fn write(grading: &Grading, out: &mut dyn Write) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page and garbles Hangul.
    out.write_all("\u{feff}".as_bytes())?;
    let groups = grading
        .results
        .iter()
        .map(|it| &it.groups[..])
        .max_by_key(|it| it.len())
        .unwrap_or_default();
    let mut heading = COLUMNS.map(String::from).to_vec();
    heading.extend(
        groups
            .iter()
            .map(|group| inert(&format!("group {}", group.name))),
    );
    heading.extend(["message".into(), "report".into()]);
    let has_folders = grading
        .results
        .iter()
        .any(|result| phrase::inner_file(result).is_some());
    heading.extend(has_folders.then(|| "file".into()));
    out.write_all(&record(&heading)?)?;

    let shard = grading
        .shard
        .map(|shard| format!("shard {}/{}", shard.index, shard.count));
    let report = match (grading.incomplete, shard) {
        (false, None) => "complete".into(),
        (true, None) => "incomplete".into(),
        (false, Some(shard)) => shard,
        (true, Some(shard)) => format!("incomplete {shard}"),
    };
    for result in &grading.results {
        let mut row = figures(result).to_vec();
        let group = |index| {
            result
                .groups
                .get(index)
                .filter(|_| result.grade().is_some())
        };
        row.extend(
            (0..groups.len())
                .map(|index| group(index).map_or_else(String::new, |it| phrase::number(it.score))),
        );
        let message = [vec![phrase::cause(result)], result.hints.clone()]
            .concat()
            .join(". ");
        row.extend([inert(&message), report.clone()]);
        row.extend(has_folders.then(|| inert(&result.file)));
        out.write_all(&record(&row)?)?;
    }
    Ok(())
}

/// Encoded apart from the output, since the CSV writer's error would hide that a pipe was closed.
fn record(cells: &[String]) -> io::Result<Vec<u8>> {
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|fault| fault.into_error())
}

fn figures(result: &SubmissionResult) -> [String; COLUMNS.len()] {
    let only_if = |known: bool, text: String| if known { text } else { String::new() };
    let ran = !result.tests.is_empty();
    [
        inert(&result.submission),
        inert(&result.problem),
        inert(&result.language),
        result
            .verdict
            .map(|verdict| verdict.to_string())
            .unwrap_or_default(),
        result.grade().map(phrase::number).unwrap_or_default(),
        phrase::number(result.max_score),
        only_if(ran, result.passed().to_string()),
        only_if(ran, result.tests.len().to_string()),
        only_if(ran, format!("{:.1}", result.slowest_ms())),
        only_if(ran, result.peak_kib().to_string()),
    ]
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, also after a semicolon, where
/// some locales begin a new cell.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if formula { "'" } else { "" })
    };
    text.split_inclusive(';').map(guard).collect()
}
