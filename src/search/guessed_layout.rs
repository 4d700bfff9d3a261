//! Guesses the layout of a generator's outputs, so that one of them can be shrunk.

use std::sync::mpsc::{RecvTimeoutError, channel};

use super::proposals::POLL;
use crate::blob::Blob;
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
) -> Option<GuessedLayout> {
    let mut others = generated.to_vec();
    others.sort_by_key(Blob::size);
    let mut total = 0;
    others.retain(|other| {
        total += other.size();
        total <= MOST_BYTES
    });
    let (failing, (sender, result)) = (failing.clone(), channel());
    let work = move || _ = sender.send(guess(&failing, &others));
    std::thread::Builder::new().spawn(work).ok()?;
    while !should_stop() {
        match result.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            guessed => return guessed.ok()?,
        }
    }
    None
}

fn guess(failing: &Blob, others: &[Blob]) -> Option<GuessedLayout> {
    let outputs = std::iter::once(failing).chain(others).map(Blob::bytes);
    let outputs: Vec<_> = outputs.collect::<Result<_, _>>().ok()?;
    let outputs: Vec<&[u8]> = outputs.iter().map(AsRef::as_ref).collect();
    let format = infer(&outputs)?.format;
    let tidy = |output: &&[u8]| typed_input(str::from_utf8(output).ok()?, Some(&format)).ok();
    let input = tidy(&outputs[0])?;
    let tidied: Vec<_> = outputs[1..].iter().filter_map(tidy).collect();
    let shown: Vec<_> = tidied.iter().chain([&input]).map(Vec::as_slice).collect();
    Some(GuessedLayout {
        format: format.shrinking_within(&shown),
        input: input.into(),
    })
}
