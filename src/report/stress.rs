//! What `stress` prints for a person.

use super::{labelled, painted};
use crate::search::{Counterexample, Stress};
use crate::text::{count, visible_lines};
use crate::units::ByteSize;

pub fn describe(stress: &Stress, replay: &str) -> String {
    let (runs, seed) = (count(stress.runs as usize, "run"), stress.seed);
    let Some(found) = &stress.counterexample else {
        let ending = match () {
            () if stress.incomplete => "; interrupted",
            () if stress.exhausted => "; there are no other inputs to try",
            () => "",
        };
        return format!("No counterexample in {runs} (seed {seed}){ending}\n");
    };
    let mut text = format!("{}  {}\n\n", painted(found.verdict), found.message);
    let parts = [
        ("input", &found.input),
        ("expected", &found.expected),
        ("output", &found.output),
        ("stderr", &found.stderr),
    ];
    for (label, body) in parts
        .into_iter()
        .filter(|(label, body)| *label == "input" || !body.is_empty())
    {
        text += &labelled(
            &format!("  {label:10}"),
            &visible_lines(body.as_bytes(), 20, 100),
        );
    }
    text + &format!(
        "\nFound in {runs} (seed {seed}){}\nReplay: {replay}\n",
        shrinking(found)
    )
}

fn shrinking(found: &Counterexample) -> String {
    let shrunk = (found.bytes.len() as u64) < found.found_bytes;
    let from = if shrunk {
        format!(", and shrunk from {}", ByteSize(found.found_bytes))
    } else {
        String::new()
    };
    match () {
        () if found.flaky => {
            format!(
                "{from}. It is flaky: the failure does not always repeat. Look for uninitialised memory, randomness or a time near the limit"
            )
        }
        () if found.minimal => from,
        () => format!("{from}; shrinking did not finish, so a smaller one may exist"),
    }
}
