//! Paths that no program may read. Landlock cannot make exceptions within a grant, so a grant that holds
//! one is refused.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Secrets(Mutex<BTreeSet<PathBuf>>);

impl Secrets {
    pub fn add(&self, path: &Path) {
        let mut paths = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        paths.extend(path.canonicalize());
    }

    pub fn extend(&self, other: &Self) {
        let more = other
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(more);
    }

    pub fn vet(&self, grant: &Path) -> Result<()> {
        let paths = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // What lies beneath a path follows it directly in this order.
        match paths.range(grant.to_owned()..).next() {
            Some(secret) if secret.starts_with(grant) => Err(Error::judge(format!(
                "programs need to read {}, which would also show them {}; move it out of that folder",
                grant.display(),
                secret.display()
            ))),
            _ => Ok(()),
        }
    }
}
