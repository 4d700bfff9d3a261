//! What `grade` or `verify` found.

use crate::error::Exit;
use crate::judge::Grading;
use crate::verify::Verification;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a command has only one")]
pub enum Results {
    Grade(Grading),
    Verify(Verification),
}

impl Results {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Grade(grading) => grading.exit(),
            Self::Verify(verification) => verification.exit(),
        }
    }
}
