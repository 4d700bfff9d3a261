//! Remembers, for one command, why sources did not build.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::Source;
use crate::hash::{Hash, Hasher};

/// The compiler's messages for sources that were built ahead in vain. The cache does not keep every
/// failure, and one such as a compiler's timeout is too dear to find twice.
#[derive(Default)]
pub struct Rejections(Mutex<HashMap<Hash, String>>);

impl Rejections {
    pub fn add(&self, source: &Source, message: String) {
        let mut messages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        messages.insert(Self::key(source), message);
    }

    pub fn of(&self, source: &Source) -> Option<String> {
        let messages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        messages.get(&Self::key(source)).cloned()
    }

    fn key(source: &Source) -> Hash {
        Hasher::default()
            .add(source.hash().as_bytes())
            .add(&source.language.id)
            .add([source.pinned.into()])
            .add(&source.shown_name)
            .finish()
    }
}
