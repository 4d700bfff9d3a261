//! Keeps a report that is printed in a CI log from giving the runner commands.

use std::io::{self, Write};

use anstream::adapter::strip_str;

/// Breaks `##[`, which a runner obeys anywhere in a line.
pub fn without_commands(text: &str) -> String {
    text.replace("##[", "##\\[")
}

/// Also breaks the `::` at the start of a line.
pub fn defused(text: &str) -> String {
    let defuse = |line: &str| {
        let start = strip_str(line)
            .flat_map(str::chars)
            .skip_while(|&c| c.is_whitespace() || c == '\u{feff}');
        if start.take(2).eq([':', ':']) {
            line.replacen(':', "\\:", 1)
        } else {
            line.to_owned()
        }
    };
    without_commands(text)
        .split_inclusive('\n')
        .map(defuse)
        .collect()
}

/// Works on whole lines, since a command could be put together from fields that are each harmless.
pub struct Defused<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> Defused<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            line: Vec::new(),
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let line = defused(&String::from_utf8_lossy(&self.line));
        self.line.clear();
        self.out.write_all(line.as_bytes())
    }
}

impl<W: Write> Write for Defused<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.out.flush()
    }
}
