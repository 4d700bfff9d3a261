//! Writes a format as one C++ file, which accepts exactly the inputs that `check` accepts.
//!
//! The file starts with the fixed code in `library/` and that of the words in use. Then `reader`
//! writes the layout as a function that fills a table, and `checks` writes the constraints.

mod checks;
mod program;
mod reader;

#[cfg(test)]
pub use program::{Library, namespace};
pub use program::{ValidatorProtocol, validator};
