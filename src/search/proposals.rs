//! Builds the candidates of a shrink on a thread of their own. Building one from a huge input can
//! take seconds, and this way the caller need not wait for it once the time is up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::{Format, ShrinkEnding, ShrinkOptions, Trial};

/// How often the caller looks up while it waits for a candidate.
pub const POLL: Duration = Duration::from_millis(20);

/// Works like [`Format::shrink`], but returns as soon as `options.should_stop` says so, or `test` fails.
pub fn propose(
    format: &Format,
    input: &Blob,
    options: ShrinkOptions,
    test: &mut dyn FnMut(Blob) -> Result<Trial>,
) -> Result<ShrinkEnding> {
    if (options.should_stop)() {
        return Ok(ShrinkEnding::Stopped);
    }
    let (format, input) = (format.clone(), input.bytes().doing("read the input")?);
    let (offer, candidates) = channel();
    let (reply, trials) = channel();
    let abandoned = Arc::new(AtomicBool::new(false));
    let (is_abandoned, from_below) = (Arc::clone(&abandoned), options.from_below);
    let builder = std::thread::Builder::new()
        .spawn(move || {
            let options = ShrinkOptions {
                from_below,
                should_stop: &|| is_abandoned.load(Relaxed),
            };
            format.shrink(&input, options, &mut |candidate| {
                _ = offer.send(Blob::from(candidate));
                trials.recv().unwrap_or(Trial::Stop)
            })
        })
        .doing("start a thread")?;
    let mut serve = || {
        while !(options.should_stop)() {
            match candidates.recv_timeout(POLL) {
                Ok(candidate) => _ = reply.send(test(candidate)?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(true),
            }
        }
        Ok(false)
    };
    let has_ended: Result<bool> = serve();
    abandoned.store(true, Relaxed);
    if !has_ended? {
        return Ok(ShrinkEnding::Stopped);
    }
    Ok(builder
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
