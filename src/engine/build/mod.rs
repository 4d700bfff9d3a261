//! From a source to a program that is ready to run.

mod ahead;
mod attempt;
mod batch;
mod compile;
mod failure;
mod include;
mod precompiled;
mod program;
mod standards;

pub use batch::Batcher;
pub use program::Program;
