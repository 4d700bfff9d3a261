//! What can be wrong: the description of a format, or an input held against it.

use std::ops::Range;

/// A part names one of the strings given to `Format::parse`: the layout or one constraint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormatPart {
    Layout,
    /// The constraint has this index in the list.
    Constraint(usize),
}

/// `FormatError` is a fault in a layout or a constraint.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    pub origin: FormatPart,
    /// The error is about these bytes of the string that `origin` names.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl FormatError {
    pub(super) fn new(origin: FormatPart, span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            origin,
            span,
            message: message.into(),
            help: None,
        }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

/// `Violation` is why an input is not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    /// This is the first place where it departs from its format. Lines are counted from 1.
    #[error("line {line}: {message}")]
    At { line: usize, message: String },
    /// No fault was found, but a constraint takes too long to check.
    #[error("{0}")]
    Undecided(String),
}

/// Shows untrusted bytes as short, printable text.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    let shown = bytes[..bytes.len().min(LONGEST)].escape_ascii();
    format!(
        "\"{shown}{}\"",
        if bytes.len() > LONGEST { "..." } else { "" }
    )
}

pub const HUGE_HELP: &str =
    "values go up to 10^30; describe a longer number as a string: `matches(n, \"[1-9][0-9]*\")`";
