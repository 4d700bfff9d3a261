//! The wording for the checks of `verify`.

use super::submissions::{explanation, isolation, marks};
use crate::verify::{Check, Gap, Status, Verification};

pub fn has_failed(check: &Check) -> bool {
    !matches!(check.status, Status::Passed | Status::Skipped)
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Skipped => "skipped",
        Status::Failed | Status::Unreadable => "FAILED",
        Status::Error => "ERROR",
    }
}

/// A failed check in full.
pub fn check_failure(check: &Check) -> String {
    let explanation = check.result.as_ref().map(explanation).unwrap_or_default();
    let message = check.message.trim_end();
    if message.contains(explanation.trim_end()) {
        format!("{message}\n")
    } else {
        format!("{message}\n{explanation}")
    }
}

/// It is empty if nothing is lacking.
pub fn lacks(gaps: &[Gap]) -> String {
    let gaps = Vec::from_iter(gaps.iter().map(Gap::to_string));
    match gaps.is_empty() {
        true => String::new(),
        false => format!("lacks {}", gaps.join(", ")),
    }
}

pub fn check_summary(verification: &Verification) -> String {
    let with = |status| {
        verification
            .checks()
            .filter(|check| check.status == status)
            .count()
    };
    let failed = verification
        .checks()
        .filter(|check| has_failed(check))
        .count();
    format!(
        "{} passed, {failed} failed, {} skipped",
        with(Status::Passed),
        with(Status::Skipped)
    )
}

/// The isolation and the marks.
pub fn check_notes(verification: &Verification) -> Vec<String> {
    let isolation = isolation(
        verification
            .checks()
            .filter_map(|check| check.result.as_ref()),
    );
    isolation
        .into_iter()
        .chain(marks(verification.incomplete, verification.shard))
        .collect()
}
