//! Runs jobs, and remembers their outcomes so that nothing is done twice.

mod io;
mod job;
mod launch;
mod machine;
mod pool;
mod probe;
mod runner;
mod store;

pub use io::Io;
pub use job::{Interactor, Job, Outcome, Timing};
pub use runner::{Executor, Reuse};
pub use store::Store;
