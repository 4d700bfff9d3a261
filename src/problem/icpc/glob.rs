//! The patterns of `submissions.yaml`: `*` within a name, and `{a,b}`.

use globset::{GlobBuilder, GlobSet};

const LONGEST: usize = 4096;
/// This also bounds how deeply braces nest.
const MOST_BRACES: usize = 32;

pub struct Glob(GlobSet);

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.contains("**") || pattern.contains('[') {
            return Err(format!(
                "the pattern `{pattern}` uses `**` or `[`; write it with `*` and `{{a,b}}` only"
            ));
        }
        let too_large = "this pattern is too long or has too many alternatives; split it up";
        if pattern.len() > LONGEST || pattern.matches('{').count() > MOST_BRACES {
            return Err(too_large.into());
        }
        // The format gives `?` no special meaning.
        let glob = GlobBuilder::new(&pattern.trim_end_matches('/').replace('?', "[?]"))
            .literal_separator(true)
            .backslash_escape(false)
            .empty_alternates(true)
            .build()
            .map_err(|_| format!("the braces of `{pattern}` do not match; close each one"))?;
        let set = GlobSet::builder().add(glob).build();
        set.map(Self).map_err(|_| too_large.into())
    }

    /// Whether it matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.0.is_match(path) || folders.any(|folder| self.0.is_match(folder))
    }
}
