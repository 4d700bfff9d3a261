//! From a source to a program that is ready to run.

mod ahead;
mod attempt;
mod batch;
mod compile;
mod crates;
mod failure;
mod include;
mod loading;
mod precompiled;
mod program;
mod standards;
mod surroundings;
mod warm;

pub use batch::Batcher;
pub use program::Program;
