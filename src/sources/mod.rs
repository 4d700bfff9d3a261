//! From a tree of files to the programs in it.

mod adding;
mod constants;
mod drivers;
mod folder;
mod gather;
mod go;
mod headers;
mod imports;
mod likeness;
mod neighbours;
mod outline;
mod packed;
mod project;
mod reader;
mod recognise;
mod tree;

pub use constants::Constants;
pub use drivers::{Convention, Harness, Linker, is_whole_program};
pub use gather::{MOST_BYTES, MOST_FILES, is_build_tree, is_clutter, is_code, is_header};
pub use likeness::Likeness;
pub use neighbours::loaded_by;
pub use outline::Outline;
pub use project::MAIN_NAMES;
pub use reader::Reading;
pub use recognise::{is_library, is_program, is_runnable};
pub use tree::Tree;
