//! The problem's own code that is built with a solution: drivers, other judges' graders, and ICPC's `include/`.
//!
//! A solution stays as it was handed in until it is built. So what is hashed, compared with a classmate's or
//! mutated is only ever its author's code.
//!
//! ```text
//! let linker = Linker::read(&problem.harness, languages, encoding, constants, is_legal)?;
//! request.build(&linker.link(&solution)?.source)
//! ```

mod blame;
mod edits;
mod harness;
mod included;
mod joining;
mod linker;

pub use blame::is_whole_program;
pub use harness::{Convention, Harness};
pub use linker::Linker;
