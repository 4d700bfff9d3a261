//! Looks for inputs that break a program: for `stress` a submission, for `audit` the mutants of right ones.

mod audit;
mod inputs;
mod mutate;
mod screen;
mod shrink;
mod stress;

pub use audit::{Audit, AuditOptions, Hole, SourceTally, audit};
pub use stress::{Counterexample, Stress, StressOptions, stress};
