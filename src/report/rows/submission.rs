//! One submission's row.

use crate::judge::SubmissionResult;
use crate::report::phrase;

pub struct SubmissionRow<'a> {
    pub result: &'a SubmissionResult,
    pub name: String,
    /// `75/100`, or blank.
    pub score: String,
    /// There are none without tests.
    pub figures: Option<Figures>,
    pub cause: String,
}

pub struct Figures {
    /// `7/8`.
    pub passed: String,
    pub slowest: String,
    pub peak: String,
}

impl<'a> SubmissionRow<'a> {
    pub(super) fn of(result: &'a SubmissionResult) -> Self {
        Self {
            result,
            name: phrase::name(result),
            score: phrase::grade(result),
            figures: (!result.tests.is_empty()).then(|| Figures {
                passed: format!("{}/{}", result.passed(), result.tests.len()),
                slowest: phrase::time(result.slowest_ms()),
                peak: phrase::memory(result.peak_kib()),
            }),
            cause: phrase::cause(result),
        }
    }
}
