//! Finds a language's real programs behind shims and links, and the paths that they need to read.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::job::probe;
use super::language::names::Names;
use super::language::{EXECUTABLE, Language};
use super::libraries::Libraries;
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::hash::{Hash, Hasher};
use crate::sandbox::{Cancellation, Ending, Run};
use crate::text;

#[derive(Clone)]
pub struct Toolchain {
    pub names: Names,
    pub program: PathBuf,
    pub grants: Vec<PathBuf>,
    /// A `PATH=` entry under which its programs find one another.
    pub search_path: String,
    /// Changes whenever the commands or any of its programs do.
    pub fingerprint: Hash,
    /// The folders among its grants.
    pub libraries: Arc<Libraries>,
    /// The stamps of the files among them, when it was found.
    programs: Hash,
}

impl Toolchain {
    /// `used` are the toolchains that this one calls on, such as Rust's linker.
    pub fn find(
        cancellation: &Cancellation,
        language: &Language,
        used: &[Arc<Self>],
    ) -> Result<Self> {
        let mut names = Names::default();
        used.iter().for_each(|other| names.extend(&other.names));
        let (mut program, mut grants) = (PathBuf::new(), Vec::new());
        if language.id != EXECUTABLE {
            program = find_program(cancellation, language, &mut names)?;
            grants = find_grants(cancellation, language, &names, &program)?;
        }
        grants.extend(used.iter().flat_map(|other| other.grants.clone()));
        grants.sort();
        grants.dedup();

        let commands = (
            &language.compile,
            &language.standard,
            &language.flags,
            &language.include_flag,
            &language.env,
            &language.files,
            &language.keep,
            &names,
        );
        let programs = stamps_of_files(&grants);
        let fingerprint = Hasher::default()
            .add(format!("{commands:?}"))
            .add(programs.as_bytes())
            .finish();
        let search_path = search_path(&program, used);
        Ok(Self {
            libraries: folders_among(&grants),
            names,
            program,
            grants,
            search_path,
            fingerprint,
            programs,
        })
    }

    /// Whether none of its programs has been changed or removed since it was found.
    pub fn is_current(&self) -> bool {
        self.programs == stamps_of_files(&self.grants)
    }

    /// A copy that has not looked at its libraries yet.
    pub fn with_libraries_as_they_are(&self) -> Self {
        Self {
            libraries: folders_among(&self.grants),
            ..self.clone()
        }
    }
}

fn stamps_of_files(grants: &[PathBuf]) -> Hash {
    let mut hasher = Hasher::default();
    let files = grants.iter().filter(|path| !path.is_dir());
    files.for_each(|path| _ = hasher.add_stamp(path));
    hasher.finish()
}

fn folders_among(grants: &[PathBuf]) -> Arc<Libraries> {
    Libraries::new(grants.iter().filter(|it| it.is_dir()).cloned().collect())
}

/// Runs the language's probes, adds what they find to `names`, and returns its compiler or interpreter.
fn find_program(
    cancellation: &Cancellation,
    language: &Language,
    names: &mut Names,
) -> Result<PathBuf> {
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
        let paths = ask(cancellation, &names.expand(command), &language.probe_prefix)?.map_err(
            |cause| {
                missing(format!(
                    "a working `{}`, but {} {cause}",
                    language.tool,
                    tool.display()
                ))
            },
        )?;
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
    cancellation: &Cancellation,
    language: &Language,
    names: &Names,
    program: &Path,
) -> Result<Vec<PathBuf>> {
    let patterns = names.expand(&language.reads);
    let reads: Vec<PathBuf> = patterns
        .iter()
        .flat_map(|pattern| matches(Path::new(pattern)))
        .collect();
    let mut grants = library_folders(cancellation, program)?;
    // A program from outside the system, such as a toolchain's own linker, brings its own libraries.
    for helper in reads
        .iter()
        .filter(|path| is_runnable(path) && !path.starts_with("/usr"))
    {
        grants.extend(library_folders(cancellation, helper)?);
    }
    grants.extend(reads);
    grants.extend(program.canonicalize());
    Ok(grants)
}

pub fn search_path(program: &PathBuf, used: &[Arc<Toolchain>]) -> String {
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

pub fn which(name: &str) -> Option<PathBuf> {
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
fn ask(
    cancellation: &Cancellation,
    argv: &[OsString],
    prefix: &str,
) -> Result<Result<Vec<PathBuf>, String>> {
    let Some((program, arguments)) = argv.split_first() else {
        return Ok(Err("has an empty probe".into()));
    };
    let command = || {
        let mut command = Command::new(program);
        command.args(arguments);
        command
    };
    let output = probe::probe(command, cancellation)?;
    Ok(output
        .map_err(|cause| format!("cannot be started: {cause}"))
        .and_then(|output| paths_in(output, prefix)))
}

/// One path a line, after `prefix`. A bare name is looked up on `PATH`.
fn paths_in(output: Run, prefix: &str) -> Result<Vec<PathBuf>, String> {
    if output.ending != Ending::Exited(0) {
        return Err(format!(
            "failed: {}",
            text::visible_lines(&output.stderr, 1, 200)
        ));
    }
    let mut printed = output.stdout.in_memory().unwrap_or_default().to_vec();
    if !prefix.is_empty() {
        printed.extend(output.stderr);
    }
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
fn library_folders(cancellation: &Cancellation, program: &Path) -> Result<Vec<PathBuf>> {
    if memchr::memmem::find(&Blob::head_of(program, 4096), b"/ld-linux").is_none() {
        return Ok(Vec::new());
    }
    let command = || {
        let mut command = Command::new(program);
        command.env_clear().env("LD_TRACE_LOADED_OBJECTS", "1");
        command
    };
    let listing = probe::probe(command, cancellation)?.map(|run| run.stdout);
    let listing = listing.unwrap_or_default();
    let library = |line: &str| {
        Path::new(line[line.find('/')?..].rsplit_once(" (0x")?.0)
            .canonicalize()
            .ok()
    };
    let listing = String::from_utf8_lossy(listing.in_memory().unwrap_or_default());
    Ok(listing
        .lines()
        .filter_map(library)
        .filter_map(|path| path.parent().map(Path::to_owned))
        .collect())
}
