//! Finds a language's real programs behind shims and links, and the paths that they need to read.
//!
//! This runs the user's own tools outside the sandbox, once, and never on a contestant's files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::language::{EXECUTABLE, Language};
use crate::blob::{Hash, Hasher};
use crate::error::{Error, Result};
use crate::text;

/// What each `{name}` in a command stands for.
#[derive(Debug, Clone, Default)]
pub struct Names(BTreeMap<String, Vec<OsString>>);

impl Names {
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.set_all(name, [value])
    }

    pub fn set_all(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> &mut Self {
        self.0.insert(
            format!("{{{name}}}"),
            values.into_iter().map(Into::into).collect(),
        );
        self
    }

    /// Replaces each name by its first value.
    pub fn fill(&self, template: &str) -> OsString {
        let mut filled = OsString::new();
        let mut rest = template;
        while let Some(at) = rest.find('{') {
            filled.push(&rest[..at]);
            let known = self
                .0
                .iter()
                .find(|(name, _)| rest[at..].starts_with(*name));
            filled.push(known.map_or("{".as_ref(), |(_, values)| {
                values.first().map_or("".as_ref(), OsString::as_os_str)
            }));
            rest = &rest[at + known.map_or(1, |(name, _)| name.len())..];
        }
        filled.push(rest);
        filled
    }

    /// As [`fill`](Self::fill), but a name that stands alone gives all of its values.
    pub fn expand(&self, templates: &[String]) -> Vec<OsString> {
        templates
            .iter()
            .flat_map(|template| {
                self.0
                    .get(template)
                    .cloned()
                    .unwrap_or_else(|| vec![self.fill(template)])
            })
            .collect()
    }

    pub fn environment(&self, templates: &[String]) -> Vec<String> {
        templates
            .iter()
            .map(|template| self.fill(template).to_string_lossy().into_owned())
            .collect()
    }
}

pub struct Toolchain {
    pub names: Names,
    pub program: PathBuf,
    pub grants: Vec<PathBuf>,
    /// A `PATH=` entry under which its programs find one another.
    pub search_path: String,
    /// Changes whenever the commands or any of its programs do.
    pub fingerprint: Hash,
}

impl Toolchain {
    /// `used` are the toolchains that this one calls on, such as Rust's linker.
    pub fn find(language: &Language, used: &[Arc<Self>]) -> Result<Self> {
        let mut names = Names(
            used.iter()
                .flat_map(|other| other.names.0.clone())
                .collect(),
        );
        let mut grants = Vec::new();
        let mut program = PathBuf::new();
        if language.id != EXECUTABLE {
            let missing = |what: String| {
                let cure = if language.install.is_empty() {
                    String::new()
                } else {
                    format!("; install it ({})", language.install)
                };
                Error::missing_toolchain(format!("{} needs {what}{cure}", language.name))
            };
            let tool = which(&language.tool)
                .ok_or_else(|| missing(format!("`{}`, which is not on PATH", language.tool)))?;
            names.set("tool", &tool);
            for (name, command) in &language.probes {
                let paths =
                    probe(&names.expand(command), &language.probe_prefix).map_err(|cause| {
                        missing(format!(
                            "a working `{}`, but {} {cause}",
                            language.tool,
                            tool.display()
                        ))
                    })?;
                names.set_all(name, paths);
            }
            program = language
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
            grants.extend(
                names
                    .expand(&language.reads)
                    .iter()
                    .flat_map(|pattern| matches(Path::new(pattern))),
            );
            // A program from outside the system, such as a toolchain's own linker, brings its own libraries.
            let helpers = grants
                .iter()
                .filter(|path| path.is_file() && is_runnable(path) && !path.starts_with("/usr"));
            let libraries: Vec<PathBuf> =
                helpers.flat_map(|helper| library_folders(helper)).collect();
            grants.extend(libraries);
            grants.extend(program.canonicalize());
            grants.extend(library_folders(&program));
        }
        grants.extend(used.iter().flat_map(|other| other.grants.clone()));
        grants.sort();
        grants.dedup();

        let mut fingerprint = Hasher::default();
        fingerprint.add(format!(
            "{:?}",
            (
                &language.compile,
                &language.standard,
                &language.include_flag,
                &language.env,
                &language.files,
                &language.keep,
                &names
            )
        ));
        grants
            .iter()
            .filter(|path| path.is_file())
            .for_each(|path| stamp(&mut fingerprint, path));
        let programs = std::iter::once(&program).chain(used.iter().map(|other| &other.program));
        // The system's folders come last, or their `python3` would hide the one that is granted.
        let folders: String = programs
            .filter_map(|program| program.parent())
            .filter(|folder| !["/usr/bin", "/bin"].map(Path::new).contains(folder))
            .map(|folder| format!("{}:", folder.display()))
            .collect();
        let search_path = format!("PATH={folders}/usr/bin:/bin");
        Ok(Self {
            names,
            program,
            grants,
            search_path,
            fingerprint: fingerprint.finish(),
        })
    }
}

/// Adds a file's identity. The inode's change time moves with every write and cannot be set back, so it
/// stands in for the contents of files that are too many or too large to read each time.
pub fn stamp(hasher: &mut Hasher, path: &Path) {
    let identity = path
        .metadata()
        .ok()
        .map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()));
    hasher.add(format!("{path:?} {identity:?}"));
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

/// The paths that a command prints, one a line after `prefix`. A bare name is looked up on `PATH`.
fn probe(argv: &[OsString], prefix: &str) -> Result<Vec<PathBuf>, String> {
    let (program, arguments) = argv.split_first().ok_or("has an empty probe")?;
    // From the root, so that no version file in a folder of submissions can choose what runs.
    let output = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|cause| format!("cannot be started: {cause}"))?;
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
fn library_folders(program: &Path) -> Vec<PathBuf> {
    let head = crate::blob::Blob::Path(Arc::new(program.to_owned()))
        .slice(0, 4096)
        .unwrap_or_default();
    if memchr::memmem::find(&head, b"/ld-linux").is_none() {
        return Vec::new();
    }
    let listing = Command::new(program)
        .env_clear()
        .env("LD_TRACE_LOADED_OBJECTS", "1")
        .stdin(Stdio::null())
        .output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let library = |line: &str| {
        Path::new(line[line.find('/')?..].rsplit_once(" (0x")?.0)
            .canonicalize()
            .ok()
    };
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(library)
        .filter_map(|path| path.parent().map(Path::to_owned))
        .collect()
}
