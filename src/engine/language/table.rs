//! The table of languages: built in, and overridden or extended by the user's own file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Table;

use super::entry::Language;
use super::layers::{inherit, lay_over_built_in};
use crate::error::{Error, Result};
use crate::text;
use crate::units::ByteSize;
use crate::user_folder::user_folder;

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

/// The languages in the order of their names. Of `cpp` and `cpp17`, which have one name, the first stays,
/// since it also tries other standards.
pub fn one_for_each_name(mut languages: Vec<Arc<Language>>) -> Vec<Arc<Language>> {
    let is_pinned = |it: &Language| !it.standard.is_empty();
    languages.sort_by(|a, b| {
        (is_pinned(a).cmp(&is_pinned(b))).then_with(|| natord::compare(&a.name, &b.name))
    });
    let mut names = std::collections::HashSet::new();
    languages.retain(|language| names.insert(language.name.clone()));
    languages
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::sandbox::Limits;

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
