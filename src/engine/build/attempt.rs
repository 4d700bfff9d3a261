//! One attempt to build a source: from the cache if it can be, else with or without a precompiled header.

use std::path::Path;

use super::compile::{Compilation, Compiled, current, is_note, key, write_program};
use super::failure::Failure;
use super::{crates, precompiled};
use crate::engine::language::{Source, Syntax};
use crate::engine::request::Request;
use crate::engine::toolchain::Toolchain;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    /// A first attempt among many, for all of which it is settled whether to precompile a header.
    Ahead,
    /// Under another standard, which is tried too seldom to repay a precompiled header.
    Fallback,
}

pub fn build(
    request: &Request,
    source: &Source,
    toolchain: &Toolchain,
    attempt: Attempt,
) -> Result<Compiled> {
    let language = &source.language;
    let debug_command = source
        .debug_build()
        .map(|debug| debug.command(&language.compile, &source.main_text()));
    let mut contents = source.hash().as_bytes().to_vec();
    contents.extend(
        debug_command
            .iter()
            .flat_map(|it| format!("{it:?}").into_bytes()),
    );
    if language.is_steered {
        contents.extend(format!("{:?}", request.id).into_bytes());
    }
    let key = key(request, toolchain, &contents)?;
    if let Some(entry) = current(request, key) {
        return Ok(Ok(entry));
    }
    if language.compile.is_empty() {
        let write = |folder: &Path| {
            let helpers =
                (language.files.iter()).map(|(name, text)| (name.as_ref(), text.as_bytes()));
            let own = (source.files.iter()).map(|(name, bytes)| (name.as_path(), &bytes[..]));
            (helpers.chain(own).filter(|(name, _)| !is_note(name)))
                .try_for_each(|(name, bytes)| write_program(&folder.join(name), bytes))
        };
        return request.engine.cache.put(key, write).map(Ok);
    }
    if !request.reuse.fresh
        && let Some(failure) =
            current(request, Failure::key(key, toolchain)).and_then(Failure::recall)
    {
        return Ok(Err(failure));
    }
    let header = match attempt {
        // The header is precompiled with the flags of a normal build.
        _ if debug_command.is_some() || !source.flags.is_empty() || language.is_steered => None,
        Attempt::First | Attempt::Ahead => precompiled::wanted_by(request, source),
        Attempt::Fallback => None,
    };
    if let Some(header) = &header
        && attempt == Attempt::First
        && precompiled::is_due(request, header, 1)
    {
        precompiled::build(request, header);
    }
    let (command, keep) = (
        debug_command.as_ref().unwrap_or(&language.compile),
        &language.keep,
    );
    let compilation = Compilation {
        request,
        source,
        toolchain,
        command,
        keep,
        header: header
            .as_ref()
            .and_then(|header| precompiled::ask_for(request, header)),
        key,
    };
    match language.syntax {
        Some(Syntax::Rust) => crates::compile(&compilation),
        _ => compilation.run(),
    }
}
