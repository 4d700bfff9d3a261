//! Chooses tests or submissions by a glob on the command line.

use std::path::Path;
use std::str::FromStr;

use globset::{Glob, GlobMatcher};

#[derive(Debug, Clone)]
pub struct NameFilter {
    pub pattern: String,
    /// A name may hold characters that make no valid glob, and then stands only for itself.
    glob: Option<GlobMatcher>,
}

impl FromStr for NameFilter {
    type Err = std::convert::Infallible;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        let glob = Glob::new(pattern.trim_end_matches('/'))
            .ok()
            .map(|glob| glob.compile_matcher());
        Ok(Self {
            pattern: pattern.into(),
            glob,
        })
    }
}

impl NameFilter {
    /// Whether it matches the name, the name's last part, or a folder that the name begins with.
    pub fn matches(&self, name: &str) -> bool {
        let path = Path::new(name);
        let mut parts = path
            .ancestors()
            .filter(|part| *part != Path::new(""))
            .chain(path.file_name().map(Path::new));
        name == self.pattern
            || self
                .glob
                .as_ref()
                .is_some_and(|glob| parts.any(|part| glob.is_match(part)))
    }
}
