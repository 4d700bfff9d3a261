//! From a tree of files to the programs in it.

mod adding;
mod constants;
mod gather;
mod headers;
mod included;
mod likeness;
mod outline;
mod project;
mod reader;
mod recognise;

pub use constants::Constants;
pub use gather::{MOST_BYTES, MOST_FILES, is_build_tree, is_clutter, is_code};
pub use included::Included;
pub use likeness::Likeness;
pub use outline::Outline;
pub use project::MAIN_NAMES;
pub use reader::Reading;
pub use recognise::is_program;
