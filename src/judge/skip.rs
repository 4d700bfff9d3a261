//! Why a submission or a test has no verdict.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Error;

// Stored reports hold these words, so they must not change.
const ELSEWHERE: &str = "in another shard";
const INTERRUPTED: &str = "interrupted";
const STOPPED_AFTER: &str = "stopped after ";

/// JSON holds it as the text that a person reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Skip {
    /// Another shard runs it.
    Elsewhere,
    Interrupted,
    /// The failure of the test of this name made it needless.
    StoppedAfter(String),
    /// It is no program, or cannot be run here, as this message explains.
    Refused(String),
}

impl Skip {
    /// Whether another shard, or the same command run again, would give it a verdict.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Elsewhere | Self::Interrupted)
    }

    /// The part of its text that may come from a user.
    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Elsewhere | Self::Interrupted => None,
            Self::StoppedAfter(text) | Self::Refused(text) => Some(text),
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elsewhere => f.write_str(ELSEWHERE),
            Self::Interrupted => f.write_str(INTERRUPTED),
            Self::StoppedAfter(test) => write!(f, "{STOPPED_AFTER}{test}"),
            Self::Refused(message) => f.write_str(message),
        }
    }
}

impl From<Skip> for String {
    fn from(skip: Skip) -> Self {
        skip.to_string()
    }
}

impl From<String> for Skip {
    fn from(text: String) -> Self {
        match (text.as_str(), text.strip_prefix(STOPPED_AFTER)) {
            (ELSEWHERE, _) => Self::Elsewhere,
            (INTERRUPTED, _) => Self::Interrupted,
            (_, Some(test)) => Self::StoppedAfter(test.into()),
            (_, None) => Self::Refused(text),
        }
    }
}

impl From<Error> for Skip {
    fn from(error: Error) -> Self {
        if error.is_interrupt() {
            Self::Interrupted
        } else {
            Self::Refused(error.message)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reason_is_read_from_and_written_as_its_released_text() {
        for (skip, json) in [
            (Skip::Elsewhere, r#""in another shard""#),
            (Skip::Interrupted, r#""interrupted""#),
            (Skip::StoppedAfter("2".into()), r#""stopped after 2""#),
            (Skip::Refused("no program".into()), r#""no program""#),
        ] {
            assert_eq!(serde_json::to_string(&skip).unwrap(), json);
            assert_eq!(serde_json::from_str::<Skip>(json).unwrap(), skip);
        }
    }
}
