//! A program as it was handed in: one file or a folder, read into memory and given its language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::constants::Constants;
use super::language::{EXECUTABLE, Language, Languages};
use super::recognise::{check_executable, programs_in, recognise};
use super::tokens::Syntax;
use super::{executable, gather, java};
use crate::blob::{Hash, Hasher};
use crate::error::{Error, Result};
use crate::text;
use crate::units::ByteSize;

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// By their names in the build folder.
    pub files: Files,
    pub main: PathBuf,
    /// Java's class to start.
    pub entry: String,
    /// What the user calls the main file.
    pub shown_name: String,
    /// The language was named, so no other standard is tried if the source does not build.
    pub pinned: bool,
}

/// How to read a program.
#[derive(Default, Clone, Copy)]
pub struct Reading<'a> {
    pub language: Option<&'a str>,
    /// A problem's own program may have build scripts, and include files from outside its folder.
    pub trusted: bool,
    /// To fill in, in a program that belongs to an ICPC package.
    pub constants: Option<&'a Constants>,
    /// An ICPC `include/` folder, whose files for the language are filled in and laid over the program's.
    pub include: Option<(&'a Path, &'a Constants)>,
    /// The main file or class, where a folder has several.
    pub entry: Option<&'a str>,
}

impl Source {
    pub fn read(path: &Path, languages: &Languages, reading: Reading) -> Result<Self> {
        let metadata = path.metadata().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => {
                Error::usage(format!("{} does not exist; check the path", path.display()))
            }
            _ => Error::usage(format!("cannot read {}: {cause}", path.display())),
        })?;
        let chosen = reading.language.map(|name| languages.named(name)).transpose()?;
        let mut source = if metadata.is_dir() {
            Self::from_folder(path, languages, chosen, reading)
        } else if metadata.is_file() {
            Self::from_file(path, languages, chosen, reading)
        } else {
            Err(Error::usage(format!("{} is not a regular file", path.display())))
        }?;
        source.pinned = chosen.is_some() || languages.is_chosen_for(Path::new(&source.shown_name));
        if source.language.id == EXECUTABLE {
            return Ok(source);
        }
        if let Some(constants) = reading.constants {
            gather::fill(&mut source.files, constants, path)?;
        }
        if let Some((include, constants)) = reading.include {
            source.lay_over(include, constants, path, languages)?;
        }
        Ok(source)
    }

    pub fn from_text(language: &Arc<Language>, shown_name: &str, text: &str) -> Self {
        let extension = Path::new(shown_name).extension().and_then(|extension| extension.to_str());
        let known = extension.filter(|extension| language.extensions.iter().any(|known| known == extension));
        let extension = known.or(language.extensions.first().map(String::as_str)).unwrap_or("txt");
        // A fixed name suits every compiler, and cannot hide a library as `queue.py` would.
        let java = (language.syntax == Some(Syntax::Java)).then(|| java::names(text, "Main"));
        let stem = java.as_ref().map_or("main", |names| names.public.as_deref().unwrap_or("Main"));
        let main = PathBuf::from(format!("{stem}.{extension}"));
        Self {
            language: Arc::clone(language),
            files: [(main.clone(), text.into())].into(),
            main,
            entry: java.and_then(|names| names.entry).unwrap_or_else(|| "Main".into()),
            shown_name: shown_name.into(),
            pinned: true,
        }
    }

    fn from_file(
        path: &Path,
        languages: &Languages,
        chosen: Option<&Arc<Language>>,
        reading: Reading,
    ) -> Result<Self> {
        let bytes = text::read_bytes(path, ByteSize::mib(512))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if executable::is_binary(&bytes) {
            check_executable(path, &bytes)?;
            let language = Arc::clone(languages.named(EXECUTABLE)?);
            let main = PathBuf::from(&*name);
            let files = [(main.clone(), bytes)].into();
            return Ok(Self {
                language,
                files,
                main,
                entry: String::new(),
                shown_name: name.into(),
                pinned: true,
            });
        }
        let text = gather::source_text(&bytes);
        let language = match chosen.filter(|language| language.id != EXECUTABLE) {
            Some(language) => language,
            None => recognise(path, &text, languages)?,
        };
        if bytes.len() as u64 > gather::MOST_BYTES.0 {
            return Err(Error::usage(format!("{} is larger than {}", path.display(), gather::MOST_BYTES)));
        }
        let mut source = Self::from_text(language, &name, &text);
        if language.syntax == Some(Syntax::C) {
            let (folder, headers) = gather::headers(path, &text, reading.trusted)?;
            source.main = folder.join(&source.main);
            source.files = headers;
            source.files.insert(source.main.clone(), text.into());
        }
        Ok(source)
    }

    fn from_folder(
        path: &Path,
        languages: &Languages,
        chosen: Option<&Arc<Language>>,
        reading: Reading,
    ) -> Result<Self> {
        let files = gather::folder(path, languages, reading.trusted)?;
        let fault = |cause: String| Error::usage(format!("{} {cause}", path.display()));
        if reading.trusted && ["build", "run"].iter().any(|script| files.contains_key(Path::new(script))) {
            let language = Arc::clone(languages.named("scripts")?);
            return Ok(Self {
                language,
                files,
                main: "run".into(),
                entry: String::new(),
                shown_name: "run".into(),
                pinned: true,
            });
        }
        let mut found: Vec<&Arc<Language>> =
            files.keys().filter_map(|name| languages.of_file(name)).collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        // A script beside real sources is for building or trying them.
        if found.len() > 1 {
            found.retain(|language| language.id != "shell");
        }
        let language = match (chosen, &found[..]) {
            (Some(language), _) | (None, &[language]) => Arc::clone(language),
            (None, []) => {
                return match &programs_in(path, languages)[..] {
                    [only] => Self::from_file(only, languages, chosen, reading),
                    _ => Err(Error::missing_toolchain(format!(
                        "{} holds no source file in a known language",
                        path.display()
                    ))),
                };
            }
            (None, several) => {
                let names: Vec<&str> = several.iter().map(|language| language.name.as_str()).collect();
                return Err(fault(format!("mixes {}; keep one, or choose with --lang", names.join(" and "))));
            }
        };
        let mut source = Self {
            language,
            files,
            main: PathBuf::new(),
            entry: String::new(),
            shown_name: String::new(),
            pinned: true,
        };
        match source.sources()[..] {
            [only] if source.files.len() == 1 => {
                Self::from_file(&path.join(only), languages, chosen, reading)
            }
            _ => source.choose_main(reading.entry).map(|()| source).map_err(fault),
        }
    }

    /// The files that go to the compiler.
    pub fn sources(&self) -> Vec<&Path> {
        let known = |extension: &str| {
            self.language.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
        };
        // A language without extensions of its own, such as PyPy, takes what it is given.
        let belongs = |name: &Path| {
            self.language.extensions.is_empty()
                || name.extension().and_then(|it| it.to_str()).is_some_and(known)
        };
        // A file that another includes is not compiled a second time.
        let included: Vec<PathBuf> = match self.language.syntax {
            Some(Syntax::C) => gather::all_included(&self.files),
            _ => Vec::new(),
        };
        let compiled =
            |name: &&Path| *name == self.main || (belongs(name) && !included.iter().any(|it| it == name));
        self.files.keys().map(PathBuf::as_path).filter(compiled).collect()
    }

    fn choose_main(&mut self, entry: Option<&str>) -> Result<(), String> {
        let sources = self.sources();
        let text = |name: &Path| String::from_utf8_lossy(&self.files[name]);
        let stem = |name: &Path| name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let starts = |name: &&Path| match self.language.syntax {
            Some(Syntax::Java) => java::names(&text(name), &stem(name)).entry.is_some(),
            Some(Syntax::Python) => text(name).contains("__main__"),
            _ => super::tokens::tokens(&text(name), Syntax::C)
                .windows(2)
                .any(|pair| pair[0].text == "main" && pair[1].text == "("),
        };
        // A helper may have a self-test, so what another file imports is not the program.
        let imported = |name: &&Path| {
            sources.iter().any(|other| other != name && gather::imports(&text(other), &stem(name)))
        };
        let scripted = matches!(self.language.syntax, Some(Syntax::Python | Syntax::JavaScript));
        let roots: Vec<&Path> =
            sources.iter().copied().filter(|name| !(scripted && imported(name))).collect();
        let starters: Vec<&Path> = roots.iter().copied().filter(starts).collect();
        let named = |wanted: &str| {
            sources.iter().find(|name| **name == Path::new(wanted) || stem(name).eq_ignore_ascii_case(wanted))
        };
        let main = match (
            entry.into_iter().chain(["__main__", "main", "index"]).find_map(named),
            &starters[..],
            &roots[..],
        ) {
            (_, [_, _, ..], _) if self.language.syntax == Some(Syntax::C) => None,
            (Some(main), _, _) | (None, [main], _) | (None, _, [main]) => Some(main),
            _ => None,
        };
        let main = main.map(|main| main.to_path_buf()).ok_or_else(|| {
            let names: Vec<_> = sources.iter().take(5).map(|name| name.to_string_lossy()).collect();
            format!(
                "does not show which file is the program ({}); keep only one, or call it main",
                names.join(", ")
            )
        })?;
        self.entry = java::names(&text(&main), &stem(&main)).entry.unwrap_or_else(|| stem(&main));
        self.shown_name = main.to_string_lossy().into_owned();
        self.main = main;
        Ok(())
    }

    fn lay_over(
        &mut self,
        include: &Path,
        constants: &Constants,
        origin: &Path,
        languages: &Languages,
    ) -> Result<()> {
        let family = if self.language.syntax == Some(Syntax::Python) { "python3" } else { &self.language.id };
        let names = [family, &self.language.id, "default"];
        let Some(folder) = names.iter().map(|name| include.join(name)).find(|folder| folder.is_dir()) else {
            return Ok(());
        };
        // The included files refer to the program by its own name.
        if let Some(text) = self.files.remove(&self.main) {
            let own = self.main.with_file_name(Path::new(&self.shown_name).file_name().unwrap_or_default());
            self.files.insert(
                if self.language.syntax == Some(Syntax::Java) { self.main.clone() } else { own },
                text,
            );
        }
        self.main = PathBuf::new();
        let mut included = gather::folder(&folder, languages, true)?;
        gather::fill(&mut included, constants, &folder)?;
        self.files.extend(included);
        let own = self.shown_name.clone();
        let chosen = self.choose_main(None).or_else(|_| self.choose_main(Some(&own)));
        chosen
            .map_err(|cause| Error::usage(format!("{} with {} {cause}", origin.display(), folder.display())))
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
        let mut hasher = Hasher::default();
        hasher.add(&self.language.id).add(self.main.as_os_str().as_encoded_bytes());
        for (name, bytes) in &self.files {
            hasher.add(name.as_os_str().as_encoded_bytes()).add(bytes);
        }
        hasher.finish()
    }
}
