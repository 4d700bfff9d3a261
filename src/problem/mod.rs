//! The [`Problem`] model, and one loader for each format that builds it.

mod archive;
mod beside;
mod by_name;
mod cms;
pub mod companion;
mod compressed;
mod data;
mod dmoj;
pub mod edit;
pub mod embedded;
mod format;
mod hydro;
mod icpc;
mod invocation;
mod label;
mod listed;
mod locate;
mod loose;
mod model;
mod named_checker;
mod native;
mod own_tests;
mod polygon;
mod scoring;
mod settings;
mod spec;
mod spec_file;
pub mod statement;
mod typed;
mod validator_tests;
mod verdict;
mod yaml;

pub use archive::{Archive, Bounds, Unzipped, is_archive, unzip};
pub use data::listed;
pub use invocation::Invocation;
pub use label::{Labelled, PARTIALLY_ACCEPTED, Rule, ScoreRule, entries};
pub use locate::{
    Location, load_for_new_inputs, local_problems, locate, locate_from, problems_here, problems_in,
};
pub use model::{
    Budget, Generator, Group, Pinned, Plan, Problem, ProgramFile, Reference, Storage, Test, Tests,
    ValidatorTest, Validity, default_limits,
};
pub use named_checker::checker_by_word;
pub use native::{SPEC, WrittenSettings, fuzz_spec};
pub use own_tests::keep_own_tests;
pub use scoring::{
    Aggregation, Credit, GroupScore, Scoring, Subtask, rounded, whole_if_possible, whole_or_null,
};
pub use settings::Settings;
pub use spec::{Arguments, schema};
pub use spec_file::SpecFile;
pub use typed::typed_input;
pub use verdict::Verdict;
