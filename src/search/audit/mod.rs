//! Measures a problem's tests: the bounds they reach, and the mistakes that they would let through.

mod killing_inputs;
mod mutant;
mod record;
mod solutions;
mod steps;

pub use record::{Audit, Hole, SourceTally};
pub use steps::{AuditOptions, audit};
