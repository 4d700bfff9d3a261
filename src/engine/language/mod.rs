//! The table of languages, a program's sources, and what can be read from them without a toolchain.

pub mod cargo;
pub(super) mod crash;
mod debug;
mod entry;
pub mod executable;
pub(super) mod file_names;
pub mod includes;
pub mod java;
mod layers;
pub(super) mod names;
mod source;
pub mod source_text;
mod table;
pub mod tokens;

pub use crash::stderr_excerpt;
pub use debug::safety_limits;
pub use entry::{Language, Precompile};
pub use includes::Files;
pub use source::Source;
pub use table::{EXECUTABLE, Languages, SCRIPT, one_for_each_name};
pub use tokens::Syntax;
