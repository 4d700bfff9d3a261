//! The CI checks of a problem: spec, samples, data, checker, reference and labelled submissions.

mod expectation;
mod gaps;
mod labels;
mod material;
mod options;
mod record;
mod time_range;
mod timing;
mod validator_tests;
mod verifier;

pub use gaps::{Gap, gaps};
pub use labels::{check as check_labels, reference_submission};
pub use material::warn_of_a_lax_checker;
pub use options::Options;
pub use record::{Check, ProblemChecks, Status, Verification};
pub use time_range::{End, TimeRange};
pub use verifier::Verifier;
