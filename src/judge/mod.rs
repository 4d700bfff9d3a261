//! Schedules runs, decides verdicts and scores, and derives missing time limits. It knows no students.

mod blank;
mod files;
mod hints;
mod judged;
mod judging;
mod progress;
mod queue;
mod record;
mod replay;
mod retry;
mod schedule;
mod shard;
mod skip;
mod submission;
mod time_limit;
mod trial;
mod verdict;

pub use blank::grade_nothing;
pub use hints::{about_checker as hint_about_checker, about_files as hint_about_files};
pub use judged::{Judged, excerpt};
pub use judging::Judge;
pub use record::{ShownLimits, SubmissionResult, TestResult};
pub use replay::{add_findings, replay};
pub use retry::{Retry, RetryPolicy};
pub use schedule::grade;
pub use shard::Shard;
pub use skip::Skip;
pub use submission::{Submission, SubmissionOrigin};
pub use time_limit::derive_time_limit;
pub use trial::CompiledSubmission;
