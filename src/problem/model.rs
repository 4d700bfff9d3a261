//! A problem, whichever format it was read from.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::invocation::Invocation;
use super::label::Labelled;
use super::scoring::{Credit, Scoring};
use crate::blob::{Blob, NamedBlobs};
use crate::check::{Case, Checker, Comparison, Dialect, Protocol};
use crate::engine::{EXECUTABLE, Io, Language};
use crate::hash::Hash;
use crate::input::Format;
use crate::name_filter::NameFilter;
use crate::reference::Builtin;
use crate::sandbox::Limits;
use crate::sources::{Constants, Harness};
use crate::temporary::TemporaryFolder;
use crate::text::Encoding;
use crate::transcode;
use crate::units::ByteSize;
use crate::walk::blobs_in;

pub struct Problem {
    pub id: String,
    pub title: String,
    /// Where its files are. No contestant may read it. It is empty for a problem [in memory](Self::in_memory).
    pub folder: PathBuf,
    pub storage: Storage,
    pub limits: Limits,
    /// The files that solutions read and write in place of their standard streams.
    pub io: Io,
    /// Set if the time limit is to be derived from the submissions; `limits.time` is then not final.
    pub time_rule: Option<TimeRule>,
    /// CPU time for each run of the problem's own programs.
    pub judge_time: Duration,
    /// What a solution prints is passed on at once, though it does not flush.
    pub unbuffers_solutions: bool,
    /// Whether slower languages get their extra time and memory.
    pub allowances: bool,
    /// Nobody chose the time limit. The allowances then last only until somebody does.
    pub has_default_time: bool,
    pub checker: Checker<ProgramFile>,
    /// The checker was named, so it also judges what a testlib interactor records.
    pub checker_stated: bool,
    /// A file among its own that looks like a checker, and that its format does not name.
    pub unnamed_checker: Option<String>,
    /// Outside the samples, an answer is for the checker alone and need not be a right output.
    pub answers_may_be_hints: bool,
    /// A submission's files are in its own working directory and in its checker's, as in ICPC 2025-09.
    pub shows_submission: bool,
    /// Of its files that are not UTF-8, unless `--encoding` says otherwise.
    pub encoding: Encoding,
    /// The spec is not UTF-8, so the samples in it may have been misread.
    pub has_foreign_spec: bool,
    pub interactor: Option<ProgramFile>,
    pub reference: Option<Reference>,
    pub format: Option<Format>,
    pub validators: Vec<ProgramFile>,
    /// It has further validators, which cannot be run.
    pub has_unrun_validators: bool,
    pub validator_tests: Vec<ValidatorTest>,
    pub tests: Tests,
    pub submissions: Vec<Labelled>,
    pub harness: Harness,
    /// The one that its spec states and its reference was written for, whatever has been changed since.
    pub own_harness: Option<Harness>,
    /// The tests that count as samples, in place of its own.
    pub samples: Option<Vec<NameFilter>>,
    /// Which names the files of its programs may have.
    pub is_legal: Option<fn(&OsStr) -> bool>,
    /// To fill in, in the problem's own programs.
    pub constants: Constants,
    /// The only languages that submissions may use, by id.
    pub languages: Option<Vec<String>>,
    /// Pairs of an extension and its language, which `--use` overrides.
    pub uses: Vec<(String, String)>,
    /// Its solutions in Python run under PyPy, unless a language was chosen for them.
    pub prefers_pypy: bool,
    /// What `verify` cannot check, such as a `.ctd` validator: the file, and the reason.
    pub unchecked: Vec<(String, String)>,
}

pub fn default_limits() -> Limits {
    Limits::new(
        Duration::from_millis(250),
        ByteSize::mib(512),
        ByteSize::mib(64),
        1,
    )
}

impl Problem {
    /// The defaults of everything else.
    pub fn new(id: String, folder: PathBuf, tests: Tests) -> Self {
        Self {
            title: String::new(),
            id,
            folder,
            storage: Storage::InPlace,
            limits: default_limits(),
            io: Io::default(),
            time_rule: None,
            judge_time: Duration::from_secs(10),
            unbuffers_solutions: false,
            allowances: false,
            has_default_time: false,
            checker: Checker::Compare(Comparison::Lines),
            checker_stated: false,
            unnamed_checker: None,
            answers_may_be_hints: false,
            shows_submission: false,
            encoding: Encoding::default(),
            has_foreign_spec: false,
            interactor: None,
            reference: None,
            format: None,
            validators: Vec::new(),
            has_unrun_validators: false,
            validator_tests: Vec::new(),
            tests,
            submissions: Vec::new(),
            harness: Harness::default(),
            own_harness: None,
            samples: None,
            is_legal: None,
            constants: Constants::default(),
            languages: None,
            uses: Vec::new(),
            prefers_pypy: false,
            unchecked: Vec::new(),
        }
    }

    /// A problem that has no files.
    pub fn in_memory(tests: Vec<Test>) -> Self {
        let scoring = Scoring::PassFail;
        Self::new(
            String::new(),
            PathBuf::new(),
            Tests::Given { tests, scoring },
        )
    }

    /// That of the sample or case with this name, if it has one beyond the plain.
    pub fn invocation(&self, test: &str) -> Option<&Invocation> {
        match &self.tests {
            Tests::Planned(plan) => plan.invocation(test),
            Tests::Given { .. } => None,
        }
    }

    /// Whether it has tests, and each gives a solution arguments or files.
    pub fn needs_more_than_input(&self) -> bool {
        let has_more: Vec<bool> = match &self.tests {
            Tests::Planned(plan) => plan
                .pinned
                .iter()
                .map(|it| !it.invocation.is_plain())
                .collect(),
            Tests::Given { tests, .. } => (tests.iter())
                .map(|it| !it.arguments.is_empty() || !it.working_files.is_empty())
                .collect(),
        };
        !has_more.is_empty() && !has_more.contains(&false)
    }

    pub fn languages_of_programs_in_memory(&self) -> impl Iterator<Item = &str> {
        let programs = self.checker.programs().iter().chain(&self.interactor);
        programs.filter_map(|it| it.text.as_ref().and(it.language.as_deref()))
    }

    /// Whether submissions may be in this language.
    pub fn takes(&self, language: &Language) -> bool {
        let is_named = |id: &String| id == language.family() || *id == language.id;
        language.family() == EXECUTABLE
            || (self.languages.as_ref()).is_none_or(|all| all.iter().any(is_named))
    }

    pub fn has_builtin_reference(&self) -> bool {
        matches!(self.reference, Some(Reference::Builtin(_)))
    }
}

/// What keeps `folder` in existence.
pub enum Storage {
    InPlace,
    /// A built-in problem, unpacked into the cache and read-only.
    Embedded {
        _entry: crate::engine::CacheEntry,
    },
    /// An archive, unpacked for as long as the problem is in use.
    Unpacked {
        _folder: TemporaryFolder,
    },
}

/// The limit is the slowest run of the submissions that bound it, times `factor`, rounded up to a
/// multiple of `step`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeRule {
    pub factor: f64,
    pub step: Duration,
}

/// One of the problem's own programs: a file or a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct ProgramFile {
    pub path: PathBuf,
    pub protocol: Protocol,
    pub dialect: Option<Dialect>,
    /// What it prints is passed on at once, though it does not flush.
    pub is_unbuffered: bool,
    /// The language's id, where the package states one.
    pub language: Option<String>,
    /// Its source, if it is in memory. `path` is then only what messages call it.
    pub text: Option<String>,
}

impl ProgramFile {
    pub fn new(path: PathBuf, protocol: Protocol) -> Self {
        Self {
            path,
            protocol,
            dialect: None,
            is_unbuffered: false,
            language: None,
            text: None,
        }
    }
}

/// A test of the validators or of the checker. Only `verify` and `export` read its files.
pub struct ValidatorTest {
    pub validity: Validity,
    /// `NAME.in`, beside which lie `NAME.ans` and `NAME.out`.
    pub input: PathBuf,
    /// Its name and arguments, without data.
    pub settings: Test,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Validity {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

impl Validity {
    pub const ALL: [Self; 3] = [Self::InvalidInput, Self::InvalidOutput, Self::ValidOutput];

    /// Where such tests may lie in a problem's folder. Drafts of the ICPC format have the plural.
    pub fn places(problem: &Path) -> Vec<(Self, PathBuf)> {
        let spellings = |it: Self| {
            let name = it.folder();
            [
                format!("data/{name}"),
                format!("data/{name}s"),
                name.into(),
                format!("{name}s"),
            ]
            .map(|place| (it, problem.join(place)))
        };
        Self::ALL
            .into_iter()
            .flat_map(spellings)
            .filter(|(_, place)| place.is_dir())
            .collect()
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid_input",
            Self::InvalidOutput => "invalid_output",
            Self::ValidOutput => "valid_output",
        }
    }
}

pub enum Reference {
    Builtin(&'static Builtin),
    Program(PathBuf),
}

pub enum Tests {
    /// Made from a `problem.toml`.
    Planned(Plan),
    /// Read in place, in the order that they run.
    Given { tests: Vec<Test>, scoring: Scoring },
}

impl Tests {
    /// Lets each passed test earn its share, whatever the problem says.
    pub fn credit_each(&mut self) {
        match self {
            Self::Given { scoring, .. } => *scoring = scoring.crediting_each_test(),
            Self::Planned(plan) => {
                plan.credit = Credit::Tests;
                for group in &mut plan.groups {
                    group.credit = Credit::Tests;
                }
            }
        }
    }
}

/// It is serialised only for its hash.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Test {
    /// Unique in its problem.
    pub name: String,
    pub input: Blob,
    pub answer: Blob,
    /// The hash of the answer as it was saved, if tidying changed it.
    pub saved_answer: Option<Hash>,
    /// No answer is known, so an output is wrong only if a checker rejects it whatever the answer is.
    #[serde(skip)]
    pub is_unanswered: bool,
    /// The input's file, if that of its answer is missing. Such a test cannot be graded.
    #[serde(skip)]
    pub lacks_answer: Option<String>,
    pub sample: bool,
    /// Arguments for the checker or interactor.
    pub checker_flags: Arc<[String]>,
    /// Arguments for each of the problem's validators, in their order; missing ones are empty.
    pub validator_flags: Arc<[Vec<String>]>,
    /// Arguments for the submission.
    pub arguments: Arc<[String]>,
    /// A folder whose files are put in the submission's working directory.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    /// What that folder held when the test was taken.
    pub working_files: NamedBlobs,
    /// The points that a testlib checker gives a wholly right output. Without them, points are a judge error.
    pub full_points: Option<f64>,
    /// The code with which a solution must exit. The usual one is left out, so that stored hashes stay true.
    #[serde(skip_serializing_if = "is_zero")]
    pub exit: u8,
}

fn is_zero(code: &u8) -> bool {
    *code == 0
}

impl Test {
    pub fn invoke_with(&mut self, invocation: &Invocation) {
        self.arguments = invocation.arguments.clone().into();
        self.working_files.clone_from(&invocation.files);
        self.exit = invocation.exit;
    }

    pub fn case(&self) -> Case<'_> {
        Case {
            input: &self.input,
            answer: &self.answer,
            saved_answer: self.saved_answer,
            flags: &self.checker_flags,
            files: &self.working_files,
            submitted: &[],
            full_points: self.full_points,
        }
    }

    /// The test as it is judged: with its files taken, BOMs obeyed and CRLF turned into LF. A stated encoding also converts both files.
    pub fn tidied(&self, encoding: Encoding) -> io::Result<Self> {
        let convert = |saved: &Blob| -> io::Result<Option<Blob>> {
            let tidied = transcode::tidied(saved)?;
            if !encoding.is_stated() {
                return Ok(tidied);
            }
            Ok(transcode::to_utf8(tidied.as_ref().unwrap_or(saved), encoding)?.or(tidied))
        };
        let mut test = self.clone();
        if let Some(folder) = &self.files {
            test.working_files = blobs_in(folder)?;
        }
        test.input = convert(&self.input)?.unwrap_or(test.input);
        if let Some(answer) = convert(&self.answer)? {
            (test.answer, test.saved_answer) = (answer, Some(self.answer.hash()?));
        }
        Ok(test)
    }
}

pub struct Plan {
    /// The `problem.toml`.
    pub spec: PathBuf,
    /// Where `gen` writes.
    pub folder: PathBuf,
    pub seed: u64,
    pub random: u32,
    pub budget: Budget,
    /// The samples, then the pinned cases.
    pub pinned: Vec<Pinned>,
    pub generators: Vec<Generator>,
    pub groups: Vec<Group>,
    /// How the points are earned if there are no groups.
    pub credit: Credit,
    /// The layout and all constraints as written, for telling whether stored data is current.
    pub wording: Vec<String>,
    /// The layout as written, for the statement.
    pub layout: Option<String>,
    /// The constraints as written, for the statement.
    pub constraints: Vec<String>,
}

impl Plan {
    pub const USUAL_RANDOM: u32 = 20;

    pub fn invocation(&self, test: &str) -> Option<&Invocation> {
        let case = self.pinned.iter().find(|case| case.name == test)?;
        Some(&case.invocation).filter(|it| !it.is_plain())
    }
}

/// The limits on derived tests that a spec states.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Budget {
    pub most: Option<u32>,
    pub size: Option<ByteSize>,
    pub candidates: Option<u32>,
}

pub struct Pinned {
    pub name: String,
    pub sample: bool,
    pub input: Vec<u8>,
    pub output: Option<Vec<u8>>,
    /// What the statement shows of an interactive sample.
    pub dialogue: Option<String>,
    pub invocation: Invocation,
}

pub struct Generator {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub count: u32,
    /// The index of the group whose constraints its tests must meet.
    pub group: Option<usize>,
}

pub struct Group {
    pub name: String,
    pub points: f64,
    pub credit: Credit,
    /// The indices of the groups that it names in `depends`. They form no circle.
    pub depends: Vec<usize>,
    /// Markdown that the statement shows in place of its constraints.
    pub about: Option<String>,
    /// Its own constraints as written, for the statement.
    pub constraints: Vec<String>,
    /// The problem's constraints with the group's own. Without any of its own, it holds every test.
    pub format: Option<Format>,
}
