//! Compiles a source in the sandbox and keeps the result in the cache.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::{Entry, files_in};
use super::language::Precompile;
use super::toolchain::{Toolchain, stamp};
use super::{Host, Source, Syntax, tokens};
use crate::blob::{Blob, Hash, Hasher};
use crate::error::{Context, Error, Result};
use crate::sandbox::{Command, Limits};
use crate::text;
use crate::units::ByteSize;

/// Lists the system headers that a build read, after a line with the hash of their identities.
const HEADERS: &str = ".headers";

fn limits() -> Limits {
    Limits::new(Duration::from_secs(60), ByteSize::mib(2048), ByteSize::mib(256), 128)
}

/// The build, or the compiler's message.
pub type Compiled = Result<Entry, String>;

pub fn build(host: &Host, source: &Source, toolchain: &Toolchain) -> Result<Compiled> {
    let language = &source.language;
    let key = key(host, toolchain, source.hash().as_bytes())?;
    if let Some(entry) = current(host, key) {
        return Ok(Ok(entry));
    }
    if language.compile.is_empty() {
        let write = |folder: &Path| {
            source.files.iter().try_for_each(|(name, bytes)| write_program(&folder.join(name), bytes))
        };
        return host.cache.put(key, write).map(Ok);
    }
    let precompile =
        language.precompile.as_ref().filter(|precompile| begins_with(source, &precompile.header));
    let header = precompile.and_then(|precompile| {
        host.headers.once(&language.id, || {
            precompiled(host, source, precompile, toolchain).ok().map(std::sync::Arc::new)
        })
    });
    compile(host, source, toolchain, &language.compile, &language.keep, header.as_deref(), key)
}

fn key(host: &Host, toolchain: &Toolchain, contents: &[u8]) -> Result<Hash> {
    // What was compiled without isolation may have read anything.
    let isolation = host.sandbox.isolation()? as u8;
    Ok(Hasher::default()
        .add("build")
        .add([isolation])
        .add(toolchain.fingerprint.as_bytes())
        .add(contents)
        .finish())
}

/// The cached build, unless a system header has changed since.
fn current(host: &Host, key: Hash) -> Option<Entry> {
    let entry = host.cache.get(key)?;
    let recorded = fs::read_to_string(entry.path.join(HEADERS)).unwrap_or_default();
    if recorded.is_empty() || recorded == header_record(recorded.lines().skip(1).collect()) {
        return Some(entry);
    }
    host.cache.remove(key);
    None
}

fn header_record(mut paths: Vec<&str>) -> String {
    paths.sort_unstable();
    paths.dedup();
    let mut hasher = Hasher::default();
    paths.iter().for_each(|path| stamp(&mut hasher, Path::new(path)));
    format!("{}\n{}", hasher.finish(), paths.join("\n"))
}

/// A macro or pragma before the header could change its meaning, so then it is compiled afresh.
fn begins_with(source: &Source, header: &str) -> bool {
    let text = source.main_text();
    let Some(at) = text.find(&format!("<{header}>")) else { return false };
    let before = text[..at].trim_end().strip_suffix("#include");
    before.is_some_and(|before| !before.contains('#') && tokens::tokens(before, Syntax::C).is_empty())
}

/// A folder that holds the precompiled header, beside a stub that leads to the real one where that is unusable.
fn precompiled(host: &Host, like: &Source, precompile: &Precompile, toolchain: &Toolchain) -> Result<Entry> {
    let key = key(host, toolchain, format!("{precompile:?}").as_bytes())?;
    if let Some(entry) = current(host, key) {
        return Ok(entry);
    }
    let stub = format!("#pragma GCC system_header\n#include_next <{}>\n", precompile.header);
    let main = PathBuf::from(&precompile.header);
    let source = Source { files: [(main.clone(), stub.into())].into(), main, ..like.clone() };
    compile(host, &source, toolchain, &precompile.command, &[], None, key)?.map_err(Error::judge)
}

fn compile(
    host: &Host,
    source: &Source,
    toolchain: &Toolchain,
    template: &[String],
    keep: &[String],
    header: Option<&Entry>,
    key: Hash,
) -> Result<Compiled> {
    let mut lease = host.sandbox.lease()?;
    let scratch = lease.scratch().to_owned();
    let extras = source.language.files.iter().map(|(name, text)| (Path::new(name), text.as_bytes()));
    for (name, bytes) in extras.chain(source.files.iter().map(|(name, bytes)| (name.as_path(), &bytes[..]))) {
        write_program(&scratch.join(name), bytes)?;
    }
    // A name that begins with a dash or an at sign would be read as an option.
    let operand = |name: &Path| -> OsString {
        if name.to_string_lossy().starts_with(['-', '@']) {
            Path::new(".").join(name).into()
        } else {
            name.into()
        }
    };
    let mut names = toolchain.names.clone();
    names.set("main", operand(&source.main)).set_all("sources", source.sources().into_iter().map(operand));
    let mut command = Command {
        argv: names.expand(template),
        env: [names.environment(&source.language.env), vec![toolchain.search_path.clone()]].concat(),
        grants: toolchain.grants.clone(),
        compiler: true,
    };
    if let Some(header) = header {
        command.argv.splice(1..1, ["-I".into(), header.path.clone().into()]);
        command.grants.push(header.path.clone());
    }
    let run = lease.run(&command, &Blob::default(), &limits())?;
    let printed = [&run.stdout.slice(0, 8192).doing("read the compiler's output")?[..], &run.stderr].concat();
    let message = text::visible_lines(&printed, 40, 200)
        .replace(&format!("{}/", scratch.display()), "")
        .replace(&*source.main.to_string_lossy(), &text::visible(source.shown_name.as_bytes(), 200));
    match run.exit_code(&limits()) {
        Ok(0) => {}
        _ if is_full(&scratch) => {
            return Err(Error::judge(format!("the disk that holds {} is full", scratch.display())));
        }
        Ok(code) if message.is_empty() => return Ok(Err(format!("the compiler exited with code {code}"))),
        Ok(_) => return Ok(Err(message)),
        Err(cause) => return Ok(Err(format!("the compiler {cause}\n{message}").trim_end().into())),
    }
    let made = files_in(&scratch).doing("list the compiler's output")?;
    if let Some(name) = keep.iter().find(|name| !made.iter().any(|made| made.starts_with(name))) {
        return Ok(Err(format!("the compiler made no `{name}`\n{message}").trim_end().into()));
    }
    host.cache.put(key, |folder| store(&scratch, &made, keep, header, folder)).map(Ok)
}

fn store(
    scratch: &Path,
    made: &[PathBuf],
    keep: &[String],
    header: Option<&Entry>,
    folder: &Path,
) -> Result<()> {
    let mut read =
        header.and_then(|header| fs::read_to_string(header.path.join(HEADERS)).ok()).unwrap_or_default();
    for name in made {
        let (from, to) = (scratch.join(name), folder.join(name));
        if name.extension().is_some_and(|extension| extension == "d") {
            read = read + "\n" + &fs::read_to_string(&from).unwrap_or_default();
        }
        if keep.is_empty() || keep.iter().any(|kept| name.starts_with(kept)) {
            make_parent(&to)?;
            fs::copy(&from, &to).and_then(|_| make_executable(&to)).writing(&to)?;
        }
    }
    let system = |path: &&str| {
        path.starts_with('/') && header.is_none_or(|header| !Path::new(path).starts_with(&header.path))
    };
    let headers: Vec<&str> = read.split_whitespace().filter(system).collect();
    if headers.is_empty() {
        Ok(())
    } else {
        fs::write(folder.join(HEADERS), header_record(headers)).writing(folder)
    }
}

fn is_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < 8 << 20)
}

fn make_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).writing(path)
}

fn make_executable(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

fn write_program(path: &Path, bytes: &[u8]) -> Result<()> {
    make_parent(path)?;
    fs::write(path, bytes).and_then(|()| make_executable(path)).writing(path)
}
