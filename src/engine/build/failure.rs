//! A build that failed, and its place in the cache.

use std::fs;

use crate::engine::cache::CacheEntry;
use crate::engine::language::Source;
use crate::engine::language::file_names::FileNames;
use crate::engine::request::Request;
use crate::engine::toolchain::Toolchain;
use crate::error::Context;
use crate::hash::{Hash, Hasher};

/// Lists the system headers that a build read, after a line with the hash of their identities.
pub const HEADERS: &str = ".headers";
const MESSAGE: &str = "message";

pub struct Failure {
    /// What the compiler said, with files named as in the build folder.
    pub message: String,
    /// The compiler ran out of its time, memory or output, which another standard would not change.
    pub hit_limit: bool,
    /// Where to keep it, if it is new and the same build would fail in the same way again.
    pub key: Option<Hash>,
    /// The record of the system headers that the compiler read.
    pub headers: String,
}

impl Failure {
    /// A failure may be due to what the compiler could not read, so its key covers the granted folders too.
    pub fn key(build: Hash, toolchain: &Toolchain) -> Hash {
        let mut hasher = Hasher::default();
        hasher.add("failure").add(build.as_bytes());
        toolchain
            .grants
            .iter()
            .for_each(|path| _ = hasher.add_stamp(path));
        hasher.finish()
    }

    pub fn recall(entry: CacheEntry) -> Option<Self> {
        let message = fs::read_to_string(entry.path.join(MESSAGE)).ok()?;
        Some(Self {
            message,
            hit_limit: false,
            key: None,
            headers: String::new(),
        })
    }

    /// Call this only once the toolchain is proved, or the failure would outlive the toolchain's repair.
    pub fn remember(&self, request: &Request) {
        let Some(key) = self.key else { return };
        // A failure that cannot be kept is merely found again.
        let _ = request.engine.cache.put(key, |folder| {
            fs::write(folder.join(MESSAGE), &self.message).writing(folder)?;
            fs::write(folder.join(HEADERS), &self.headers).writing(folder)
        });
    }

    /// The message for the user.
    pub fn explain(&self, source: &Source) -> String {
        if source.language.quotes_compiler {
            return self.message.clone();
        }
        let renamed = FileNames::of(source).rename_main(self.message.as_bytes());
        let message = String::from_utf8_lossy(&renamed).into_owned();
        if source.language.lacks_library(&self.message) {
            return message
                + "\nIf that is in a library of yours, name its folder with --include DIR.";
        }
        message
    }
}
