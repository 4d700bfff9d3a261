//! hideseek has no public Rust API. This library exists for the binary, the tests, the benchmark and the
//! fuzzers, and may change in any release.
#![doc(hidden)]
#![deny(unsafe_code)]

mod atomic_file;
pub mod blob;
mod bulk;
pub mod check;
pub mod cli;
mod course;
mod engine;
mod error;
mod event;
mod export;
mod hash;
pub mod input;
mod judge;
mod lfs;
mod name_filter;
mod parallel;
mod problem;
#[path = "../reference/mod.rs"]
pub mod reference;
mod report;
mod requests;
mod results;
mod sandbox;
mod search;
mod serve;
mod sources;
mod spool;
mod suite;
mod temporary;
mod text;
mod transcode;
mod units;
mod user_folder;
mod verify;
mod walk;

pub use engine::{Engine, EngineOptions, Request, Reuse};
pub use event::Events;
pub use problem::{Problem, Test, Verdict, fuzz_spec};
pub use requests::{GradeRequest, ReadyProblem};
