//! Looks for inputs that break a program: for `stress` a submission, for `audit` the mutants of right ones.
//!
//! A search is a sequence of phases: it *generates* or *climbs* until an input fails, and then *shrinks*
//! that one. Every phase judges through a `Target`, and ends when its `SearchBudget` does. An interrupt ends a
//! phase with what it has; an error of the machine's ends the search.

mod audit;
mod budget;
mod climb;
mod driver;
mod generate;
mod guessed_layout;
mod inputs;
mod mutate;
mod proposals;
mod record;
mod refine;
mod shrink;
mod sources;
mod target;
mod tried;

pub use audit::{Audit, AuditOptions, Hole, SourceTally, audit};
pub use driver::{StressOptions, slowest, stress};
pub use record::{Counterexample, Shrinking, Slowest, Stress};
pub use sources::InputOptions;
pub use target::test_of;
pub use tried::Tried;
