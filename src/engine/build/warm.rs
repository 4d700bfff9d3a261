//! Decides whether a program's runs can be forks of an interpreter that is already up.

use std::sync::Arc;

use super::compile::write_program;
use crate::engine::cache::CacheEntry;
use crate::engine::job::Warmth;
use crate::engine::language::Source;
use crate::engine::request::Request;
use crate::engine::toolchain::Toolchain;
use crate::error::Result;
use crate::hash::Hasher;

const SCRIPT: &str = include_str!("../language/drivers/warm.py");

pub fn warmth(
    request: &Request,
    source: &Source,
    toolchain: &Toolchain,
    build: &CacheEntry,
) -> Result<Option<Arc<Warmth>>> {
    let language = &source.language;
    let Some((last, before)) = language
        .run
        .split_last()
        .filter(|_| language.warm && !language.is_packed)
    else {
        return Ok(None);
    };
    // The interpreter that stands by serves all programs, so nothing of this one may take part in its start.
    let names_the_program = |word: &String| {
        ["{dir}", "{main}", "{entry}", "{class_path}"]
            .iter()
            .any(|it| word.contains(it))
    };
    let is_plain = ["{dir}/{main}", "{main}"].contains(&last.as_str())
        && !before
            .iter()
            .chain(&language.run_env)
            .any(names_the_program)
        && source.libraries.is_empty();
    if !is_plain {
        return Ok(None);
    }
    // An interpreter that has changed gets a new path for the script, and so is started anew.
    let key = Hasher::default()
        .add(SCRIPT)
        .add(toolchain.fingerprint.as_bytes())
        .finish();
    let cache = &request.engine.cache;
    let entry = cache.get_or_put(key, |folder| {
        write_program(&folder.join(Warmth::SCRIPT), SCRIPT.as_bytes())
    })?;
    let position = toolchain.names.expand(before).len();
    Ok(Some(Arc::new(Warmth::new(
        entry,
        build.path.clone(),
        cache.root.clone(),
        position,
    ))))
}
