//! Reads what a problem adds to its solutions, once for all of them, and adds it.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::blame::Linked;
use super::harness::{Convention, Harness};
use super::included::Included;
use super::joining::{Joining, SOLUTION};
use crate::engine::includes::includes;
use crate::engine::{EXECUTABLE, Files, Language, Languages, Source, Syntax, source_text};
use crate::error::{Error, Result};
use crate::hash::Hasher;
use crate::sources::constants::Constants;
use crate::sources::gather::MOST_BYTES;
use crate::text::{self, Encoding};

pub struct Linker {
    languages: Languages,
    encoding: Encoding,
    convention: Convention,
    drivers: Vec<Driver>,
    headers: Files,
    data: Files,
    included: Option<Included>,
    /// By the family of languages.
    flags: Vec<(String, Vec<String>)>,
}

struct Driver {
    name: PathBuf,
    language: Arc<Language>,
    text: Vec<u8>,
}

impl Linker {
    pub fn read(
        harness: &Harness,
        languages: &Languages,
        encoding: Encoding,
        constants: &Constants,
        is_legal: Option<fn(&OsStr) -> bool>,
    ) -> Result<Self> {
        let included = |folder| Included::read(folder, constants, languages, is_legal);
        let flags = harness
            .flags
            .iter()
            .map(|(extension, words)| Ok((compiled_family(languages, extension)?, words.clone())));
        let mut linker = Self {
            languages: languages.clone(),
            encoding,
            convention: harness.convention.clone(),
            drivers: Vec::new(),
            headers: Files::new(),
            data: Files::new(),
            included: harness.include.as_deref().map(included).transpose()?,
            flags: flags.collect::<Result<_>>()?,
        };
        if let Some(name) = &harness.function {
            linker.drivers.push(Driver {
                name: "call-function.py".into(),
                language: Arc::clone(languages.named("python")?),
                text: include_str!("function.py")
                    .replace("FUNCTION_NAME", name)
                    .into(),
            });
        }
        for path in &harness.drivers {
            linker.add(path)?;
        }
        if linker.drivers.is_empty()
            && harness.has_drivers()
            && harness.convention != Convention::Polygon
        {
            return Err(Error::usage(
                "no driver is a source in a known language; check their extensions",
            ));
        }
        Ok(linker)
    }

    /// Of a driver's neighbours only headers come along, since any other may be the setter's solution.
    fn add(&mut self, path: &Path) -> Result<()> {
        let name = PathBuf::from(path.file_name().unwrap_or_default());
        let text = text::read_bytes(path, MOST_BYTES)?;
        let language = self.languages.of_file(path).cloned();
        if is_header(path)
            || language
                .as_ref()
                .is_some_and(|it| it.syntax == Some(Syntax::C))
        {
            self.add_headers(path.parent().unwrap_or(path), Path::new(""), &text)?;
        }
        let is_taken = self.drivers.iter().any(|other| other.name == name);
        match language {
            Some(_) if is_taken || name.file_stem().is_some_and(|stem| stem == SOLUTION) => {
                return Err(Error::usage(format!(
                    "the driver {} has the name of the submission or of another driver; rename it",
                    path.display()
                )));
            }
            Some(language) => self.drivers.push(Driver {
                name,
                language,
                text,
            }),
            None if is_header(path) => _ = self.headers.insert(name, text),
            None => _ = self.data.insert(name, text),
        }
        Ok(())
    }

    /// `text` is that of a file in the folder `inner` beneath `home`.
    fn add_headers(&mut self, home: &Path, inner: &Path, text: &[u8]) -> Result<()> {
        for written in includes(&String::from_utf8_lossy(text)) {
            let name = crate::engine::includes::tidy(&inner.join(written));
            let path = home.join(inner).join(written);
            if !is_header(&name) || !path.is_file() || self.headers.contains_key(&name) {
                continue;
            }
            let stays = name
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            if !stays || !home.join(&name).is_file() {
                return Err(Error::usage(format!(
                    "a driver includes {}, which is outside its folder; put the header beside it",
                    path.display()
                )));
            }
            let header = text::read_bytes(&path, MOST_BYTES)?;
            self.headers.insert(name.clone(), header.clone());
            self.add_headers(home, name.parent().unwrap_or(inner), &header)?;
        }
        Ok(())
    }

    /// Adds nothing for a problem that adds nothing to its solutions.
    pub fn add_to_hash(&self, hasher: &mut Hasher) {
        let drivers = self.drivers.iter().map(|it| (&it.name, &it.text));
        for (name, text) in drivers.chain(&self.headers).chain(&self.data) {
            hasher.add(name.as_os_str().as_encoded_bytes()).add(text);
        }
        if self.convention != Convention::Exercise {
            hasher.add(format!("{:?}", self.convention));
        }
        for flags in &self.flags {
            hasher.add(format!("{flags:?}"));
        }
        if let Some(included) = &self.included {
            included.add_to_hash(hasher);
        }
    }

    fn drivers_for(&self, language: &Language) -> Vec<&Driver> {
        let serves_both =
            matches!(self.convention, Convention::Dmoj { .. }) && language.family() == "cpp";
        let serves = |driver: &&Driver| {
            driver.language.family() == language.family()
                || (serves_both && driver.language.family() == "c")
        };
        self.drivers.iter().filter(serves).collect()
    }

    /// Fails for a solution whose language has no driver while others have. Run alone, it would get a
    /// verdict on another task than the one that was set.
    pub fn require_driver(&self, name: &str, source: &Source) -> Result<()> {
        if self.drivers.is_empty() || !self.drivers_for(&source.language).is_empty() {
            return Ok(());
        }
        let mut served: Vec<&str> = self.drivers.iter().map(|it| &*it.language.name).collect();
        served.sort_unstable();
        served.dedup();
        Err(Error::usage(format!(
            "{name} is {}, and the problem has a driver only for {}; hand in such a source, or add a driver",
            match source.language.id == EXECUTABLE {
                true => "an executable".into(),
                false => format!("in {}", source.language.name),
            },
            served.join(", ")
        )))
    }

    pub fn link(&self, solution: &Source) -> Result<Linked> {
        let mut source = solution.clone();
        let language = &solution.language;
        if language.id == EXECUTABLE {
            return Ok(Linked::without_driver(source));
        }
        let flags = self
            .flags
            .iter()
            .filter(|(family, _)| family == language.family());
        source
            .flags
            .extend(flags.flat_map(|(_, words)| words.clone()));
        if let Some(included) = &self.included {
            included.lay_over(&mut source, &self.languages, self.encoding)?;
        }
        let converted = |text: &[u8]| source_text::for_toolchain(text, language, self.encoding);
        let for_solution = |driver: &Driver| {
            let name = match driver.language.family() == language.family() {
                true => driver.name.clone(),
                false => driver.name.with_extension("cpp"),
            };
            (name, converted(&driver.text))
        };
        let drivers: Vec<_> = self
            .drivers_for(language)
            .into_iter()
            .map(for_solution)
            .collect();
        // Whatever the solution has under the name of one of the problem's files is a copy, perhaps a changed one.
        source
            .files
            .retain(|name, _| !self.headers.contains_key(name));
        let mut linked = if drivers.is_empty() {
            Linked::without_driver(source)
        } else {
            let convention = &self.convention;
            Joining {
                source,
                drivers,
                convention,
            }
            .join()?
        };
        let source = &mut linked.source;
        if language.syntax == Some(Syntax::C) {
            let headers = self.headers.iter();
            source
                .files
                .extend(headers.map(|(name, text)| (name.clone(), converted(text))));
        }
        source.data.extend(self.data.keys().cloned());
        source.files.extend(self.data.clone());
        Ok(linked)
    }
}

fn is_header(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["h", "hh", "hpp", "hxx"].iter().any(|it| extension == *it)
}

/// The family that the flags for an extension are for.
fn compiled_family(languages: &Languages, extension: &str) -> Result<String> {
    let file = PathBuf::from(format!("a.{}", extension.trim_start_matches('.')));
    let language = languages
        .of_file(&file)
        .or_else(|| languages.find(extension));
    match language {
        Some(it) if !it.keep.is_empty() || it.syntax == Some(Syntax::Java) => {
            Ok(it.family().into())
        }
        Some(it) => Err(Error::usage(format!(
            "there are flags for `{extension}`, but {} has no compiler to take them; remove them",
            it.name
        ))),
        None => Err(Error::usage(format!(
            "there are flags for `{extension}`, which is no known extension; write one such as c or cpp"
        ))),
    }
}
