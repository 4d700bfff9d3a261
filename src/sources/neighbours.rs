//! Brings the files that a main file asks for from the disk, but never a test or somebody else's work.
//!
//! What a submission asks for is only its word. [`Reach`] decides by where a file really is and by what it
//! is, and the file is then copied, so that the program is granted none of the folders around it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::gather::{MOST_BYTES, MOST_FILES, is_clutter, is_code, is_header};
use super::go;
use super::imports::Asks;
use super::outline::Outline;
use super::recognise::{LARGEST_PROGRAM, is_library, is_program, recognise};
use crate::blob::Blob;
use crate::engine::includes::{Files, tidy};
use crate::engine::{Language, Languages, Syntax, cargo, executable};
use crate::error::{Error, Result};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

/// The extensions of what a script may hand to an interpreter that is no known language.
const OTHER_SCRIPTS: [&str; 8] = ["awk", "lua", "php", "pl", "pm", "R", "sed", "tcl"];
const MANIFESTS: [&str; 3] = [cargo::MANIFEST, go::MANIFEST, "package.json"];
/// A module that does both, and starts by itself, is a whole solution.
const READS: [&str; 7] = [
    "input(", "stdin", "STDIN", "gets", "open(0", "Sync(0", "ARGF",
];
const PRINTS: [&str; 4] = ["print", "stdout", "console.log", "puts"];

/// Which files a main file may bring along. All paths are real ones.
pub struct Reach<'a> {
    pub main: &'a Path,
    /// The folder that was handed in as a whole, if one was.
    pub whole: Option<&'a Path>,
    /// The program is one of the problem's own.
    pub trusted: bool,
    /// All submissions that are graded together.
    pub entries: Option<&'a HashSet<PathBuf>>,
    pub problem_folder: Option<PathBuf>,
    pub languages: &'a Languages,
    pub encoding: Encoding,
}

impl Reach<'_> {
    fn home(&self) -> &Path {
        self.main.parent().unwrap_or(self.main)
    }

    /// The files that the main file needs at any remove, as they were saved, by their absolute paths.
    pub fn needs(&self, language: &Language, saved: &[u8]) -> Result<Files> {
        let mut found = Files::new();
        let mut top = self.whole.unwrap_or(self.home()).to_owned();
        let asks = Asks::of(Some(language), saved);
        let mut pending = vec![(asks, self.places(asks, self.main, saved))];
        let package = match language.family() {
            "go" if self.whole.is_none() => go::packages_used_by(self.main),
            _ => self.cargo_library(asks, saved),
        };
        if let Some((folder, files)) = package {
            top = folder;
            pending.push((asks, files.into_iter().map(|file| vec![file]).collect()));
        }
        let mut room = LARGEST_PROGRAM.0;
        while let Some((asks, wanted)) = pending.pop() {
            for places in wanted {
                let mut places = places.iter().map(|place| tidy(place));
                let Some(path) = places.find(|path| path.is_file()) else {
                    continue;
                };
                let is_new =
                    !found.contains_key(&path) && (path != self.main || asks == Asks::Headers);
                if !is_new || found.len() >= MOST_FILES || !self.covers(&top, &path, asks) {
                    continue;
                }
                let is_source = asks == Asks::Headers || is_code(&path, self.languages);
                let most = if is_source {
                    room.min(MOST_BYTES.0)
                } else {
                    room
                };
                let bytes = text::read_bytes(&path, ByteSize(most))?;
                if !self.is_helper(&path, &bytes, asks)? {
                    continue;
                }
                room = room.saturating_sub(bytes.len() as u64);
                let next = match asks {
                    Asks::Headers => asks,
                    _ => Asks::of(self.languages.of_file(&path).map(|it| &**it), &bytes),
                };
                pending.push((next, self.places(next, &path, &bytes)));
                found.insert(path, bytes);
            }
        }
        Ok(found)
    }

    fn places(&self, asks: Asks, file: &Path, bytes: &[u8]) -> Vec<Vec<PathBuf>> {
        let text = match asks {
            Asks::Libraries | Asks::Nothing => String::new(),
            _ => self.encoding.decode(bytes),
        };
        asks.places(file, self.home(), bytes, &text)
    }

    /// The folder, manifest and library of the Cargo package around the main file, if it uses that library.
    fn cargo_library(&self, asks: Asks, saved: &[u8]) -> Option<(PathBuf, Vec<PathBuf>)> {
        let is_binary_of = |folder: &&Path| {
            let is_inside = self.whole.is_none_or(|whole| folder.starts_with(whole));
            is_inside
                && (self.main == folder.join("src/main.rs")
                    || self.main.starts_with(folder.join("src/bin")))
        };
        let mut folders = self
            .main
            .ancestors()
            .take(5)
            .filter(|_| asks == Asks::Modules(Syntax::Rust));
        let folder = folders.find(is_binary_of)?;
        let manifest = Some(folder.join(cargo::MANIFEST)).filter(|it| it.is_file())?;
        let package =
            cargo::Package::parse(&text::read_bytes(&manifest, MOST_BYTES).ok()?, folder)?;
        cargo::uses(saved, &package.name).then(|| (folder.into(), vec![manifest, package.library]))
    }

    /// `top` is the folder that counts as the program's own.
    fn covers(&self, top: &Path, path: &Path, asks: Asks) -> bool {
        let Ok(real) = path.canonicalize() else {
            return false;
        };
        if self.trusted && asks == Asks::Headers {
            return true;
        }
        // `bin/` and `lib/` are halves of one program.
        let is_in_lib = |it: &Path| {
            let is_in = |name| it.starts_with(top.with_file_name(name));
            asks == Asks::Libraries && self.whole.is_none() && (is_in("lib") || is_in("lib64"))
        };
        let is_own = |it: &Path| it.starts_with(top) || is_in_lib(it);
        // `alice.h` goes with `alice.c`, although it is an entry of the class as well.
        let is_own_pair =
            asks == Asks::Headers && real.with_extension("") == self.main.with_extension("");
        let is_placed = match self.trusted {
            true => real == path || is_own(&real),
            false => is_own(path) && is_own(&real) && (is_own_pair || !self.is_anothers(&real)),
        };
        let is_hidden = real
            .strip_prefix(top)
            .is_ok_and(|name| name.iter().any(is_clutter));
        is_placed && (asks == Asks::Headers || !is_hidden) && self.is_of_its_kind(path, &real, asks)
    }

    fn is_anothers(&self, real: &Path) -> bool {
        let is_entry = |path: &Path| self.entries.is_some_and(|all| all.contains(path));
        real.ancestors()
            .any(|path| is_entry(path) && !self.main.starts_with(path))
    }

    /// Whether the file is what was asked for, and so no test under another name.
    fn is_of_its_kind(&self, path: &Path, real: &Path, asks: Asks) -> bool {
        let in_problem = |it: &Path| {
            self.problem_folder
                .as_ref()
                .is_some_and(|folder| it.starts_with(folder))
        };
        let among_tests = !self.trusted && in_problem(real) && !in_problem(self.home());
        let is_source = is_code(path, self.languages) && is_code(real, self.languages);
        let extension = real.extension().unwrap_or_default();
        let is_script = OTHER_SCRIPTS.iter().any(|it| extension == *it);
        match asks {
            Asks::Headers if is_header(path) && is_header(real) => true,
            _ if among_tests => false,
            // Libraries such as AtCoder's have headers without an extension. So have many answer files.
            Asks::Headers => real.extension().is_none() && reads_like_a_header(real),
            Asks::Libraries => is_library(real) || extension == "jar" || extension == "class",
            Asks::Programs if extension == "class" => true,
            Asks::Programs if in_problem(real) && !self.trusted => {
                is_source
                    || is_script
                    || extension == "jar"
                    || executable::is_binary(&Blob::head_of(real, 128))
            }
            Asks::Programs => {
                is_program(real, self.languages)
                    || is_library(real)
                    || is_script
                    || (self.whole.is_some() && !self.trusted)
            }
            _ => {
                is_source
                    || MANIFESTS.iter().any(|it| real.ends_with(it))
                    || (self.trusted && extension == "json")
            }
        }
    }

    /// A module that is a whole solution may be that of a classmate who is not being graded.
    fn is_helper(&self, path: &Path, bytes: &[u8], asks: Asks) -> Result<bool> {
        let starts = || Outline::new(path, bytes.into(), self.languages).starts;
        let has = |word: &&str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        let exports = asks == Asks::Modules(Syntax::JavaScript) && has(&"export");
        let solves = || reads_input(bytes) && PRINTS.iter().any(has) && !exports;
        match asks {
            // Its name may as well be that of a variable.
            Asks::Modules(Syntax::Java) => Ok(!starts()),
            _ if self.trusted || self.whole.is_some() => Ok(true),
            Asks::Modules(_) | Asks::RubyFiles if solves() && starts() => {
                Err(Error::usage(format!(
                    "{} imports {}, which is a program of its own and may be somebody else's; if they belong together, name their folder and pass --whole",
                    self.main.file_name().unwrap_or_default().display(),
                    path.file_name().unwrap_or_default().display(),
                )))
            }
            _ => Ok(true),
        }
    }

    /// The packages of the venv that the `#!` line names, if that is the program's own. Nothing in it is run
    /// to find them.
    pub fn venv_packages(&self, text: &str) -> Vec<PathBuf> {
        let interpreter = executable::shebang(text).and_then(|words| words.first().copied());
        let venv = interpreter.and_then(|path| Path::new(path).ancestors().nth(2));
        let Some(venv) = venv.filter(|it| it.is_absolute() && it.join("pyvenv.cfg").is_file())
        else {
            return Vec::new();
        };
        let is_own = |real: &PathBuf| {
            // `pip` puts a package's scripts into the venv itself.
            let is_installed =
                self.home().ends_with("bin") && self.home().with_file_name("pyvenv.cfg").is_file();
            let venv = self.home().parent().filter(|_| is_installed);
            let top = self.whole.or(venv).unwrap_or(self.home());
            // All that its links lead to would be searched for changes.
            let has_linked_folder = || {
                let mut entries = WalkDir::new(real).into_iter().flatten();
                entries.any(|it| it.path_is_symlink() && it.path().is_dir())
            };
            real.ends_with("site-packages")
                && !real.to_string_lossy().contains(':')
                && (self.trusted
                    || (real.starts_with(top) && !self.is_anothers(real) && !has_linked_folder()))
        };
        let versions = venv.join("lib").read_dir().into_iter().flatten().flatten();
        let folders = versions.filter_map(|it| it.path().join("site-packages").canonicalize().ok());
        let mut folders: Vec<PathBuf> = folders.filter(is_own).collect();
        folders.sort();
        folders
    }
}

pub fn reads_input(script: &[u8]) -> bool {
    READS
        .iter()
        .any(|word| memchr::memmem::find(script, word.as_bytes()).is_some())
}

fn reads_like_a_header(path: &Path) -> bool {
    let text = text::read(path, MOST_BYTES).unwrap_or_default();
    let directives = ["#include", "#pragma", "#ifndef", "#define"];
    let is_directive = |line: &str| directives.iter().any(|it| line.starts_with(it));
    text.lines().any(is_directive)
        || (text.contains(['{', '(']) && text.trim_end().ends_with([';', '}']))
}

/// The names, without folders, of the files that a script, binary or jar may start or load.
pub fn loaded_by(path: &Path, languages: &Languages) -> HashSet<PathBuf> {
    let bytes = text::read_bytes(path, LARGEST_PROGRAM).unwrap_or_default();
    let (asks, text) = match Asks::of(None, &bytes) {
        Asks::Libraries => (Asks::Libraries, String::new()),
        _ => {
            let text = text::decode(&bytes);
            let language = recognise(path, &text, languages).ok();
            (Asks::of(language.map(|it| &**it), &bytes), text)
        }
    };
    let places = asks.places(path, path, &bytes, &text).into_iter().flatten();
    places
        .filter_map(|place| Some(place.file_name()?.into()))
        .collect()
}
