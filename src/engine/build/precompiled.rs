//! A language's precompiled header, which is built only once it is likely to repay its cost.
//!
//! Building it takes about as long as four plain builds, and saves about two thirds of each later one.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::compile::{self, Compilation};
use crate::engine::cache::CacheEntry;
use crate::engine::header::Header;
use crate::engine::language::{Precompile, Source, Syntax, tokens};
use crate::engine::request::Request;
use crate::error::Result;

/// After this many sources have done without the header, more are likely to follow.
const HABIT: u64 = 2;
/// The time that the header takes to build, in plain builds.
const COST: usize = 4;
/// This many builds with the header save as much time as it took.
const BREAK_EVEN: usize = 6;

/// The header that `source` could use, whether or not it is built.
pub fn wanted_by(request: &Request, source: &Source) -> Option<Arc<Header>> {
    let precompile = source.language.precompile.as_ref()?;
    if precompile.command.is_empty() || !begins_with(source, &precompile.header) {
        return None;
    }
    let look_up = || look_up(request, source, precompile).map(Arc::new);
    let id = &source.language.id;
    (request
        .headers
        .get(id, &request.cancellation, |_| true, look_up))
    .ok()
}

fn look_up(request: &Request, like: &Source, precompile: &Precompile) -> Result<Header> {
    let toolchain = request.toolchain(&like.language)?;
    let key = compile::key(request, &toolchain, format!("{precompile:?}").as_bytes())?;
    let name = PathBuf::from(&precompile.header);
    let text = format!(
        "#pragma GCC system_header\n#include_next <{}>\n",
        precompile.header
    );
    Ok(Header {
        stub: Source::new(&like.language, [(name.clone(), text.into())].into(), name),
        command: precompile.command.clone(),
        toolchain,
        key,
        entry: compile::current(request, key).map_or_else(OnceLock::new, OnceLock::from),
        is_claimed: AtomicBool::new(false),
    })
}

/// Whether to build it now, when it is known that this many sources are about to want it.
pub fn is_due(request: &Request, header: &Header, sources: usize) -> bool {
    let built_meanwhile = COST * (request.engine.workers - 1);
    header.entry.get().is_none()
        && (sources >= built_meanwhile + BREAK_EVEN
            || request.engine.cache.misses(header.key) >= HABIT)
}

/// Returns at once if another worker is at it, since a plain build is sooner than waiting.
pub fn build(request: &Request, header: &Header) {
    if header.is_claimed.swap(true, Ordering::Relaxed) {
        return;
    }
    let name = header.key.to_string();
    let Some(_held) = request.engine.builds.try_hold(&name) else {
        return;
    };
    let compilation = Compilation {
        request,
        source: &header.stub,
        toolchain: &header.toolchain,
        command: &header.command,
        keep: &[],
        header: None,
        key: header.key,
    };
    // Sources build without the header too, so its failure is no error.
    if let Ok(Ok(entry)) = compilation.run() {
        header.entry.get_or_init(|| entry);
    }
    // A header that fails or is evicted must be earned anew, or every command would pay for it.
    request.engine.cache.forget_misses(header.key);
}

/// Its folder, if it is built. If not, this counts towards building it.
pub fn ask_for<'a>(request: &Request, header: &'a Header) -> Option<&'a CacheEntry> {
    let entry = header.entry.get();
    if entry.is_none() {
        request.engine.cache.count_miss(header.key);
    }
    entry
}

/// A macro or pragma before the header could change its meaning, so then it is compiled afresh.
fn begins_with(source: &Source, header: &str) -> bool {
    let text = source.main_text();
    let Some(at) = text.find(&format!("<{header}>")) else {
        return false;
    };
    let before = text[..at].trim_end().strip_suffix("#include");
    before
        .is_some_and(|before| !before.contains('#') && tokens::tokens(before, Syntax::C).is_empty())
}
