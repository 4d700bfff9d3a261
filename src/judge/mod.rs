//! Schedules runs, decides verdicts and scores, and derives missing time limits.

mod record;
mod schedule;
mod shard;
mod submission;
mod time_limit;
mod trial;
mod verdict;

pub use record::{Grading, ShownLimits, SubmissionResult, TestResult};
pub use schedule::{each_in_order, grade, grade_nothing};
pub use shard::{ELSEWHERE, Shard};
pub use submission::{Submission, SubmissionOrigin, submissions};
pub use time_limit::derive_time_limit;
pub use trial::{CompiledSubmission, Judge, Judged, RetryPolicy, excerpt};
