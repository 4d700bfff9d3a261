//! Judge0's languages, and how each is made from one of the engine's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::engine::{Language, Languages};
use crate::error::Result;

/// One of Judge0's languages, under all of its ids.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dialect {
    pub name: String,
    pub ids: Vec<u32>,
    /// The id of the engine's language.
    pub like: String,
    pub kind: Kind,
    pub source_file: String,
    /// Its programs may call any compiler or interpreter that the machine has.
    #[serde(default)]
    pub calls_toolchains: bool,
    #[serde(default)]
    standard: Vec<String>,
    /// These are added to the engine's.
    #[serde(default)]
    run_env: Vec<String>,
    tool: Option<String>,
    compile: Option<Vec<String>>,
    run: Option<Vec<String>>,
    hello: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Compiled,
    /// Nothing checks the source before it runs.
    Interpreted,
    /// The source is the program.
    Executable,
    /// There is no source, but a zip with the scripts `compile` and `run`.
    Project,
}

#[derive(Deserialize)]
struct Table {
    replace: BTreeMap<String, Vec<String>>,
    languages: Vec<Dialect>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid")
});

/// What the toolchains need in order to start in the sandbox, when a script calls them.
const TOOLCHAINS_ENV: [&str; 6] = [
    "OPENSSL_CONF=/dev/null",
    "OPENBLAS_NUM_THREADS=1",
    "GOTOOLCHAIN=local",
    "GOMAXPROCS=4",
    "CGO_ENABLED=0",
    "MONO_DISABLE_SHARED_AREA=1",
];

fn as_judge0_has_it(words: &[String]) -> Vec<String> {
    let replaced = |word| {
        TABLE
            .replace
            .get(word)
            .map_or(std::slice::from_ref(word), Vec::as_slice)
    };
    words.iter().flat_map(replaced).cloned().collect()
}

impl Dialect {
    pub fn all() -> &'static [Self] {
        &TABLE.languages
    }

    pub fn with_id(id: u32) -> Option<&'static Self> {
        Self::all().iter().find(|it| it.ids.contains(&id))
    }

    /// The language of a source that comes with no options and no other files.
    pub fn language(&self, languages: &Languages) -> Result<Language> {
        let mut language = Language::clone(languages.named(&self.like)?);
        language.id = format!("judge0-{}", self.ids[0]);
        language.name.clone_from(&self.name);
        language.quotes_compiler = true;
        language.calls_shell = language.family() != "shell";
        language.flags.clear();
        language.standard.clone_from(&self.standard);
        language.compile = match (&self.compile, self.kind) {
            (Some(own), _) => own.clone(),
            (None, Kind::Compiled) => as_judge0_has_it(&language.compile),
            (None, _) => Vec::new(),
        };
        if let Some(precompile) = language
            .precompile
            .as_mut()
            .filter(|it| !it.command.is_empty())
        {
            precompile.command =
                [as_judge0_has_it(&precompile.command), self.standard.clone()].concat();
        }
        language.run = (self.run.clone()).unwrap_or_else(|| as_judge0_has_it(&language.run));
        language.run_env = [as_judge0_has_it(&language.run_env), self.run_env.clone()].concat();
        language.tool = self.tool.clone().unwrap_or(language.tool);
        language.hello = self.hello.clone().unwrap_or(language.hello);
        Ok(language)
    }

    /// The language of a submitter who has a say in the build, or in which of these `toolchains` are called.
    pub fn steered_language(
        &self,
        languages: &Languages,
        toolchains: Vec<String>,
    ) -> Result<Language> {
        let mut language = self.language(languages)?;
        language.id += "-steered";
        language.is_steered = true;
        // A static program starts sooner, but options may ask for sanitizers or shared libraries.
        language.compile.retain(|word| word != "-static");
        if self.calls_toolchains {
            language.uses = toolchains;
            language.env.extend(TOOLCHAINS_ENV.map(String::from));
            language.run_env.extend(TOOLCHAINS_ENV.map(String::from));
        }
        Ok(language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_has_one_language_that_passes_none_of_a_contests_flags() {
        let empty = tempfile::NamedTempFile::new().unwrap();
        let languages = Languages::load(Some(empty.path())).unwrap();
        for dialect in Dialect::all() {
            for &id in &dialect.ids {
                assert_eq!(Dialect::with_id(id).unwrap().name, dialect.name);
            }
            let language = dialect.language(&languages).unwrap();
            for word in language.compile.iter().chain(&language.run) {
                assert!(
                    !word.contains("ONLINE_JUDGE") && !word.starts_with("-O"),
                    "{word}"
                );
            }
        }
    }
}
