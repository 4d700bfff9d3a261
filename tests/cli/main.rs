//! Tests of the `hideseek` binary, as a user runs it.

mod builds;
mod built_in;
mod containment;
mod docs;
mod harness;
mod languages;
mod limits;
mod rows;
mod search;
mod setter;
mod tools;
