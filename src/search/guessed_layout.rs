//! Guesses the layout of a generator's outputs, so that one of them can be shrunk.

use std::sync::mpsc::{RecvTimeoutError, channel};

use super::proposals::POLL;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::{Format, infer};
use crate::problem::typed_input;

/// The outputs beside the failing one are read up to this many bytes in all, smallest first.
const MOST_BYTES: u64 = 4 << 20;

pub struct GuessedLayout {
    pub format: Format,
    /// The failing input, spaced as the format wants it.
    pub input: Blob,
}

/// It works on a thread of its own, and returns `None` as soon as `should_stop` says so.
pub fn guess_layout(
    failing: &Blob,
    generated: &[Blob],
    should_stop: impl Fn() -> bool,
) -> Result<Option<GuessedLayout>> {
    let mut others = generated.to_vec();
    others.sort_by_key(Blob::size);
    let mut total = 0;
    others.retain(|other| {
        total += other.size();
        total <= MOST_BYTES
    });
    let outputs = std::iter::once(failing).chain(&others).map(Blob::bytes);
    let outputs: Vec<_> = outputs.collect::<Result<_, _>>().doing("read an input")?;
    let (sender, result) = channel();
    let work = move || _ = sender.send(guess(&Vec::from_iter(outputs.iter().map(AsRef::as_ref))));
    std::thread::Builder::new()
        .spawn(work)
        .doing("start a thread")?;
    while !should_stop() {
        match result.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            guessed => return guessed.doing("guess the layout"),
        }
    }
    Ok(None)
}

/// The failing output comes first.
fn guess(outputs: &[&[u8]]) -> Option<GuessedLayout> {
    let format = infer(outputs)?.format;
    let tidy = |output: &&[u8]| typed_input(str::from_utf8(output).ok()?, Some(&format)).ok();
    let input = tidy(&outputs[0])?;
    let tidied: Vec<_> = outputs[1..].iter().filter_map(tidy).collect();
    let shown: Vec<_> = tidied.iter().chain([&input]).map(Vec::as_slice).collect();
    Some(GuessedLayout {
        format: format.shrinking_within(&shown),
        input: input.into(),
    })
}
