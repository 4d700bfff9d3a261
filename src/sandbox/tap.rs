//! Stands between an interactor and a submission, and notes what it passes on. Each message then takes a
//! detour through the grader, so no verdict comes from such a run.

use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, ioctl_fionbio, retry_on_intr};
use rustix::pipe::{PipeFlags, pipe_with};

use super::transcript::{Speaker, Transcript};
use crate::error::{Context, Result};

/// A pipe takes this much at once or not at all.
const PIECE: usize = 4096;

/// The end to read, and the end to write.
pub fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    pipe_with(PipeFlags::CLOEXEC).doing("make a pipe")
}

pub struct Tap {
    transcript: Arc<Mutex<Transcript>>,
    threads: Vec<JoinHandle<()>>,
    /// Closing it ends the threads, whatever the programs still do.
    switch: OwnedFd,
    switched_off: Arc<OwnedFd>,
}

impl Tap {
    pub fn new() -> Result<Self> {
        let (switched_off, switch) = pipe()?;
        Ok(Self {
            transcript: Arc::default(),
            threads: Vec::new(),
            switch,
            switched_off: Arc::new(switched_off),
        })
    }

    /// As [`pipe`], with all that is written noted as the speaker's.
    pub fn pipe(&mut self, speaker: Speaker) -> Result<(OwnedFd, OwnedFd)> {
        let ((source, written), (read, sink)) = (pipe()?, pipe()?);
        // A program can reopen its pipe and get there first, so neither end may block.
        (ioctl_fionbio(&source, true).and(ioctl_fionbio(&sink, true))).doing("make a pipe")?;
        let transcript = Arc::clone(&self.transcript);
        let off = Arc::clone(&self.switched_off);
        let note = move |piece: &[u8]| {
            let mut transcript = transcript.lock().unwrap_or_else(PoisonError::into_inner);
            transcript.add(speaker, piece);
        };
        let thread =
            std::thread::Builder::new().spawn(move || _ = relay(&source, &sink, &off, note));
        self.threads.push(thread.doing("start a thread")?);
        Ok((read, written))
    }

    pub fn finish(self) -> String {
        drop(self.switch);
        self.threads.into_iter().for_each(|it| _ = it.join());
        let transcript = self.transcript.lock();
        transcript.unwrap_or_else(PoisonError::into_inner).shown()
    }
}

/// A piece is noted before it is passed on, so every reply stands after its question.
fn relay(
    source: &OwnedFd,
    sink: &OwnedFd,
    off: &OwnedFd,
    note: impl Fn(&[u8]),
) -> rustix::io::Result<()> {
    let is_off_after_waiting = |pipe, flags| {
        let mut polled = [PollFd::new(pipe, flags), PollFd::new(off, PollFlags::IN)];
        retry_on_intr(|| poll(&mut polled, None)).map(|_| !polled[1].revents().is_empty())
    };
    let mut buffer = [0; PIECE];
    loop {
        // Last words that nobody has read yet are still noted.
        let is_off = is_off_after_waiting(source, PollFlags::IN)?;
        let piece = match rustix::io::read(source, &mut buffer) {
            Err(Errno::AGAIN) if !is_off => continue,
            length => &buffer[..length?],
        };
        note(piece);
        if is_off || piece.is_empty() {
            return Ok(());
        }
        while rustix::io::write(sink, piece) == Err(Errno::AGAIN) {
            if is_off_after_waiting(sink, PollFlags::OUT)? {
                return Ok(());
            }
        }
    }
}
