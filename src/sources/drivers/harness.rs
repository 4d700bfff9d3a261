//! What a problem says about how its solutions are built.

use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Harness {
    /// Sources in any languages, with the headers and data files that they need.
    pub drivers: Vec<PathBuf>,
    /// The function that the built-in driver for Python calls.
    pub function: Option<String>,
    pub convention: Convention,
    /// An ICPC `include/` folder.
    pub include: Option<PathBuf>,
    /// More words for the compiler, by extension.
    pub flags: BTreeMap<String, Vec<String>>,
}

/// Whose rules join a driver and a solution.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Convention {
    /// A solution's own `main` is set aside, and its functions need not be exported.
    #[default]
    Exercise,
    /// `EVAL` is defined, and a grader may know the solution by the task's name.
    Cms { task: String },
    /// The solution gets the header in front, and one grader serves C and C++.
    Dmoj { header: String, keeps_main: bool },
    /// The files may also be a mere library.
    Polygon,
}

impl Harness {
    pub fn has_drivers(&self) -> bool {
        !self.drivers.is_empty() || self.function.is_some()
    }

    /// Passes the name of a function on, if Python could define it.
    pub fn function_name(name: &str) -> Result<String, String> {
        let is_name = name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        match is_name {
            true => Ok(name.into()),
            false => Err("write the bare name of a function, such as two_sum".into()),
        }
    }
}
