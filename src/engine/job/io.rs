//! The files that a program uses in place of its standard streams.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

const LONGEST_NAME: usize = 100;

/// A side that has no name is the standard stream.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Io {
    input: Option<String>,
    output: Option<String>,
    /// The program may use the standard streams as well, as a reference may.
    allows_streams: bool,
}

impl Io {
    /// The names `stdin` and `stdout` stand for the streams.
    pub fn new(input: &str, output: &str) -> Result<Self, String> {
        let (input, output) = (file_name(input, "stdin")?, file_name(output, "stdout")?);
        if input.is_some() && input == output {
            return Err("the input and the output need two different files".into());
        }
        Ok(Self {
            input,
            output,
            allows_streams: false,
        })
    }

    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    pub fn output(&self) -> Option<&str> {
        self.output.as_deref()
    }

    pub fn has_files(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// The same files, for a program that is free to use the standard streams instead.
    pub fn or_streams(&self) -> Self {
        Self {
            allows_streams: self.has_files(),
            ..self.clone()
        }
    }

    pub fn allows_streams(&self) -> bool {
        self.allows_streams
    }

    pub(super) fn feeds_stdin(&self) -> bool {
        self.input.is_none() || self.allows_streams
    }
}

fn file_name(name: &str, stream: &str) -> Result<Option<String>, String> {
    if name == stream {
        return Ok(None);
    }
    let is_safe = (1..=LONGEST_NAME).contains(&name.len())
        && !name.starts_with(['.', '-'])
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c));
    if !is_safe || ["stdin", "stdout"].contains(&name) {
        return Err(format!(
            "`{}` cannot name this file; write {stream}, or up to {LONGEST_NAME} letters, digits, `.`, `_` and `-` \
             with no folder and no `.` or `-` in front",
            crate::text::visible(name.as_bytes(), LONGEST_NAME)
        ));
    }
    Ok(Some(name.into()))
}

impl FromStr for Io {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (input, output) = text
            .split_once(':')
            .ok_or("write it as IN:OUT, such as task.in:task.out or stdin:task.out")?;
        Self::new(input, output)
    }
}

impl fmt::Display for Io {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (input, output) = (self.input(), self.output());
        write!(
            f,
            "{}:{}",
            input.unwrap_or("stdin"),
            output.unwrap_or("stdout")
        )
    }
}
