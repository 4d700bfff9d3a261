//! The flags that several commands share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::progress;
use crate::check::{Checker, Protocol};
use crate::engine::{Engine, EngineOptions, Io, Request, Reuse};
use crate::error::{Error, Result};
use crate::problem::{Credit, Problem, ProgramFile, Settings, checker_by_word, locate};
use crate::sandbox::Mode;
use crate::sources::Harness;
use crate::text::Encoding;
use crate::units::{ByteSize, parse_duration};

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Global {
    /// How many programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How much isolation to demand
    #[arg(
        long,
        global = true,
        value_name = "MODE",
        env = "HIDESEEK_SANDBOX",
        default_value = "strict"
    )]
    pub sandbox: Mode,
    /// A TOML file that adds languages or changes the built-in ones
    #[arg(long, global = true, value_name = "FILE")]
    languages: Option<PathBuf>,
    /// The language of an extension, such as py=pypy or cpp=cpp17 (repeatable)
    #[arg(long = "use", global = true, value_name = "EXT=LANG", value_parser = extension_and_language)]
    uses: Vec<(String, String)>,
    /// A library folder that compilers and interpreters may read and search (repeatable)
    #[arg(long = "include", global = true, value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// The encoding of files that are not UTF-8, such as gbk or windows-1251 [default: cp949]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Reuse no result of an earlier command
    #[arg(long, global = true)]
    fresh: bool,
    /// Exit with 0 instead of 1 for a rejection
    #[arg(long, global = true)]
    pub exit_zero: bool,
}

fn extension_and_language(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((extension, language)) if !extension.is_empty() && !language.is_empty() => {
            Ok((extension.into(), language.into()))
        }
        _ => Err("write it as EXT=LANG, such as py=pypy".into()),
    }
}

impl Global {
    /// The flags that change how programs are built and files are read.
    pub fn as_flags(&self) -> Vec<String> {
        let languages = self
            .languages
            .iter()
            .map(|file| format!("--languages={}", file.display()));
        let uses = self
            .uses
            .iter()
            .map(|(extension, language)| format!("--use={extension}={language}"));
        let includes = self
            .includes
            .iter()
            .map(|folder| format!("--include={}", folder.display()));
        let encoding = self
            .encoding
            .map(|encoding| format!("--encoding={encoding}"));
        languages
            .chain(uses)
            .chain(includes)
            .chain(encoding)
            .collect()
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// A command is one request, on an engine of its own.
    pub fn request(&self, reuses_runs: bool) -> Result<Request> {
        self.request_under(self.sandbox, reuses_runs)
    }

    pub fn request_under(&self, mode: Mode, reuses_runs: bool) -> Result<Request> {
        let usual = EngineOptions::default();
        let options = EngineOptions {
            mode,
            workers: self.jobs.map_or(usual.workers, usize::from),
            languages: self.languages.as_deref(),
            uses: &self.uses,
            includes: &self.includes,
            encoding: self.encoding(),
            ..usual
        };
        let reuse = Reuse {
            runs: reuses_runs,
            fresh: self.fresh,
        };
        let events = progress::events();
        Request::new(&Engine::new(&options, &events)?, reuse, events)
    }
}

/// What the command line may change about a problem.
#[derive(Args)]
#[command(next_help_heading = "Limits and checking")]
pub struct Overrides {
    /// CPU time for each test, such as 2s or 500ms
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Peak memory, such as 256MB
    #[arg(long)]
    memory: Option<ByteSize>,
    /// Standard output, such as 64MB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<ByteSize>,
    /// Processes that a submission may have at once; their time and memory are added up
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    processes: Option<u32>,
    /// The files that a solution uses in place of its standard streams, such as task.in:task.out
    #[arg(long, value_name = "IN:OUT")]
    io: Option<Io>,
    /// Give slower languages no extra time or memory
    #[arg(long)]
    no_allowance: bool,
    /// lines, tokens, words, exact, float=1e-6, contains, regex, json, or a checker program
    #[arg(long)]
    checker: Option<String>,
    /// The protocol of a checker program [default: testlib]
    #[arg(long, requires = "checker")]
    protocol: Option<Protocol>,
    /// How points are earned [default: as the problem says, else all or nothing]
    #[arg(long, value_name = "HOW")]
    score: Option<Credit>,
    #[command(flatten)]
    pub building: Building,
}

/// How a submission is built.
#[derive(Args)]
pub struct Building {
    /// Your own source that is built with a submission of its language, and calls it (repeatable)
    #[arg(long = "driver", value_name = "FILE")]
    pub drivers: Vec<PathBuf>,
    /// Call this Python function, with each input line as an argument in JSON
    #[arg(long, value_name = "NAME", value_parser = Harness::function_name)]
    function: Option<String>,
    /// More words for the compiler of an extension, such as c='-Wall -Werror' (repeatable)
    #[arg(long, value_name = "EXT=WORDS", value_parser = extension_and_words)]
    flags: Vec<(String, Vec<String>)>,
}

fn extension_and_words(text: &str) -> Result<(String, Vec<String>), String> {
    let parts = text
        .split_once('=')
        .filter(|(extension, _)| !extension.is_empty());
    parts
        .and_then(|(extension, words)| Some((extension.into(), shlex::split(words)?)))
        .ok_or_else(|| "write it as EXT=WORDS, such as c='-Wall -Werror'".into())
}

impl Building {
    pub fn settings(&self) -> Settings {
        let mut flags = BTreeMap::<String, Vec<String>>::new();
        for (extension, words) in &self.flags {
            flags
                .entry(extension.clone())
                .or_default()
                .extend_from_slice(words);
        }
        Settings {
            drivers: self.drivers.clone(),
            function: self.function.clone(),
            flags,
            ..Settings::default()
        }
    }

    fn as_flags(&self) -> impl Iterator<Item = String> {
        let drivers = self
            .drivers
            .iter()
            .map(|file| format!("--driver={}", file.display()));
        let function = self
            .function
            .iter()
            .map(|name| format!("--function={name}"));
        let flags = self.flags.iter().map(|(extension, words)| {
            let words = shlex::try_join(words.iter().map(String::as_str));
            format!("--flags={extension}={}", words.unwrap_or_default())
        });
        drivers.chain(function).chain(flags)
    }
}

impl Overrides {
    pub fn load(&self, request: &Request, name: &Path) -> Result<Problem> {
        self.apply(locate(request, name)?.load(request)?)
    }

    pub fn apply(&self, mut problem: Problem) -> Result<Problem> {
        let settings = Settings {
            time: self.time,
            memory: self.memory,
            checker: self
                .checker
                .as_ref()
                .map(|name| self.checker(name))
                .transpose()?,
            ..self.building.settings()
        };
        settings.apply(&mut problem);
        let limits = &mut problem.limits;
        limits.output = self.output_limit.unwrap_or(limits.output);
        limits.processes = self.processes.unwrap_or(limits.processes);
        problem.io = self.io.clone().unwrap_or(problem.io);
        problem.allowances &= !self.no_allowance;
        if self.score == Some(Credit::Tests) {
            problem.tests.credit_each();
        }
        Ok(problem)
    }

    fn checker(&self, name: &str) -> Result<Checker<ProgramFile>> {
        let file = ProgramFile::new(name.into(), self.protocol.unwrap_or_default());
        checker_by_word(name)
            .or_else(|| file.path.exists().then(|| Checker::Programs(vec![file])))
            .ok_or_else(|| {
                Error::usage(format!(
                    "`{name}` is not a checker; give lines, tokens, words, exact, float=1e-6, contains, regex, json or a program's path"
                ))
            })
    }

    /// The checker program, if one was named.
    pub fn checker_file(&self) -> Option<PathBuf> {
        self.checker
            .as_ref()
            .map(PathBuf::from)
            .filter(|path| path.exists())
    }

    /// The flags that reproduce these overrides.
    pub fn as_flags(&self) -> Vec<String> {
        let flags = [
            self.time
                .map(|time| format!("--time={}ms", time.as_millis())),
            self.memory
                .map(|memory| format!("--memory={}KB", memory.as_kib().max(1))),
            self.output_limit
                .map(|output| format!("--output-limit={}B", output.0)),
            self.processes
                .map(|processes| format!("--processes={processes}")),
            self.io.as_ref().map(|io| format!("--io={io}")),
            self.no_allowance.then(|| "--no-allowance".into()),
            self.checker
                .as_ref()
                .map(|checker| format!("--checker={checker}")),
            self.protocol
                .map(|protocol| format!("--protocol={protocol:?}").to_lowercase()),
            self.score.map(|_| "--score=tests".into()),
        ];
        flags
            .into_iter()
            .flatten()
            .chain(self.building.as_flags())
            .collect()
    }
}

/// A command line that can be pasted into a shell.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_./=+:".contains(c))
    };
    let quote = |word: &str| {
        if plain(word) {
            word.to_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    let words: Vec<String> = words
        .into_iter()
        .map(|word| crate::text::visible(quote(word).as_bytes(), usize::MAX))
        .collect();
    format!("hideseek {}", words.join(" "))
}

/// A path as an operand, which must not look like a flag.
pub fn operand(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') {
        format!("./{text}")
    } else {
        text.into()
    }
}
