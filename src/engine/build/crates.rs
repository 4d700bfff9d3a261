//! Gives a Rust program its crates: its package's own library, and those in the folders of `--include`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::{Compilation, Compiled, current};
use crate::engine::language::cargo::{self, Package};
use crate::engine::language::{Languages, Source, Syntax};
use crate::error::{Context, Result};
use crate::hash::Hasher;

const LIBRARY: &str = "libown.rlib";

/// The source in the edition that its manifest states, if that is another and nobody chose one.
pub fn in_stated_edition(source: &Source, languages: &Languages) -> Option<Source> {
    if source.pinned || source.language.syntax != Some(Syntax::Rust) {
        return None;
    }
    let id = format!(
        "rust{}",
        Package::around(&source.files, &source.main)?.edition?
    );
    let language = languages
        .find(&id)
        .filter(|_| source.language.fallbacks.contains(&id))?;
    Some(Source {
        language: Arc::clone(language),
        ..source.clone()
    })
}

pub fn compile(program: &Compilation) -> Result<Compiled> {
    let (request, source) = (program.request, program.source);
    let is_used = |name: &str| {
        let mut sources = source.sources().into_iter();
        sources.any(|file| cargo::uses(&source.files[file], name))
    };
    let mut command = program.command.to_vec();
    for name in crates_in(&request.engine.includes) {
        if is_used(&name) {
            command.extend(["--extern".into(), name]);
        }
    }
    let package = Package::around(&source.files, &source.main).filter(|it| {
        it.library != source.main && source.files.contains_key(&it.library) && is_used(&it.name)
    });
    let Some(package) = package else {
        return Compilation {
            command: &command,
            ..*program
        }
        .run();
    };
    let key = Hasher::default()
        .add(program.key.as_bytes())
        .add(LIBRARY)
        .finish();
    let library = Compilation {
        source: &Source {
            main: package.library,
            ..source.clone()
        },
        command: &for_library(&command, &package.name),
        keep: &[LIBRARY.into()],
        key,
        ..*program
    };
    let built = match current(request, key).map_or_else(|| library.run(), |it| Ok(Ok(it)))? {
        Ok(built) => built,
        failed => return Ok(failed),
    };
    let mut source = source.clone();
    let bytes = std::fs::read(built.path.join(LIBRARY)).doing("read a library from the cache")?;
    source.files.insert(LIBRARY.into(), bytes);
    command.extend(["--extern".into(), format!("{}={LIBRARY}", package.name)]);
    Compilation {
        source: &source,
        command: &command,
        ..*program
    }
    .run()
}

fn for_library(command: &[String], name: &str) -> Vec<String> {
    let mut command = command.to_vec();
    for (flag, value) in [
        ("--crate-name", name),
        ("-o", LIBRARY),
        ("--crate-type", "rlib"),
    ] {
        match command.windows(2).position(|pair| pair[0] == flag) {
            Some(at) => command[at + 1] = value.into(),
            None => command.extend([flag.into(), value.into()]),
        }
    }
    command
}

/// Cargo puts a hash after each name, and makes shared libraries of macros.
fn crates_in(folders: &[PathBuf]) -> BTreeSet<String> {
    let entries = folders.iter().filter_map(|it| it.read_dir().ok()).flatten();
    let name_of = |entry: std::fs::DirEntry| {
        let file = entry.file_name().into_string().ok()?;
        let stem = file.strip_suffix(".rlib").or(file.strip_suffix(".so"))?;
        stem.strip_prefix("lib")?
            .split('-')
            .next()
            .map(String::from)
    };
    entries.flatten().filter_map(name_of).collect()
}
