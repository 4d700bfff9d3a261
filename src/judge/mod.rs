//! Schedules runs, decides verdicts and scores, and derives missing time limits.

mod blank;
mod files;
mod hints;
mod judged;
mod points;
mod progress;
mod queue;
mod record;
mod replay;
mod retry;
mod schedule;
mod shard;
mod submission;
mod time_limit;
mod trial;
mod verdict;

pub use blank::grade_nothing;
pub use hints::{about_checker as hint_about_checker, about_files as hint_about_files};
pub use judged::{Judged, excerpt};
pub use record::{Grading, ShownLimits, SubmissionResult, TestResult};
pub use replay::{add_findings, replay};
pub use retry::{Retry, RetryPolicy};
pub use schedule::grade;
pub use shard::{ELSEWHERE, Shard};
pub use submission::{Submission, SubmissionOrigin};
pub use time_limit::derive_time_limit;
pub use trial::{CompiledSubmission, Judge};
