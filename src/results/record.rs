//! What `grade` or `verify` found.

use super::grading::Grading;
use crate::error::Exit;
use crate::verify::Verification;

/// Raised only when a field is removed or changes its meaning.
pub const SCHEMA: u64 = 1;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a command has only one")]
pub enum Results {
    Grade(Grading),
    Verify(Verification),
}

impl Results {
    pub fn is_incomplete(&self) -> bool {
        match self {
            Self::Grade(grading) => grading.incomplete,
            Self::Verify(verification) => verification.incomplete,
        }
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Grade(grading) => grading.exit(),
            Self::Verify(verification) => verification.exit(),
        }
    }
}
