//! One language: how its programs are built and run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::debug::DebugBuild;
use super::includes::{self, Files};
use super::tokens::Syntax;
use crate::sandbox::Limits;
use crate::units::{ByteSize, parse_duration};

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
    pub(super) only_by_name: bool,
    /// The user's file defines or changes it.
    #[serde(skip)]
    pub is_users: bool,
    /// Other names for `--lang` and for the interpreter in a `#!` line.
    pub aliases: Vec<String>,
    pub(super) family: String,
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
