//! A problem's tests: planned, made, stored and found again.

mod answerer;
mod budget;
mod candidates;
mod choose;
mod chosen;
mod dictionary;
mod drift;
mod enlarge;
mod libraries;
mod made_from;
mod make;
mod manifest;
mod new_test;
mod open;
mod packer;
mod recipe;
mod refused;
mod repeatable;
mod samples;
mod spread;
mod store;
mod tools;
mod weakness;

pub use answerer::Answerer;
pub use dictionary::{add_literals, dictionary};
pub use drift::drift;
pub use make::{agreed, make, make_unchecked};
pub use manifest::GeneratedTests;
pub use open::{Suite, older_stored_tests};
pub use recipe::{generated_input, generator_output};
pub use repeatable::stream;
pub use samples::disagreements;
pub use spread::Spread;
pub use store::{has_data, shown_folder, store};
pub use tools::ProblemTools;
