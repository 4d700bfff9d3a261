//! Collects a program's output in the launcher, in a small and fixed amount of memory.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;

use rustix::pipe::{PipeFlags, pipe_with};

use super::run::Stderr;

/// Standard output is buffered up to this size, and goes on to an unlinked file beside the scratch folder.
const BUFFER: usize = 64 << 10;
/// This much is kept of each end of standard error: compilers tell the cause first, crashes last.
const STDERR_END: usize = 6 << 10;

pub struct Pipe {
    pub read: OwnedFd,
    /// This end stays open while the program runs, so that its exit does not also close two pipes.
    pub write: OwnedFd,
}

impl Pipe {
    pub fn new() -> io::Result<Self> {
        let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&read, true)?;
        Ok(Self { read, write })
    }

    /// Returns 0 if the pipe is empty for now.
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match rustix::io::read(&self.read, buffer) {
            Err(rustix::io::Errno::AGAIN) => Ok(0),
            result => Ok(result?),
        }
    }
}

pub struct Capture {
    buffer: Vec<u8>,
    buffered: usize,
    spill: Option<File>,
    pub printed: u64,
    pub printed_to_stderr: u64,
    stderr: Vec<u8>,
    stderr_cut: bool,
    /// All of a long standard error that is kept whole.
    stderr_spill: Option<File>,
}

impl Capture {
    pub fn new() -> Self {
        Self {
            buffer: vec![0; BUFFER],
            buffered: 0,
            spill: None,
            printed: 0,
            printed_to_stderr: 0,
            stderr: Vec::new(),
            stderr_cut: false,
            stderr_spill: None,
        }
    }

    /// Reads once, and says whether more may be waiting.
    pub fn read_stdout(&mut self, pipe: &Pipe) -> io::Result<bool> {
        let count = pipe.read(&mut self.buffer[self.buffered..])?;
        self.buffered += count;
        self.printed += count as u64;
        if self.buffered < BUFFER {
            return Ok(false);
        }
        if self.spill.is_none() {
            self.spill = Some(tempfile::tempfile_in("..")?);
            // A program that prints a lot then waits for the launcher less often.
            let _ = rustix::pipe::fcntl_setpipe_size(&pipe.read, 1 << 20);
        }
        self.flush()?;
        Ok(true)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(file) = &mut self.spill {
            file.write_all(&self.buffer[..std::mem::take(&mut self.buffered)])?;
        }
        Ok(())
    }

    /// Reads once, and says whether more may be waiting.
    pub fn read_stderr(&mut self, pipe: &Pipe, kept: Stderr) -> io::Result<bool> {
        let mut chunk = [0; 16 << 10];
        let count = pipe.read(&mut chunk)?;
        self.printed_to_stderr += count as u64;
        self.stderr.extend_from_slice(&chunk[..count]);
        let is_long = self.stderr.len() > 2 * STDERR_END;
        if is_long && kept == Stderr::Whole && self.stderr_spill.is_none() {
            self.stderr_spill = Some(tempfile::tempfile_in("..")?);
        }
        if let Some(file) = &mut self.stderr_spill {
            file.write_all(&self.stderr)?;
            self.stderr.clear();
        } else if is_long {
            self.stderr
                .drain(STDERR_END..self.stderr.len() - STDERR_END);
            self.stderr_cut = true;
        }
        Ok(count == chunk.len())
    }

    pub fn take_stderr(&mut self) -> Vec<u8> {
        self.printed_to_stderr = 0;
        let mut stderr = std::mem::take(&mut self.stderr);
        if std::mem::take(&mut self.stderr_cut) {
            stderr.splice(STDERR_END..STDERR_END, *b"\n[...]\n");
        }
        stderr
    }

    pub fn take_stderr_file(&mut self) -> Option<File> {
        self.stderr_spill.take()
    }

    /// All of standard output, either as bytes or as a file.
    pub fn take_stdout(&mut self) -> io::Result<(&[u8], Option<File>)> {
        self.flush()?;
        self.printed = 0;
        Ok((
            &self.buffer[..std::mem::take(&mut self.buffered)],
            self.spill.take(),
        ))
    }
}
