//! hideseek has no public Rust API. This library exists for the binary, the benchmark and the fuzzers,
//! and may change in any release.
#![doc(hidden)]
#![deny(unsafe_code)]

mod atomic_file;
pub mod blob;
pub mod check;
pub mod cli;
mod course;
mod error;
mod event;
mod executor;
mod export;
mod hash;
pub mod input;
mod judge;
mod name_filter;
mod parallel;
mod problem;
mod program;
#[path = "../reference/mod.rs"]
pub mod reference;
mod report;
mod results;
mod sandbox;
mod search;
mod spool;
mod suite;
mod text;
mod transcode;
mod units;
mod verify;
mod walk;

pub use problem::fuzz_spec;
