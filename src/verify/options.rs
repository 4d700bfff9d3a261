//! What the user asks of `verify`.

use crate::judge::Shard;
use crate::name_filter::NameFilter;

pub struct Options {
    /// What cannot be checked here fails instead of being skipped.
    pub strict: bool,
    /// Run every test, also after a label is proved.
    pub full: bool,
    pub shard: Option<Shard>,
    /// The submissions to check; all of them if there is no filter.
    pub only: Vec<NameFilter>,
}

impl Options {
    /// `name` is the submission's path, with or without `submissions/`.
    pub fn covers(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|filter| Self::matches(filter, name))
    }

    pub fn matches(filter: &NameFilter, name: &str) -> bool {
        let name = name.trim_start_matches("submissions/");
        filter.matches(name) || filter.matches(&format!("submissions/{name}"))
    }
}
