//! Builds and runs programs, for any number of pieces of work at once.
//!
//! An [`Engine`] lives long. It owns what is dear to make and safe to share: launchers, toolchains, the
//! caches, and the queue that admits work to the machine. It remembers successes, and never an error.
//!
//! A [`Request`] is one piece of work, such as a command. It owns its cancellation, its events and all that
//! it has learnt of its own sources, and that goes when it is dropped.
//!
//! ```text
//! let engine = Engine::new(&options, &events)?;
//! let request = Request::new(&engine, reuse, events)?;
//! let program = request.build(&source)?.expect("it compiles");
//! let outcome = request.run(&program.job(limits, ["an argument"]))?;
//! ```
//!
//! An `Err` from either call is never the program's doing: it is an interrupt, or a fault of the machine
//! or the toolchain.

mod build;
mod cache;
mod header;
mod identity;
mod job;
mod language;
mod lasting;
mod libraries;
mod memo;
mod queue;
mod recent;
mod request;
mod runs;
mod secrets;
mod signals;
mod store;
mod toolchain;

pub use build::{Batcher, Program};
pub use cache::CacheEntry;
pub use job::{Interactor, Io, Job, Outcome, Timing};
pub use language::{
    EXECUTABLE, Files, Language, Languages, SCRIPT, Source, Syntax, cargo, executable, includes,
    java, one_for_each_name, safety_limits, source_text, stderr_excerpt, tokens,
};
pub use lasting::{Engine, EngineOptions};
pub use libraries::files_beneath;
pub use recent::Recent;
pub use request::{Request, Reuse};
