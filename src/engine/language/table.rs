//! The table of languages: built in, and overridden or extended by the user's own file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::Table;

use super::debug::DebugBuild;
use super::includes::{self, Files};
use super::layers::{inherit, lay_over_built_in};
use super::tokens::Syntax;
use crate::error::{Error, Result};
use crate::sandbox::Limits;
use crate::text;
use crate::units::{ByteSize, parse_duration};
use crate::user_folder::user_folder;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// Those of its source files. A language without any of its own has those of the one it is `like`.
    pub extensions: Vec<String>,
    /// Its extensions are inherited, so no file is taken to be in this language unless the user says so.
    #[serde(skip)]
    only_by_name: bool,
    /// The user's file defines or changes it.
    #[serde(skip)]
    pub is_users: bool,
    /// Other names for `--lang` and for the interpreter in a `#!` line.
    pub aliases: Vec<String>,
    family: String,
    pub tool: String,
    pub install: String,
    pub uses: Vec<String>,
    pub probes: BTreeMap<String, Vec<String>>,
    pub probe_prefix: String,
    pub program: Option<String>,
    pub reads: Vec<String>,
    pub files: BTreeMap<String, String>,
    pub env: Vec<String>,
    pub compile: Vec<String>,
    /// The flags that select a standard. They end the compiler's command, and so override earlier ones.
    pub standard: Vec<String>,
    /// The languages to try, in order, on a source that does not build.
    pub fallbacks: Vec<String>,
    /// More words for the compiler, unless the problem has its own.
    pub flags: Vec<String>,
    /// Text in those of the compiler's warnings that are likely to explain a rejection.
    pub findings: Vec<String>,
    pub precompile: Option<Precompile>,
    pub debug: Option<DebugBuild>,
    /// The compiler's flag for each library folder, which `{include}` stands for.
    pub include_flag: Option<String>,
    /// The environment variable that lists the library folders.
    pub include_variable: Option<String>,
    /// What the compiler says when it cannot find a header or a module.
    pub not_found: Vec<String>,
    pub keep: Vec<String>,
    pub run: Vec<String>,
    pub run_env: Vec<String>,
    /// It is Python 3, so a run can be a fork of an interpreter that is already up.
    pub warm: bool,
    pub batch: Batch,
    pub unbuffered: Unbuffered,
    pub allowance: Option<Allowance>,
    pub out_of_memory: Vec<String>,
    pub crashes: Vec<String>,
    pub syntax: Option<Syntax>,
    /// The toolchain reads sources as UTF-8, so one in another encoding is converted for it.
    #[serde(default = "yes")]
    pub needs_utf8: bool,
    /// Its programs come ready to run, and are no text.
    #[serde(rename = "packed")]
    pub is_packed: bool,
    pub hello: String,
    /// Its submitters choose the compiler's options or commands, so a build is as little trusted as a run.
    /// Nothing that it says it has read is believed, and it serves no other request from the cache.
    #[serde(skip)]
    pub is_steered: bool,
    /// What its compiler prints is passed on as it is, also if the build succeeds.
    #[serde(skip)]
    pub quotes_compiler: bool,
    /// Its programs may start a shell and the system's commands, as `system` does.
    #[serde(skip)]
    pub calls_shell: bool,
}

fn yes() -> bool {
    true
}

impl Language {
    /// The id that it shares with its other standards and implementations: `cpp` for `cpp20` and `clang++`.
    pub fn family(&self) -> &str {
        &self.family
    }

    /// The files that go to the compiler. One that another includes is not compiled a second time, and a
    /// language without extensions takes what it is given.
    pub fn sources_among<'a>(&self, files: &'a Files) -> Vec<&'a Path> {
        let included = match self.syntax {
            Some(Syntax::C) => includes::all_included(files),
            _ => Default::default(),
        };
        let takes = |name: &Path| {
            let extension = name.extension().unwrap_or_default();
            let mut known = self.extensions.iter();
            self.extensions.is_empty() || known.any(|it| extension.eq_ignore_ascii_case(it))
        };
        let names = files.keys().map(PathBuf::as_path);
        names
            .filter(|name| takes(name) && !included.contains(*name))
            .collect()
    }

    /// Whether the compiler's message says that a header or a module was not found.
    pub fn lacks_library(&self, message: &str) -> bool {
        self.not_found.iter().any(|sign| message.contains(sign))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub command: Vec<String>,
}

/// How a program is made to pass on what it prints without a flush.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unbuffered {
    /// These are compiled with it.
    pub sources: BTreeMap<String, String>,
    pub run_env: Vec<String>,
}

/// How many inputs are run in one start of the language's runtime.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Batch {
    pub driver: Driver,
    /// These go before the last word of `run`, so that the driver starts in the program's place.
    pub arguments: Vec<String>,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
pub enum Driver {
    #[default]
    // Stored files name the driver whose work warm runs now do.
    #[serde(rename = "none", alias = "fork.py")]
    None,
    #[serde(rename = "ClassLoaders.java")]
    ClassLoaders,
}

impl Driver {
    pub fn source(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::ClassLoaders => Some(include_str!("drivers/ClassLoaders.java")),
        }
    }
}

/// Extra time and memory for a slower language.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "WrittenAllowance")]
pub struct Allowance {
    pub time_factor: f64,
    pub time_extra: Duration,
    memory_factor: f64,
    memory_extra: ByteSize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenAllowance {
    time_factor: Option<f64>,
    time_extra: Option<String>,
    memory_factor: Option<f64>,
    memory_extra: Option<String>,
}

impl TryFrom<WrittenAllowance> for Allowance {
    type Error = String;

    fn try_from(written: WrittenAllowance) -> Result<Self, String> {
        let factor = |factor: Option<f64>| match factor.unwrap_or(1.0) {
            factor @ 1.0..=100.0 => Ok(factor),
            factor => Err(format!("the factor {factor} is not between 1 and 100")),
        };
        Ok(Self {
            time_factor: factor(written.time_factor)?,
            time_extra: written
                .time_extra
                .as_deref()
                .map(parse_duration)
                .transpose()?
                .unwrap_or_default(),
            memory_factor: factor(written.memory_factor)?,
            memory_extra: written
                .memory_extra
                .as_deref()
                .map(str::parse)
                .transpose()?
                .unwrap_or_default(),
        })
    }
}

impl Allowance {
    pub fn apply(self, limits: Limits) -> Limits {
        let memory =
            ByteSize((limits.memory.0 as f64 * self.memory_factor) as u64 + self.memory_extra.0);
        Limits {
            memory,
            ..limits.with_time(limits.time.mul_f64(self.time_factor) + self.time_extra)
        }
    }
}

/// The language of a ready-made binary.
pub const EXECUTABLE: &str = "executable";
/// The language of a script whose `#!` line names no other.
pub const SCRIPT: &str = "script";

#[derive(Clone)]
pub struct Languages {
    all: Vec<Arc<Language>>,
    /// The language that the user or the problem chose for an extension.
    chosen: BTreeMap<String, Arc<Language>>,
}

impl Languages {
    /// The built-in table, with `file` or else the user's configuration laid over it.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let mut table: Table = include_str!("languages.toml")
            .parse()
            .expect("the built-in table is valid");
        let Some(file) = file.map(Path::to_owned).or_else(configured) else {
            return Self::from_table(&table, &Table::new());
        };
        let own: Table = text::read(&file, ByteSize::mib(1))?
            .parse()
            .map_err(|cause| Error::usage(format!("{}: {cause}", file.display())))?;
        lay_over_built_in(&mut table, own.clone());
        Self::from_table(&table, &own).map_err(|error| error.within(file.display()))
    }

    /// The languages that the user gave extensions or aliases come first, so that they win a shared one.
    fn from_table(table: &Table, own: &Table) -> Result<Self> {
        let mut all = Vec::new();
        // A fault is then blamed on the language that has it, and not on one that inherits it.
        let mut ids: Vec<&String> = table.keys().collect();
        ids.sort_by_key(|id| table[*id].get("like").is_some());
        for id in ids {
            let fault = |cause: String| {
                Error::usage(format!(
                    "language `{id}`: {}",
                    cause.trim_end().replace('\n', " ")
                ))
            };
            let entry = inherit(table, id, 0).map_err(fault)?;
            let mut language: Language =
                entry.try_into().map_err(|cause| fault(cause.to_string()))?;
            if language.tool.is_empty() || language.run.is_empty() {
                return Err(fault("it needs at least `tool` and `run`".into()));
            }
            if let Some(used) = language
                .uses
                .iter()
                .find(|used| table.get(*used).is_none_or(|it| it.get("uses").is_some()))
            {
                return Err(fault(format!(
                    "`uses` names `{used}`, which is unknown or uses others itself"
                )));
            }
            if let Some(unknown) = language
                .fallbacks
                .iter()
                .find(|other| !table.contains_key(*other))
            {
                return Err(fault(format!(
                    "`fallbacks` names `{unknown}`, which is unknown"
                )));
            }
            language.only_by_name = table[id].get("extensions").is_none();
            language.is_users = own.contains_key(id);
            if language.name.is_empty() {
                language.name.clone_from(id);
            }
            language.id.clone_from(id);
            all.push(language);
        }
        let is_selected_by =
            |entry: &toml::Value| entry.get("extensions").or(entry.get("aliases")).is_some();
        all.sort_by_key(|language| !own.get(&language.id).is_some_and(is_selected_by));
        let run = vec!["{dir}/{main}".into()];
        let out_of_memory = all
            .iter()
            .flat_map(|language| language.out_of_memory.clone())
            .collect();
        all.push(Language {
            id: EXECUTABLE.into(),
            name: EXECUTABLE.into(),
            family: EXECUTABLE.into(),
            is_packed: true,
            run,
            out_of_memory,
            ..Language::default()
        });
        Ok(Self {
            all: all.into_iter().map(Arc::new).collect(),
            chosen: BTreeMap::new(),
        })
    }

    /// Gives each extension the language named beside it, unless an earlier choice has given it one.
    pub fn using(mut self, choices: &[(String, String)]) -> Result<Self> {
        for (extension, name) in choices {
            let language = Arc::clone(self.named(name)?);
            self.chosen
                .entry(extension.trim_start_matches('.').to_owned())
                .or_insert(language);
        }
        Ok(self)
    }

    /// Whether the file's language was chosen with [`using`](Self::using), which also pins its standard.
    pub fn is_chosen_for(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        self.of_file(path).is_some_and(|language| {
            let chosen = self
                .chosen
                .get(&*extension)
                .or_else(|| self.chosen.get(&extension.to_lowercase()));
            chosen.is_some_and(|chosen| chosen.id == language.id)
        })
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    /// By id, alias or extension.
    pub fn find(&self, name: &str) -> Option<&Arc<Language>> {
        let known = |language: &&Arc<Language>| {
            language.id == name || language.aliases.iter().any(|alias| alias == name)
        };
        self.all
            .iter()
            .find(known)
            .or_else(|| self.by_extension(name))
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        self.find(&name.to_lowercase())
            .or_else(|| self.find(name))
            .ok_or_else(|| {
                let ids: Vec<&str> = self
                    .all
                    .iter()
                    .map(|language| language.id.as_str())
                    .collect();
                Error::missing_toolchain(format!(
                    "unknown language `{}`; choose from {}",
                    text::visible(name.as_bytes(), 100),
                    ids.join(", ")
                ))
            })
    }

    /// A language in which one text is a whole program.
    pub fn of_text(&self, name: &str) -> Result<&Arc<Language>> {
        let language = self.named(name)?;
        if language.is_packed || language.extensions.is_empty() {
            return Err(Error::usage(format!(
                "`{name}` is no language that a source is written in"
            )));
        }
        Ok(language)
    }

    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        self.by_extension(extension)
            .or_else(|| self.by_extension(&extension.to_lowercase()))
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let claims = |language: &&Arc<Language>| {
            !language.only_by_name && language.extensions.iter().any(|known| known == extension)
        };
        let usual = || self.all.iter().find(claims);
        self.chosen.get(extension).or_else(usual)
    }
}

fn configured() -> Option<PathBuf> {
    let named = std::env::var_os("HIDESEEK_LANGUAGES")
        .filter(|file| !file.is_empty())
        .map(PathBuf::from);
    named.or_else(|| {
        Some(user_folder("XDG_CONFIG_HOME", ".config")?.join("languages.toml"))
            .filter(|file| file.exists())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allowances_are_those_of_baekjoon() {
        let table = Languages::from_table(
            &include_str!("languages.toml").parse().unwrap(),
            &Table::new(),
        )
        .unwrap();
        let base = Limits::new(
            Duration::from_millis(250),
            ByteSize::mib(512),
            ByteSize::mib(1),
            1,
        );
        let allowed = |id| {
            let limits = table
                .find(id)
                .unwrap()
                .allowance
                .map_or(base, |allowance| allowance.apply(base));
            (limits.time.as_millis(), limits.memory.as_mib())
        };
        assert_eq!(allowed("java"), (1500, 1040));
        assert_eq!(allowed("python"), (2750, 1056));
        assert_eq!(allowed("pypy"), (2750, 1152));
        assert_eq!(allowed("javascript"), (2750, 1024));
        for id in ["c", "cpp", "rust", "go", EXECUTABLE] {
            assert_eq!(allowed(id), (250, 512));
        }
    }
}
