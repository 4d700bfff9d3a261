//! A problem's tests: planned, made, stored and found again.

mod drift;
mod make;
mod manifest;
mod open;
mod store;
mod tools;

pub use drift::drift;
pub use make::{disagreements, generated_input, make, make_unchecked, stream};
pub use manifest::GeneratedTests;
pub use open::Suite;
pub use store::{has_data, shown_folder, store};
pub use tools::ProblemTools;
