//! Looks for inputs that break a program: for `stress` a submission, for `audit` the mutants of right ones.

mod answers;
mod audit;
mod first_failure;
mod guessed_layout;
mod inputs;
mod mutate;
mod proposals;
mod record;
mod refine;
mod shrink;
mod slowest;
mod sources;
mod stress;
mod tried;

pub use answers::test_of;
pub use audit::{Audit, AuditOptions, Hole, SourceTally, audit};
pub use inputs::InputOptions;
pub use record::{Counterexample, Shrinking, Slowest, Stress};
pub use slowest::slowest;
pub use stress::{StressOptions, stress};
pub use tried::Tried;
