//! Grades a stream of requests, one a line, in memory that does not grow with the stream.
//!
//! Each worker takes a line of its own. One that finds none, or that has run too far ahead of a slow line,
//! helps with the tests of the others.

mod grader;
mod lines;
mod order;

use std::io::Read;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use order::Tally;

use crate::engine::Request;
use crate::error::Result;
use crate::judge::Shard;
use grader::Grader;
use lines::Line;
use order::InOrder;

/// How long an idle worker waits before it looks for tests to help with.
const GLANCE: Duration = Duration::from_millis(5);

/// `print` gets each result's line in order, as soon as those before it are done. Call it within
/// [`Request::install`]. An interrupt leaves the results so far.
pub fn run(
    request: &Request,
    input: Box<dyn Read + Send>,
    shard: Option<Shard>,
    print: impl FnMut(&str, &Tally) + Send,
) -> Result<Tally> {
    let (lines, grader) = (Mutex::new(lines::read(input, shard)?), Grader::new(request));
    let order = Mutex::new(InOrder::new(print));
    let order = || order.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |_: rayon::BroadcastContext| -> Result<()> {
        while !request.is_cancelled() {
            let has_room = order().has_room();
            match next(&lines, has_room) {
                Ok(line) => {
                    let line = line?;
                    if let Some(graded) = grader.grade(&line) {
                        order().put(line.place, graded);
                    }
                }
                Err(RecvTimeoutError::Timeout) => _ = rayon::yield_now(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(())
    };
    rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
    Ok(order().tally)
}

fn next(
    lines: &Mutex<Receiver<Result<Line>>>,
    has_room: bool,
) -> Result<Result<Line>, RecvTimeoutError> {
    if !has_room {
        std::thread::sleep(GLANCE);
        return Err(RecvTimeoutError::Timeout);
    }
    lines
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .recv_timeout(GLANCE)
}
