//! Alphabets and lengths of the strings in the samples.

use std::collections::BTreeSet;

use super::numbers::round_up;
use super::values::{Words, all};

/// Returns the slot that gives the length of every string.
pub fn length_slot(runs: &Words, slots: usize) -> Option<usize> {
    // In `h w`, the later value is the width of a grid.
    (0..slots).rev().find(|&slot| {
        runs.iter().all(|run| {
            let length = run.slot(slot);
            run.values
                .iter()
                .all(|word| Some(word.len() as i64) == length)
        })
    })
}

/// Tells whether words that read as numbers are strings of digits, as an earlier value is their length.
pub fn are_digits(runs: &Words, slots: usize) -> bool {
    let lengths: BTreeSet<usize> = all(runs).map(str::len).collect();
    let longest = lengths.last().copied().unwrap_or(0);
    let is_telling = longest >= 5 || (longest >= 3 && lengths.len() + all(runs).count() >= 5);
    is_telling && length_slot(runs, slots).is_some()
}

/// Returns the characters seen. A class such as `a-z` is completed once much of it has appeared.
fn alphabet(runs: &Words) -> String {
    let mut is_seen = [false; 256];
    for byte in all(runs).flat_map(str::bytes) {
        is_seen[usize::from(byte)] = true;
    }
    let mut seen: Vec<char> = ('!'..='~').filter(|&it| is_seen[it as usize]).collect();
    let mut alphabet = String::new();
    for (class, enough) in [('a'..='z', 7), ('A'..='Z', 9), ('0'..='9', 6)] {
        // Digits without a zero are often meant so.
        let lacks_zero = *class.start() == '0' && !seen.contains(&'0');
        if seen.iter().filter(|it| class.contains(*it)).count() >= enough && !lacks_zero {
            seen.retain(|it| !class.contains(it));
            alphabet.extend([*class.start(), '-', *class.end()]);
        }
    }
    // A hyphen is itself only at an end.
    seen.sort_by_key(|&it| it == '-');
    alphabet.extend(seen);
    alphabet
}

fn escaped(text: &str, special: &str) -> String {
    let escape = |it| special.contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escape).collect()
}

/// Returns a pattern for a few words that recur, such as commands.
fn keywords(runs: &Words) -> Option<String> {
    let mut words = BTreeSet::new();
    for word in all(runs) {
        words.insert(word);
        if words.len() > 6 || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
    }
    let recur = all(runs).count() >= 2 * words.len() && words.iter().any(|word| word.len() > 1);
    recur.then(|| Vec::from_iter(words).join("|"))
}

/// Returns a pattern for dates, times and the like, which mixes only the fields that were seen.
fn fields(runs: &Words) -> Option<String> {
    let first = all(runs).next()?;
    let separator = first.chars().find(|&it| ":/-,".contains(it))?;
    let mut seen = vec![BTreeSet::new(); first.split(separator).count()];
    for word in all(runs) {
        let parts: Vec<&str> = word.split(separator).collect();
        if parts.len() != seen.len() || parts.iter().any(|part| part.parse::<u32>().is_err()) {
            return None;
        }
        for (field, part) in seen.iter_mut().zip(parts) {
            field.insert(part);
        }
    }
    let few = seen.iter().map(BTreeSet::len).sum::<usize>() <= 100;
    let choice = |field: BTreeSet<&str>| format!("({})", Vec::from_iter(field).join("|"));
    few.then(|| Vec::from_iter(seen.into_iter().map(choice)).join(&separator.to_string()))
}

/// Returns the constraints of a string. `names` are those of the slots.
pub fn constraints(name: &str, runs: &Words, names: &[String]) -> Vec<String> {
    let lengths = all(runs).map(|word| word.len() as i64);
    let (least, most) = (
        lengths.clone().min().unwrap_or(1),
        lengths.max().unwrap_or(1),
    );
    let slot = length_slot(runs, names.len()).filter(|_| most > 1);
    let matching = |pattern: String| format!("matches({name}, \"{pattern}\")");
    if let Some(pattern) = keywords(runs)
        .or_else(|| fields(runs))
        .filter(|_| slot.is_none())
    {
        return vec![matching(pattern)];
    }
    let alphabet = alphabet(runs);
    let is_unsigned_number =
        |word: &str| !word.starts_with('0') && word.bytes().all(|it| it.is_ascii_digit());
    let letters = if all(runs).any(|word| word.contains(' ')) {
        let class = escaped(&alphabet, "[]^\\\"&~");
        matching(format!("[{class}]+( [{class}]+)*"))
    } else if slot.is_none() && all(runs).all(is_unsigned_number) {
        matching(format!("[1-9][{alphabet}]*"))
    } else {
        format!("chars({name}, \"{}\")", escaped(&alphabet, "\\\""))
    };
    let length = match slot {
        Some(slot) => format!("len({name}) == {}", names[slot]),
        None if least == most && all(runs).count() > 1 => format!("len({name}) == {most}"),
        None => format!("1 <= len({name}) <= {}", round_up(most)),
    };
    vec![letters, length]
}

/// Returns a rule for each letter that every grid has once, such as the start of a maze.
pub fn markers(name: &str, runs: &Words) -> Vec<String> {
    let is_map = all(runs).any(|row| row.contains(['.', '#']));
    let is_once = |letter: &char| {
        let times = |rows: &[&str]| {
            rows.iter()
                .flat_map(|row| row.matches(*letter))
                .take(2)
                .count()
        };
        is_map && runs.iter().all(|run| times(&run.values) == 1)
    };
    let letters = ('A'..='Z').chain('a'..='z').chain(['@']);
    let rule = |letter| format!("count({name}, \"{letter}\") == 1");
    letters.filter(is_once).map(rule).collect()
}
