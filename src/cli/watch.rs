//! `--watch`: runs the command again whenever one of its files is saved.
//!
//! Each round is a process of its own, so nothing that one has read or cancelled can reach the next. Files are
//! polled by name, which also sees editors that save by renaming, and folders shared with a virtual machine.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anstyle::AnsiColor;
use rustix::process::{Pid, Signal, kill_process};
use walkdir::{DirEntry, WalkDir};

use super::{progress, run};
use crate::engine::{Request, Source};
use crate::error::{Context, Exit, Result};
use crate::hash::Stamp;
use crate::problem::Location;
use crate::sources::Reading;

const PAUSE: Duration = Duration::from_millis(100);

/// What a command reads and writes.
#[derive(Default)]
pub struct Watched {
    pub problems: Vec<Location>,
    /// Files or folders. The headers and modules that a source uses are watched with it.
    pub programs: Vec<PathBuf>,
    /// `-` is standard input, which is read once and given to every round.
    pub input: Option<PathBuf>,
    /// Its reports, which must not set off another round.
    pub written: Vec<PathBuf>,
}

impl From<&run::Arguments> for Watched {
    fn from(arguments: &run::Arguments) -> Self {
        Self {
            programs: [
                std::slice::from_ref(&arguments.file),
                &arguments.building.drivers,
            ]
            .concat(),
            input: Some(arguments.input.clone()),
            ..Self::default()
        }
    }
}

type Snapshot = BTreeMap<PathBuf, Stamp>;

pub fn repeat(watched: &Watched, request: &Request) -> Result<Exit> {
    for program in &watched.programs {
        program.metadata().reading(program)?;
    }
    let typed = watched
        .input
        .as_deref()
        .filter(|input| *input == Path::new("-"));
    let input = typed.map(keep_input).transpose()?;
    request.cancel_on_signals()?;
    loop {
        let roots = roots(watched, request);
        let look = || snapshot(&roots, &ignored(watched, request));
        let before = look();
        round(input.as_ref(), request)?;
        if !request.is_cancelled() {
            progress::say(
                "watching",
                AnsiColor::Cyan,
                "save to run again; Ctrl-C ends",
            );
        }
        if !wait_for_save(&before, look, request) {
            return Ok(Exit::Interrupted);
        }
        let _ = writeln!(std::io::stderr());
    }
}

fn keep_input(name: &Path) -> Result<File> {
    let bytes = run::read_input(name)?;
    tempfile::tempfile()
        .and_then(|mut file| file.write_all(&bytes).map(|()| file))
        .doing("keep the input")
}

/// Runs this command line without `--watch`.
fn round(input: Option<&File>, request: &Request) -> Result<()> {
    let mut arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let Some(flag) = arguments.iter().position(|word| word == "--watch") {
        arguments.remove(flag);
    }
    let stdin = match input {
        Some(mut file) => file
            .rewind()
            .and_then(|()| file.try_clone())
            .doing("pass the input on")?
            .into(),
        None => Stdio::null(),
    };
    let mut child = std::env::current_exe()
        .and_then(|binary| Command::new(binary).args(arguments).stdin(stdin).spawn())
        .doing("start the command")?;
    while child.try_wait().doing("wait for the command")?.is_none() {
        if request.is_cancelled() {
            // It may have had the terminal's Ctrl-C too, and a second SIGINT would cut its report short.
            let _ = kill_process(Pid::from_child(&child), Signal::TERM);
            return child.wait().map(drop).doing("wait for the command");
        }
        std::thread::sleep(PAUSE / 5);
    }
    Ok(())
}

/// Waits until the files have changed and are at rest, since a save has several steps. False means Ctrl-C.
fn wait_for_save(before: &Snapshot, look: impl Fn() -> Snapshot, request: &Request) -> bool {
    let mut last = None;
    while !request.is_cancelled() {
        let start = Instant::now();
        let now = look();
        if now != *before && last.as_ref() == Some(&now) {
            return true;
        }
        last = Some(now);
        // A large problem is looked at less often, so that waiting stays cheap.
        std::thread::sleep((start.elapsed() * 10).clamp(PAUSE, PAUSE * 10));
    }
    false
}

fn roots(watched: &Watched, request: &Request) -> Vec<PathBuf> {
    let mut roots = [
        &watched.programs[..],
        &request.engine.includes,
        watched.input.as_slice(),
    ]
    .concat();
    for location in &watched.problems {
        let Location::Path(path) = location else {
            continue;
        };
        let is_spec = path
            .extension()
            .is_some_and(|extension| extension == "toml");
        roots.push(if is_spec {
            path.with_file_name(".")
        } else {
            path.clone()
        });
    }
    for program in watched.programs.iter().filter(|path| path.is_file()) {
        roots.extend(files_used_by(program, request).unwrap_or_default());
    }
    // Real paths can be compared with the ignored ones. A file that is missing for now keeps its name.
    let real = |root: PathBuf| root.canonicalize().unwrap_or(root);
    roots.into_iter().map(real).collect()
}

fn files_used_by(program: &Path, request: &Request) -> Option<Vec<PathBuf>> {
    let source = Source::read(program, &request.engine.languages, Reading::default()).ok()?;
    let real = program.canonicalize().ok()?;
    let top = real.ancestors().nth(source.main.components().count())?;
    Some(
        source
            .submitted_files()
            .iter()
            .map(|(name, _)| top.join(name))
            .collect(),
    )
}

/// The real paths of all that the command itself writes, redirected streams included.
fn ignored(watched: &Watched, request: &Request) -> Vec<PathBuf> {
    let own = [
        request.engine.cache.root.clone(),
        "/proc/self/fd/1".into(),
        "/proc/self/fd/2".into(),
    ];
    let paths = watched.written.iter().chain(&own);
    paths.filter_map(|path| path.canonicalize().ok()).collect()
}

fn snapshot(roots: &[PathBuf], ignored: &[PathBuf]) -> Snapshot {
    let matters = |entry: &DirEntry| {
        entry.depth() == 0
            || !(is_clutter(entry) || ignored.iter().any(|path| path == entry.path()))
    };
    roots
        .iter()
        .flat_map(|root| {
            WalkDir::new(root)
                .into_iter()
                .filter_entry(matters)
                .flatten()
        })
        .filter_map(|entry| {
            let metadata = entry.path().metadata().ok().filter(|it| it.is_file())?;
            Some((entry.into_path(), Stamp::of(&metadata)))
        })
        .collect()
}

/// Editors' swap files and backups, logs and build folders change without a save.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || name.ends_with(".log")
        || ["target", "__pycache__", "node_modules", "venv"].contains(&&*name)
}
