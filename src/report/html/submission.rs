//! One result as a part of a page, for the person who submitted it.

use askama::Template;

use super::parts;
use crate::judge::{SubmissionResult, TestResult};
use crate::report::{phrase, scrub};

#[derive(Template)]
#[template(path = "submission.html")]
struct Fragment<'a> {
    result: &'a SubmissionResult,
    failures: Vec<&'a TestResult>,
}

/// It shows all that `result` holds of its tests, so hide the hidden ones first.
pub fn submission_html(mut result: SubmissionResult) -> askama::Result<String> {
    parts::hide_the_judges_words(&mut result);
    scrub::submission(&mut result);
    let failures = phrase::telling_failures(&result);
    let result = &result;
    Fragment { result, failures }.render()
}
