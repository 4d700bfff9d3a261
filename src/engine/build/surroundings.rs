//! What a program needs around it when it runs, beyond its own language's toolchain.
//!
//! A script chooses only among the interpreters that the user has installed. No path that it names is run
//! or granted on its word.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use crate::blob::Blob;
use crate::engine::language::{Language, SCRIPT, Source, executable};
use crate::engine::request::Request;
use crate::engine::toolchain::{Toolchain, which};
use crate::error::{Error, Result, own_result};
use crate::text;

#[derive(Default)]
pub struct Surroundings {
    /// The interpreted languages that its scripts name.
    pub languages: Vec<Arc<Language>>,
    /// Those of `languages`, and the shell's if the program may call it.
    pub toolchains: Vec<Arc<Toolchain>>,
    /// The command of a `#!` line that names no known language.
    pub interpreter: Vec<OsString>,
    /// The real file of that command.
    pub interpreter_file: Option<PathBuf>,
    /// The folders of its build that hold shared libraries.
    pub library_folders: BTreeSet<PathBuf>,
    /// Names in the working directory, and where each leads from the build.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Surroundings {
    pub fn of(request: &Request, source: &Source) -> Result<Self> {
        let mut around = Self::default();
        for (name, bytes) in &source.files {
            if bytes.starts_with(b"\x7fELF") && name.to_string_lossy().contains(".so") {
                around
                    .library_folders
                    .extend(name.parent().map(Path::to_owned));
            }
        }
        // Baekjoon runs programs from the root folder.
        if source
            .files
            .values()
            .any(|bytes| opens_relative_stdin(bytes))
        {
            around.links.push(("dev/stdin".into(), "/dev/stdin".into()));
        }
        if source.language.id == SCRIPT {
            around.find_interpreter(source)?;
        }
        if source.language.family() == "shell" && source.language.uses.is_empty() {
            (around.languages, around.toolchains) =
                named_toolchains(request, source)?.into_iter().unzip();
            around.links.extend(neighbours(source));
        }
        if source.language.calls_shell {
            let shell = request.engine.languages.named("shell")?;
            around.toolchains.push(request.toolchain(shell)?);
        }
        for toolchain in &around.toolchains {
            request.vet(&toolchain.grants)?;
        }
        request.vet(around.interpreter_file.as_slice())?;
        Ok(around)
    }

    fn find_interpreter(&mut self, source: &Source) -> Result<()> {
        let text = source.main_text();
        let words = executable::shebang(&text).unwrap_or_default();
        let name = words
            .first()
            .and_then(|it| it.rsplit('/').next())
            .unwrap_or_default();
        // A shim would need files of its own, which only a language's table can grant.
        let is_usable = |path: &PathBuf| {
            let real = path.canonicalize();
            real.is_ok_and(|it| it.starts_with("/usr/bin") || Blob::head_of(&it, 4) == b"\x7fELF")
        };
        let in_system = || Some(Path::new("/usr/bin").join(name)).filter(|it| it.is_file());
        let path = which(name).filter(is_usable).or_else(in_system).ok_or_else(|| {
            Error::missing_toolchain(format!(
                "{} is a script for `{}`, which is not on PATH or is a shim; install it, or add its language with --languages FILE",
                source.shown_name,
                text::visible(name.as_bytes(), 80)
            ))
        })?;
        self.interpreter_file = path.canonicalize().ok();
        self.interpreter.push(path.into());
        self.interpreter
            .extend(words.iter().skip(1).map(Into::into));
        Ok(())
    }
}

fn opens_relative_stdin(bytes: &[u8]) -> bool {
    let is_relative = |at: usize| !bytes[..at].ends_with(b"/") || bytes[..at].ends_with(b"./");
    memmem::find_iter(bytes, "dev/stdin").any(is_relative)
}

/// A script expects to be started in its own folder.
fn neighbours(source: &Source) -> BTreeSet<(PathBuf, PathBuf)> {
    let home = source.main.parent().unwrap_or(Path::new(""));
    let others = source.files.keys().filter(|name| **name != source.main);
    let link = |name: &PathBuf| Some((name.strip_prefix(home).ok()?.into(), name.clone()));
    others.filter_map(link).collect()
}

fn named_toolchains(
    request: &Request,
    source: &Source,
) -> Result<Vec<(Arc<Language>, Arc<Toolchain>)>> {
    let texts = source
        .files
        .values()
        .filter(|it| !executable::is_binary(it));
    let texts: Vec<_> = texts
        .map(|it| String::from_utf8_lossy(&it[..it.len().min(1 << 20)]))
        .collect();
    let words: HashSet<&str> = (texts.iter())
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()))
        .collect();
    let mut toolchains = Vec::new();
    for language in request.engine.languages.all() {
        let is_named = words.contains(&*language.tool)
            || (words.contains(&*language.id) && language.keep.is_empty());
        let is_interpreted = language
            .run
            .first()
            .is_some_and(|it| !it.starts_with("{dir}"));
        if is_named && is_interpreted && !language.is_packed && language.family() != "shell" {
            let toolchain = own_result(request.toolchain(language))?.ok();
            toolchains.extend(toolchain.map(|it| (Arc::clone(language), it)));
        }
    }
    Ok(toolchains)
}
