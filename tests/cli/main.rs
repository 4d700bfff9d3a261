//! Tests of the `hideseek` binary, as a user runs it.

mod builds;
mod built_in;
mod checkers;
mod class;
mod containment;
mod contests;
mod docs;
mod harness;
mod imported;
mod imports;
mod languages;
mod layers;
mod limits;
mod other_judges;
mod projects;
mod released;
mod report_files;
mod reports;
mod reuse;
mod rows;
mod search;
mod setter;
mod signals;
mod standards;
mod text;
mod tools;
