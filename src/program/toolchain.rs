//! Finds a language's real programs behind shims and links, and the paths that they need to read.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use super::language::{EXECUTABLE, Language};
use super::names::Names;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::hash::{Hash, Hasher};
use crate::text;

pub struct Toolchain {
    pub names: Names,
    pub program: PathBuf,
    pub grants: Vec<PathBuf>,
    /// A `PATH=` entry under which its programs find one another.
    pub search_path: String,
    /// Changes whenever the commands or any of its programs do.
    pub fingerprint: Hash,
    /// Changes also when a library is added to one of its folders, or removed.
    pub runtime_fingerprint: Hash,
}

impl Toolchain {
    /// `used` are the toolchains that this one calls on, such as Rust's linker.
    pub fn find(executor: &Executor, language: &Language, used: &[Arc<Self>]) -> Result<Self> {
        let mut names = Names::default();
        used.iter().for_each(|other| names.extend(&other.names));
        let (mut program, mut grants) = (PathBuf::new(), Vec::new());
        if language.id != EXECUTABLE {
            program = find_program(executor, language, &mut names)?;
            grants = find_grants(executor, language, &names, &program)?;
        }
        grants.extend(used.iter().flat_map(|other| other.grants.clone()));
        grants.sort();
        grants.dedup();

        let Language {
            compile,
            standard,
            include_flag,
            env,
            files,
            keep,
            ..
        } = language;
        let mut hasher = Hasher::default();
        hasher.add(format!(
            "{:?}",
            (compile, standard, include_flag, env, files, keep, &names)
        ));
        let (granted_files, granted_folders): (Vec<_>, Vec<_>) =
            grants.iter().partition(|path| path.is_file());
        let mut stamped = |paths: Vec<&PathBuf>| {
            paths
                .into_iter()
                .for_each(|path| _ = hasher.add_stamp(path));
            hasher.finish()
        };
        let fingerprint = stamped(granted_files);
        let runtime_fingerprint = stamped(granted_folders);
        let search_path = search_path(&program, used);
        Ok(Self {
            names,
            program,
            grants,
            search_path,
            fingerprint,
            runtime_fingerprint,
        })
    }
}

/// Runs the language's probes, adds what they find to `names`, and returns its compiler or interpreter.
fn find_program(executor: &Executor, language: &Language, names: &mut Names) -> Result<PathBuf> {
    let missing = |what: String| {
        let cure = match &*language.install {
            "" => String::new(),
            install => format!("; install it ({install})"),
        };
        Error::missing_toolchain(format!("{} needs {what}{cure}", language.name))
    };
    let tool = which(&language.tool)
        .ok_or_else(|| missing(format!("`{}`, which is not on PATH", language.tool)))?;
    names.set("tool", &tool);
    for (name, command) in &language.probes {
        let paths =
            probe(executor, &names.expand(command), &language.probe_prefix)?.map_err(|cause| {
                missing(format!(
                    "a working `{}`, but {} {cause}",
                    language.tool,
                    tool.display()
                ))
            })?;
        names.set_all(name, paths);
    }
    let program = language
        .program
        .as_ref()
        .map_or(tool, |template| names.fill(template).into());
    if !program.is_file() {
        return Err(missing(format!(
            "{}, which does not exist",
            program.display()
        )));
    }
    names.set("program", &program);
    Ok(program)
}

fn find_grants(
    executor: &Executor,
    language: &Language,
    names: &Names,
    program: &Path,
) -> Result<Vec<PathBuf>> {
    let patterns = names.expand(&language.reads);
    let reads: Vec<PathBuf> = patterns
        .iter()
        .flat_map(|pattern| matches(Path::new(pattern)))
        .collect();
    let mut grants = library_folders(executor, program)?;
    // A program from outside the system, such as a toolchain's own linker, brings its own libraries.
    for helper in reads
        .iter()
        .filter(|path| is_runnable(path) && !path.starts_with("/usr"))
    {
        grants.extend(library_folders(executor, helper)?);
    }
    grants.extend(reads);
    grants.extend(program.canonicalize());
    Ok(grants)
}

fn search_path(program: &PathBuf, used: &[Arc<Toolchain>]) -> String {
    let programs = std::iter::once(program).chain(used.iter().map(|other| &other.program));
    // The system's folders come last, or their `python3` would hide the one that is granted.
    let folders: String = programs
        .filter_map(|program| program.parent())
        .filter(|folder| !["/usr/bin", "/bin"].map(Path::new).contains(folder))
        .map(|folder| format!("{}:", folder.display()))
        .collect();
    format!("PATH={folders}/usr/bin:/bin")
}

fn is_runnable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

fn which(name: &str) -> Option<PathBuf> {
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    // A compiler cache would need its own folder, so the compiler behind it is used.
    let wrapper = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| real.ends_with("ccache"))
    };
    let folders = std::env::split_paths(&search).filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join(name))
        .find(|path| is_runnable(path) && !wrapper(path))
}

/// The paths that a command prints, or what is wrong with the tool.
fn probe(
    executor: &Executor,
    argv: &[OsString],
    prefix: &str,
) -> Result<Result<Vec<PathBuf>, String>> {
    let Some((program, arguments)) = argv.split_first() else {
        return Ok(Err("has an empty probe".into()));
    };
    let output = executor.probe(Command::new(program).args(arguments))?;
    Ok(output
        .map_err(|cause| format!("cannot be started: {cause}"))
        .and_then(|output| paths_in(output, prefix)))
}

/// One path a line, after `prefix`. A bare name is looked up on `PATH`.
fn paths_in(output: Output, prefix: &str) -> Result<Vec<PathBuf>, String> {
    if !output.status.success() {
        return Err(format!(
            "failed: {}",
            text::visible_lines(&output.stderr, 1, 200)
        ));
    }
    let printed = if prefix.is_empty() {
        output.stdout
    } else {
        [output.stdout, output.stderr].concat()
    };
    let printed = String::from_utf8_lossy(&printed);
    let lines = printed
        .lines()
        .filter_map(|line| line.trim().strip_prefix(prefix))
        .filter(|line| !line.is_empty());
    let paths: Vec<PathBuf> = lines
        .filter_map(|line| {
            if line.starts_with('/') {
                Some(line.into())
            } else {
                which(line)
            }
        })
        .collect();
    if paths.is_empty() {
        return Err(format!("did not find `{}`", printed.trim()));
    }
    Ok(paths)
}

/// The real paths for a pattern, which may end in `*`, or in `..` for the folder that holds a file.
fn matches(pattern: &Path) -> Vec<PathBuf> {
    let parent = pattern.parent().unwrap_or(pattern);
    let found = match pattern
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'))
    {
        Some(prefix) => {
            let entries = parent.read_dir().into_iter().flatten().flatten();
            entries
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
                .map(|entry| entry.path())
                .collect()
        }
        None if pattern.ends_with("..") => {
            let levels = pattern
                .iter()
                .rev()
                .take_while(|name| *name == "..")
                .count();
            pattern
                .ancestors()
                .nth(2 * levels)
                .map(Path::to_owned)
                .into_iter()
                .collect()
        }
        None => vec![pattern.to_owned()],
    };
    found
        .iter()
        .filter_map(|path: &PathBuf| path.canonicalize().ok())
        .collect()
}

/// Where the program's shared libraries are, as its loader lists them.
fn library_folders(executor: &Executor, program: &Path) -> Result<Vec<PathBuf>> {
    if memchr::memmem::find(&Blob::head_of(program, 4096), b"/ld-linux").is_none() {
        return Ok(Vec::new());
    }
    let listing = executor.probe(
        Command::new(program)
            .env_clear()
            .env("LD_TRACE_LOADED_OBJECTS", "1"),
    )?;
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let library = |line: &str| {
        Path::new(line[line.find('/')?..].rsplit_once(" (0x")?.0)
            .canonicalize()
            .ok()
    };
    let listing = String::from_utf8_lossy(&listing);
    Ok(listing
        .lines()
        .filter_map(library)
        .filter_map(|path| path.parent().map(Path::to_owned))
        .collect())
}
