//! From a file to something that runs: languages, compilation and the build cache.

mod build;
mod cache;
mod compile;
mod constants;
mod executable;
mod failure;
mod gather;
mod headers;
mod host;
mod include;
mod included;
mod java;
mod language;
mod layers;
mod machine;
mod names;
mod project;
mod reader;
mod recognise;
mod runnable;
mod source;
mod source_text;
pub mod tokens;
mod toolchain;
mod user_folder;

pub use cache::Entry;
pub use constants::Constants;
pub use gather::is_clutter;
pub use host::{Host, HostOptions};
pub use included::Included;
pub use language::{EXECUTABLE, Language, Languages};
pub use reader::Reading;
pub use recognise::is_program;
pub use runnable::Program;
pub use source::Source;
pub use tokens::Syntax;
