//! What `--include` held when tests were made, since the problem's programs may have used it.

use std::collections::BTreeMap;

use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::engine::files_beneath;
use crate::error::{Context, Result};
use crate::hash::Hasher;
use crate::transcode;

/// The hash of each file or folder that lies directly in a library folder, by its name. It is the same on
/// any machine.
pub type LibraryHashes = BTreeMap<String, String>;

pub fn library_hashes(tools: &ProblemTools) -> Result<LibraryHashes> {
    let mut hashers = BTreeMap::<String, Hasher>::new();
    for folder in &tools.request.engine.includes {
        for file in files_beneath(folder) {
            let (path, name) = (
                file.path(),
                file.path().strip_prefix(folder).reading(folder)?,
            );
            let saved = Blob::open(path).reading(path)?;
            let tidied = transcode::tidied(&saved).reading(path)?.unwrap_or(saved);
            let top = name.iter().next().unwrap_or_default().to_string_lossy();
            (hashers.entry(top.into()).or_default())
                .add(name.as_os_str().as_encoded_bytes())
                .add(tidied.hash().reading(path)?.as_bytes());
        }
    }
    let hashes = hashers.into_iter();
    Ok(hashes
        .map(|(name, it)| (name, it.finish().to_string()))
        .collect())
}

/// Names a library that is at hand now and has changed. Stored tests need none, so a missing one is no fault.
pub fn changed_library(tools: &ProblemTools, recorded: &LibraryHashes) -> Result<Option<String>> {
    if recorded.is_empty() {
        return Ok(None);
    }
    let mut present = library_hashes(tools)?.into_iter();
    let changed = present.find(|(name, hash)| recorded.get(name).is_some_and(|it| it != hash));
    Ok(changed.map(|(name, _)| format!("it was made with another version of the library {name}")))
}
