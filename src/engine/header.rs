//! What one request knows of a language's precompiled header. `precompiled` builds it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::cache::CacheEntry;
use super::language::Source;
use super::toolchain::Toolchain;
use crate::hash::Hash;

pub struct Header {
    /// A source of its language, whose only file is a stub that leads to the real header. The compiler
    /// reads the stub where it cannot use the precompiled file.
    pub stub: Source,
    pub command: Vec<String>,
    pub toolchain: Arc<Toolchain>,
    pub key: Hash,
    pub entry: OnceLock<CacheEntry>,
    /// A worker has begun to build it.
    pub is_claimed: AtomicBool,
}
