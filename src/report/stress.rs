//! What `stress` prints for a person.

use super::{labelled, painted};
use crate::search::{Counterexample, Shrinking, Slowest, Stress, Tried};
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
        return match &stress.slowest {
            Some(found) => format!(
                "No timeout in {runs} (seed {seed}){ending}\n{}Replay: {replay}\n",
                slowest(found)
            ),
            None => format!(
                "No counterexample in {runs} (seed {seed}){ending}\n{}",
                tried(&stress.tried)
            ),
        };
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
    if !found.dialogue.is_empty() {
        text += &labelled("  said      ", &found.dialogue);
    }
    if let Some(finding) = found.finding.as_ref().filter(|it| **it != found.message) {
        text += &labelled("  finding   ", finding);
    }
    if let Some(found) = &stress.slowest {
        return text
            + &format!(
                "\n{}Found in {runs} (seed {seed})\nReplay: {replay}\n",
                slowest(found)
            );
    }
    text + &format!(
        "\nFound in {runs} (seed {seed}){}\nReplay: {replay}\n",
        shrinking(found)
    )
}

fn slowest(found: &Slowest) -> String {
    format!(
        "The slowest input takes {:.0} ms, {:.0}% of the limit. It has {}, and its recipe is {}.\n",
        found.cpu_ms,
        100.0 * found.share_of_limit,
        ByteSize(found.size),
        found.recipe
    )
}

fn tried(tried: &Tried) -> String {
    let Tried {
        tiny, small, large, ..
    } = tried;
    let largest = ByteSize(tried.largest_bytes);
    let mut text = format!(
        "  inputs    {tiny} tiny, {small} small, {large} over 4 KB; the largest has {largest}\n"
    );
    let mut answers: Vec<_> = tried.answers.iter().collect();
    answers.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let mut answers: Vec<_> = answers
        .iter()
        .map(|(kind, count)| format!("{kind} ({count})"))
        .collect();
    answers.extend((tried.unanswered > 0).then(|| format!("not known ({})", tried.unanswered)));
    if !answers.is_empty() {
        text += &format!("  answers   {}\n", answers.join(", "));
    }
    if !tried.left_out.is_empty() {
        text += &labelled("  left out  ", &tried.left_out.join("\n"));
    }
    text
}

fn shrinking(found: &Counterexample) -> String {
    let shrunk = (found.bytes.len() as u64) < found.found_bytes;
    let from = if shrunk {
        format!(", and shrunk from {}", ByteSize(found.found_bytes))
    } else {
        String::new()
    };
    let doubt = match found.shrinking {
        _ if found.flaky => {
            ". It is flaky: the failure does not always repeat. Look for uninitialised memory, randomness or a time near the limit"
        }
        Shrinking::Minimal => "",
        Shrinking::Blocked => {
            "; some simpler inputs could not be judged, so a smaller one may exist"
        }
        Shrinking::Stopped => "; shrinking did not finish, so a smaller one may exist",
        Shrinking::Guessed => {
            "; the layout was guessed from the generator, so check that the input is valid"
        }
        Shrinking::Skipped => "; it was not shrunk, as its layout is not known",
    };
    from + doubt
}
