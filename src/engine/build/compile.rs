//! Compiles a source in the sandbox and keeps the result in the cache.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Failure, HEADERS};
use super::include;
use crate::engine::cache::CacheEntry;
use crate::engine::job::Job;
use crate::engine::job::ending::{Ended, low_ceilings};
use crate::engine::language::{Source, Syntax, crash};
use crate::engine::request::Request;
use crate::engine::toolchain::Toolchain;
use crate::error::{Context, Result};
use crate::hash::{Hash, Hasher};
use crate::sandbox::{Command, Limits, Run, Stderr};
use crate::text;
use crate::units::ByteSize;
use crate::walk::files_in;

fn limits() -> Limits {
    Limits::new(
        Duration::from_secs(60),
        ByteSize::mib(2048),
        ByteSize::mib(256),
        128,
    )
}

/// The file of a build that holds its compiler's telling warnings.
pub const WARNINGS: &str = ".warnings";

/// Of a compiler that is quoted, this much is kept.
const LONGEST_QUOTE: u64 = 256 << 10;

/// Whether the name is taken by one of the engine's own notes on a build, which no source may forge.
pub fn is_note(name: &Path) -> bool {
    name.starts_with(HEADERS) || name.starts_with(WARNINGS)
}

pub type Compiled = Result<CacheEntry, Failure>;

/// Whether the source needs a compiler and the cache has nothing on it. It is quick, and checks no entry.
pub fn is_new(request: &Request, source: &Source) -> Result<bool> {
    if source.language.compile.is_empty() {
        return Ok(false);
    }
    let toolchain = request.toolchain(&source.language)?;
    let key = key(request, &toolchain, source.hash().as_bytes())?;
    Ok(!request.engine.cache.has(key) && !request.engine.cache.has(Failure::key(key, &toolchain)))
}

pub fn key(request: &Request, toolchain: &Toolchain, contents: &[u8]) -> Result<Hash> {
    // What was compiled without isolation may have read anything.
    let isolation = request.isolation()? as u8;
    Ok(Hasher::default()
        .add("build")
        .add([isolation])
        .add(toolchain.fingerprint.as_bytes())
        .add(request.includes.hash().as_bytes())
        // Under a low limit `hello` is built afresh, which shows whether the compiler still works.
        .add(format!("{:?}", low_ceilings(&limits(), true)))
        .add(contents)
        .finish())
}

/// The cached build, unless a system header has changed since.
pub fn current(request: &Request, key: Hash) -> Option<CacheEntry> {
    let entry = request.engine.cache.get(key)?;
    let recorded = fs::read_to_string(entry.path.join(HEADERS)).unwrap_or_default();
    if recorded.is_empty() || recorded == header_record(recorded.lines().skip(1).collect()) {
        return Some(entry);
    }
    request.engine.cache.remove(key);
    None
}

fn header_record(mut paths: Vec<&str>) -> String {
    paths.sort_unstable();
    paths.dedup();
    let mut hasher = Hasher::default();
    paths
        .iter()
        .for_each(|path| _ = hasher.add_stamp(Path::new(path)));
    format!("{}\n{}", hasher.finish(), paths.join("\n"))
}

/// One run of a compiler.
pub struct Compilation<'a> {
    pub request: &'a Request,
    pub source: &'a Source,
    pub toolchain: &'a Toolchain,
    /// From the language table, with its names not yet filled in.
    pub command: &'a [String],
    /// The files that make up the build; all of them if there are none.
    pub keep: &'a [String],
    /// A precompiled header to use.
    pub header: Option<&'a CacheEntry>,
    /// Where the build goes in the cache.
    pub key: Hash,
}

impl Compilation<'_> {
    pub fn run(&self) -> Result<Compiled> {
        self.request.compile(
            &limits(),
            |scratch| self.plan(scratch),
            |scratch, run| self.collect(scratch, run),
        )
    }

    /// Writes the sources into `scratch`, and returns the compiler's job.
    fn plan(&self, scratch: &Path) -> Result<Job> {
        let Self {
            request,
            source,
            toolchain,
            ..
        } = self;
        let language = &source.language;
        let for_debugging = source.debug_build().into_iter().flat_map(|it| &it.files);
        let more_sources = source.unbuffering().into_iter().flat_map(|it| &it.sources);
        for (name, text) in (language.files.iter().chain(for_debugging)).chain(more_sources.clone())
        {
            write_program(&scratch.join(name), text.as_bytes())?;
        }
        for (name, bytes) in &source.files {
            write_program(&scratch.join(name), bytes)?;
        }
        let more_sources = more_sources.map(|(name, _)| Path::new(name));
        let mut names = toolchain.names.clone();
        names.set("main", operand(&source.main)).set_all(
            "sources",
            source
                .sources()
                .into_iter()
                .chain(more_sources)
                .map(operand),
        );
        names.set(
            "class_path",
            include::class_path(Path::new("."), &request.engine.includes),
        );
        let mut searched = request.engine.includes.clone();
        if language.syntax == Some(Syntax::C) {
            searched.extend(include::stand_in_folders(
                source,
                &request.engine.includes,
                scratch,
            )?);
        }
        let include_flags = include::flags(language, &searched, scratch)?;
        let flags = match source.flags.is_empty() {
            true => &language.flags,
            false => &source.flags,
        };
        names.set_all("flags", flags);
        let flags_at_the_end = match self.command.iter().any(|word| word == "{flags}") {
            true => &[][..],
            false => flags,
        };
        let mut command = Command {
            argv: [
                names.expand(self.command),
                names.expand(&language.standard),
                include_flags,
                flags_at_the_end.iter().map(Into::into).collect(),
            ]
            .concat(),
            env: [
                names.environment(&language.env),
                vec![toolchain.search_path.clone()],
            ]
            .concat(),
            grants: [&toolchain.grants[..], &request.engine.includes].concat(),
            compiler: true,
            steered: language.is_steered,
        };
        command
            .env
            .extend(include::variable(language, &request.engine.includes));
        if let Some(header) = self.header {
            command
                .argv
                .splice(1..1, ["-I".into(), header.path.clone().into()]);
            command.grants.push(header.path.clone());
        }
        let mut job = Job::new(toolchain.fingerprint, command, limits());
        if language.quotes_compiler {
            job.limits.stderr = Stderr::Merged;
        }
        Ok(job)
    }

    fn printed(&self, scratch: &Path, run: &Run) -> Result<String> {
        let stdout = |most| (run.stdout.slice(0, most)).doing("read the compiler's output");
        let printed = match self.source.language.quotes_compiler {
            true => String::from_utf8_lossy(&stdout(LONGEST_QUOTE)?).into_owned(),
            false => text::visible_lines(&[&stdout(8192)?[..], &run.stderr].concat(), 40, 200),
        };
        Ok(printed.replace(&format!("{}/", scratch.display()), ""))
    }

    /// Moves the build from `scratch` into the cache, or says why there is none.
    fn collect(&self, scratch: &Path, run: &Run) -> Result<Compiled> {
        let language = &self.source.language;
        let printed = self.printed(scratch, run)?;
        let mut made = files_in(scratch).doing("list the compiler's output")?;
        made.retain(|name| !is_note(name));
        // A list that the submitter wrote could name any file, and the record would tell of it.
        let is_compilers =
            |name: &&PathBuf| !language.is_steered && !self.source.files.contains_key(*name);
        let headers = system_headers(scratch, made.iter().filter(is_compilers), self.header);
        let lacking = self
            .keep
            .iter()
            .find(|name| !made.iter().any(|made| made.starts_with(name)));
        let ending = run.exit_code(&limits());
        let message = match (&ending, lacking) {
            (Ok(0), None) => {
                let warnings = match language.quotes_compiler {
                    true => printed,
                    false => crash::telling_warnings(&run.stderr, &language.findings),
                };
                let fill = |folder: &Path| {
                    store(scratch, &made, self.keep, folder)?;
                    let notes = [(HEADERS, &headers), (WARNINGS, &warnings)].into_iter();
                    (notes.filter(|(_, text)| !text.is_empty())).try_for_each(|(name, text)| {
                        fs::write(folder.join(name), text).writing(folder)
                    })
                };
                return self.request.engine.cache.put(self.key, fill).map(Ok);
            }
            (Ok(0), Some(name)) => format!("the compiler made no `{name}`\n{printed}"),
            (Ok(code), _) if printed.is_empty() => format!("the compiler exited with code {code}"),
            (Ok(_), _) => printed,
            (Err(cause), _) => format!("the compiler {cause}\n{printed}"),
        };
        let ended = Ended {
            run,
            limits: &limits(),
            is_compiler: true,
            is_rejected: false,
        };
        // A missing header may be installed by the next time, and a busy machine may be idle.
        let is_repeatable = ending.is_ok()
            && low_ceilings(&limits(), true).is_empty()
            && !ended.is_starved_compiler()
            && !language.is_steered
            && !language.lacks_library(&message);
        Ok(Err(Failure {
            message: message.trim_end().into(),
            hit_limit: run.exceeded(&limits()).is_some(),
            key: is_repeatable.then(|| Failure::key(self.key, self.toolchain)),
            headers,
        }))
    }
}

/// A name that begins with a dash or an at sign would be read as an option.
fn operand(name: &Path) -> OsString {
    if name.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(name).into()
    } else {
        name.into()
    }
}

/// The record of the system headers that the compiler read. It is empty if there were none.
fn system_headers<'a>(
    scratch: &Path,
    made: impl Iterator<Item = &'a PathBuf>,
    header: Option<&CacheEntry>,
) -> String {
    let lists = made.filter(|name| name.extension().is_some_and(|extension| extension == "d"));
    let lists = lists
        .map(|name| scratch.join(name))
        .chain(header.map(|header| header.path.join(HEADERS)));
    let read: Vec<String> = lists
        .filter_map(|list| fs::read_to_string(list).ok())
        .collect();
    let system = |path: &&str| {
        path.starts_with('/')
            && header.is_none_or(|header| !Path::new(path).starts_with(&header.path))
    };
    let paths: Vec<&str> = read
        .iter()
        .flat_map(|list| list.split_whitespace())
        .filter(system)
        .collect();
    if paths.is_empty() {
        String::new()
    } else {
        header_record(paths)
    }
}

fn store(scratch: &Path, made: &[PathBuf], keep: &[String], folder: &Path) -> Result<()> {
    for name in made
        .iter()
        .filter(|name| keep.is_empty() || keep.iter().any(|kept| name.starts_with(kept)))
    {
        let to = folder.join(name);
        make_parent(&to)?;
        fs::copy(scratch.join(name), &to)
            .and_then(|_| make_executable(&to))
            .writing(&to)?;
    }
    Ok(())
}

fn make_parent(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .writing(path)
}

fn make_executable(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

pub fn write_program(path: &Path, bytes: &[u8]) -> Result<()> {
    make_parent(path)?;
    fs::write(path, bytes)
        .and_then(|()| make_executable(path))
        .writing(path)
}
