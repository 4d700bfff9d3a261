//! A program's files in memory, with their language.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::debug::DebugBuild;
use super::entry::{Language, Unbuffered};
use super::includes::Files;
use super::tokens::Syntax;
use super::{java, source_text};
use crate::blob::Blob;
use crate::hash::{Hash, Hasher};

#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    pub files: Files,
    pub main: PathBuf,
    /// Java's class to start.
    pub entry: String,
    /// What the user calls the main file.
    pub shown_name: String,
    /// The language was named, so no other standard is tried if the source does not build.
    pub pinned: bool,
    /// The problem's words for its compiler. No other standard is tried under them.
    pub flags: Vec<String>,
    /// What it prints is passed on at once, if its language allows that.
    pub is_unbuffered: bool,
    /// It is built with its language's run-time checks, and its time and memory are not judged.
    pub debug: bool,
    /// Where the main file is, if it was read from the disk.
    pub path: Option<PathBuf>,
    /// One of its sources is not UTF-8, and does not say what it is.
    pub has_foreign_text: bool,
    /// The files that are no code and belong in its working directory.
    pub data: Vec<PathBuf>,
    /// The sources that it shows no need of. Only a compiler can be sure, so they go once they spoil a build.
    pub spare: Vec<PathBuf>,
    /// The real paths of its own folders of installed packages.
    pub libraries: Vec<PathBuf>,
}

impl Source {
    pub fn new(language: &Arc<Language>, files: Files, main: PathBuf) -> Self {
        Self {
            language: Arc::clone(language),
            files,
            entry: String::new(),
            shown_name: main.to_string_lossy().into_owned(),
            main,
            pinned: true,
            flags: Vec::new(),
            is_unbuffered: false,
            debug: false,
            path: None,
            has_foreign_text: false,
            data: Vec::new(),
            spare: Vec::new(),
            libraries: Vec::new(),
        }
    }

    pub fn from_text(language: &Arc<Language>, shown_name: &str, text: impl AsRef<[u8]>) -> Self {
        let known = &language.extensions;
        let extension = Path::new(shown_name)
            .extension()
            .and_then(|extension| extension.to_str());
        let own = extension.filter(|extension| known.iter().any(|known| known == extension));
        let extension = own.or(known.first().map(String::as_str)).unwrap_or("txt");
        // A fixed name suits every compiler, and cannot hide a library as `queue.py` would.
        let java = (language.syntax == Some(Syntax::Java))
            .then(|| java::names(&String::from_utf8_lossy(text.as_ref()), "Main"));
        let stem = java
            .as_ref()
            .map_or("main", |names| names.public.as_deref().unwrap_or("Main"));
        let main = PathBuf::from(format!("{stem}.{extension}"));
        Self {
            entry: java
                .and_then(|names| names.entry)
                .unwrap_or_else(|| "Main".into()),
            shown_name: shown_name.into(),
            ..Self::new(
                language,
                [(main.clone(), text.as_ref().into())].into(),
                main,
            )
        }
    }

    pub fn unbuffering(&self) -> Option<&Unbuffered> {
        self.is_unbuffered.then_some(&self.language.unbuffered)
    }

    pub fn debug_build(&self) -> Option<&DebugBuild> {
        self.language.debug.as_ref().filter(|_| self.debug)
    }

    /// The files that go to the compiler.
    pub fn sources(&self) -> Vec<&Path> {
        let mut compiled = self.language.sources_among(&self.files);
        // Each other folder is a package, which Go finds by itself.
        if self.language.family() == "go" {
            compiled.retain(|name| name.parent() == self.main.parent());
        }
        let names = self
            .files
            .keys()
            .filter(|name| **name == self.main || compiled.contains(&name.as_path()));
        names.map(PathBuf::as_path).collect()
    }

    /// The same without its spare sources, if it has any.
    pub fn trimmed(&self) -> Option<Self> {
        let is_spare = |name: &PathBuf| *name != self.main && self.spare.contains(name);
        self.files.keys().any(is_spare).then(|| {
            let mut trimmed = self.clone();
            trimmed.files.retain(|name, _| !is_spare(name));
            trimmed
        })
    }

    /// What to put in the program's working directory for each run.
    pub fn working_files(&self) -> Vec<(PathBuf, Blob)> {
        let contents = |name: &PathBuf| Some((name.clone(), self.files.get(name)?.clone().into()));
        self.data.iter().filter_map(contents).collect()
    }

    /// All of its files, the main one under the name that it was handed in with.
    pub fn submitted_files(&self) -> Vec<(PathBuf, Blob)> {
        let own_name = Path::new(&self.shown_name).file_name().unwrap_or_default();
        let named = |name: &PathBuf| {
            if *name == self.main {
                name.with_file_name(own_name)
            } else {
                name.clone()
            }
        };
        self.files
            .iter()
            .map(|(name, bytes)| (named(name), bytes.clone().into()))
            .collect()
    }

    pub fn main_text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.files.get(&self.main).map_or(&[], Vec::as_slice))
    }

    pub fn with_main_text(&self, text: String) -> Self {
        let mut changed = self.clone();
        changed.files.insert(self.main.clone(), text.into());
        changed
    }

    pub fn hash(&self) -> Hash {
        self.hash_with(|_, bytes| bytes.into())
    }

    /// The hash that manifests record, which does not depend on how the sources were saved.
    pub fn text_hash(&self) -> Hash {
        let is_text =
            |name: &Path| !self.language.is_packed && !self.data.iter().any(|data| data == name);
        self.hash_with(|name, bytes| {
            if is_text(name) {
                source_text::for_manifest(bytes)
            } else {
                bytes.into()
            }
        })
    }

    fn hash_with(
        &self,
        form: impl for<'a> Fn(&Path, &'a [u8]) -> std::borrow::Cow<'a, [u8]>,
    ) -> Hash {
        let mut hasher = Hasher::default();
        hasher
            .add(&self.language.id)
            .add(self.main.as_os_str().as_encoded_bytes());
        self.flags.iter().for_each(|flag| _ = hasher.add(flag));
        if self.is_unbuffered {
            hasher.add("unbuffered");
        }
        for (name, bytes) in &self.files {
            hasher
                .add(name.as_os_str().as_encoded_bytes())
                .add(form(name, bytes));
        }
        hasher.finish()
    }
}
