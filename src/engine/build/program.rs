//! A built program, and the job that runs it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::{WARNINGS, is_note};
use super::include;
use super::surroundings::Surroundings;
use crate::engine::cache::CacheEntry;
use crate::engine::job::{Job, Warmth};
use crate::engine::language::file_names::FileNames;
use crate::engine::language::names::Names;
use crate::engine::language::{EXECUTABLE, Language, crash};
use crate::engine::libraries::Libraries;
use crate::engine::toolchain::{Toolchain, search_path};
use crate::error::Result;
use crate::hash::{Hash, Hasher};
use crate::sandbox::{self, Command, Limits};
use crate::walk::files_in;

/// What interpreters say when they cannot find a module.
const MISSING_MODULE: [&str; 5] = [
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "cannot load such file",
    " in @INC",
];

/// A program that is ready to run.
pub struct Program {
    pub language: Arc<Language>,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) build: CacheEntry,
    pub(super) main: PathBuf,
    pub(super) entry: String,
    pub(super) includes: Arc<Libraries>,
    pub(super) surroundings: Surroundings,
    pub(super) file_names: FileNames,
    pub is_debug_build: bool,
    pub(super) is_unbuffered: bool,
    pub(super) warmth: Option<Arc<Warmth>>,
}

impl Program {
    /// A run of it under these limits, with no input yet.
    pub fn job(
        &self,
        limits: Limits,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Job {
        let mut identity = Hasher::default();
        identity
            .add(self.contents().as_bytes())
            .add(self.toolchain.fingerprint.as_bytes());
        let around = &self.surroundings;
        for toolchain in &around.toolchains {
            identity.add(toolchain.fingerprint.as_bytes());
        }
        if let Some(file) = &around.interpreter_file {
            identity.add_stamp(file);
        }
        let mut job = Job::new(identity.finish(), self.command(&limits, arguments), limits);
        if self.needs_toolchain() {
            job.libraries = vec![self.toolchain.libraries.clone(), self.includes.clone()];
        } else if self.language.id == EXECUTABLE {
            job.libraries = vec![self.includes.clone()];
        }
        job.libraries
            .extend(around.toolchains.iter().map(|it| it.libraries.clone()));
        let link =
            |(name, target): &(PathBuf, PathBuf)| (name.clone(), self.build.path.join(target));
        job.links = around.links.iter().map(link).collect();
        job.warmth.clone_from(&self.warmth);
        job
    }

    /// Judges a run, and has a fresh process confirm it if it was warm and is rejected. `attempt` is told
    /// whether its job must be fresh, and returns its verdict and whether it was warm.
    pub fn confirming_rejection<T>(
        &self,
        attempt: impl Fn(bool) -> Result<(T, bool)>,
        is_accepted: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let (first, was_warm) = attempt(false)?;
        let Some(warmth) = self.warmth.as_ref().filter(|_| !is_accepted(&first)) else {
            return Ok(first);
        };
        warmth.pause();
        if !was_warm {
            return Ok(first);
        }
        let (fresh, _) = attempt(true)?;
        if is_accepted(&fresh) {
            warmth.give_up();
        }
        Ok(fresh)
    }

    /// A language that keeps only its compiler's output does not need the toolchain again, unless the
    /// submitter chose what to link it to.
    fn needs_toolchain(&self) -> bool {
        let language = &self.language;
        let stands_alone = !language.keep.is_empty() && language.run[0].starts_with("{dir}");
        language.id != EXECUTABLE && (!stands_alone || language.is_steered)
    }

    fn command(
        &self,
        limits: &Limits,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Command {
        // The kernel refuses a heap that the machine could never hold.
        let memory = limits
            .memory
            .as_mib()
            .min(sandbox::memory().as_mib() * 7 / 8);
        // A runtime needs some memory beside its heap, and the JVM takes no stack above 1 GB.
        let heap = (memory - (memory / 4).min(64)).max(8);
        let jvm_heap = (memory - (memory / 4).min(48 + memory / 64)).max(8);
        let young = (memory / 32).clamp(1, 16);
        let ceiling = (sandbox::ceilings().stack >> 10) * 7 / 8;
        let stack = limits
            .memory
            .as_kib()
            .min(1000 << 10)
            .min(ceiling)
            .max(1024);
        let mut names = self.toolchain.names.clone();
        names
            .set("dir", &self.build.path)
            .set("main", &self.main)
            .set("entry", &self.entry);
        names
            .set("heap_mb", heap.to_string())
            .set("stack_kb", stack.to_string());
        names
            .set("jvm_heap_mb", jvm_heap.to_string())
            .set("young_mb", young.to_string());
        names.set(
            "class_path",
            include::class_path(&self.build.path, &self.includes.folders),
        );

        let mut command = Command {
            argv: names
                .expand(&self.language.run)
                .into_iter()
                .chain(arguments.into_iter().map(Into::into))
                .collect(),
            env: names.environment(&self.language.run_env),
            grants: vec![self.build.path.clone()],
            compiler: false,
            steered: self.language.is_steered,
        };
        if self.needs_toolchain() {
            command.grants.extend_from_slice(&self.toolchain.grants);
            command.grants.extend_from_slice(&self.includes.folders);
            command
                .env
                .extend(include::variable(&self.language, &self.includes.folders));
        }
        if self.is_unbuffered {
            command
                .env
                .extend_from_slice(&self.language.unbuffered.run_env);
        }
        if let Some(debug) = self.language.debug.as_ref().filter(|_| self.is_debug_build) {
            command.env.extend(names.environment(&debug.run_env));
            // It is not linked statically, and its libraries may be the toolchain's own.
            command.grants.extend_from_slice(&self.toolchain.grants);
        }
        if self.language.keep.is_empty() && !self.language.uses.is_empty() {
            command.env.push(self.toolchain.search_path.clone());
        }
        self.surround(&mut command, &names);
        command
    }

    fn surround(&self, command: &mut Command, names: &Names) {
        let around = &self.surroundings;
        command.argv.splice(..0, around.interpreter.iter().cloned());
        command.grants.extend(around.interpreter_file.clone());
        for language in &around.languages {
            command.env.extend(names.environment(&language.run_env));
            command
                .env
                .extend(include::variable(language, &self.includes.folders));
        }
        if !around.toolchains.is_empty() {
            let grants = around.toolchains.iter().flat_map(|it| &it.grants);
            command.grants.extend(grants.cloned());
            command
                .env
                .push(search_path(&self.toolchain.program, &around.toolchains));
        }
        if self.language.id == EXECUTABLE {
            command.grants.extend_from_slice(&self.includes.folders);
        } else if self.language.family() != "shell" {
            return;
        }
        let own = around
            .library_folders
            .iter()
            .map(|it| self.build.path.join(it));
        let folders: Vec<PathBuf> = own.chain(self.includes.folders.iter().cloned()).collect();
        if !folders.is_empty() {
            let folders = include::joined(&folders);
            command
                .env
                .push(format!("LD_LIBRARY_PATH={}", folders.display()));
        }
    }

    /// Equal for two programs that were built to the same bytes.
    pub fn contents(&self) -> Hash {
        self.build.contents
    }

    /// Where its build lies, for as long as it lives.
    pub fn folder(&self) -> &Path {
        &self.build.path
    }

    /// The names of the files of its build.
    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let mut files = files_in(&self.build.path)?;
        files.retain(|name| !is_note(name));
        Ok(files)
    }

    /// All that its compiler printed if the language quotes that, and else the telling warnings.
    pub fn warnings(&self) -> Vec<u8> {
        std::fs::read(self.build.path.join(WARNINGS)).unwrap_or_default()
    }

    /// Its standard error, with its files named as the user names them.
    pub fn with_user_names(&self, stderr: &[u8]) -> Vec<u8> {
        self.file_names.restore(stderr, &self.build.path)
    }

    /// The fault and its line, if a standard error that has [the user's names](Self::with_user_names) tells them.
    pub fn finding(&self, stderr: &[u8]) -> Option<String> {
        let finding = crash::finding(stderr, self.file_names.shown());
        let says = |sign: &&str| memchr::memmem::find(stderr, sign.as_bytes()).is_some();
        if !MISSING_MODULE.iter().any(says) {
            return finding;
        }
        let fault = finding.unwrap_or_else(|| "a module was not found".into());
        Some(format!(
            "{fault}; if it is a library of yours, name its folder with --include DIR"
        ))
    }

    /// What its compiler warned of that may explain any rejection, with the line.
    pub fn suspicion(&self) -> Option<String> {
        let warnings = self.with_user_names(&self.warnings());
        crash::first_warning(&warnings, self.file_names.shown())
    }

    /// The lines with which the language's runtime reported an uncaught error.
    fn crash_reports<'a>(&'a self, stderr: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let signs = &self.language.crashes;
        let reports = |line: &&[u8]| signs.iter().any(|sign| line.starts_with(sign.as_bytes()));
        stderr.split(|&byte| byte == b'\n').filter(reports)
    }

    pub fn crashed(&self, stderr: &[u8]) -> bool {
        self.crash_reports(stderr).next().is_some()
    }

    /// Whether an uncaught error ended one of its threads, which leaves the exit code 0.
    pub fn crashed_in_a_thread(&self, stderr: &[u8]) -> bool {
        let names_a_thread =
            |line: &[u8]| line.windows(6).any(|it| it.eq_ignore_ascii_case(b"thread"));
        self.crash_reports(stderr).any(names_a_thread)
    }

    /// Whether the language's runtime reported that it ran out of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.language
            .out_of_memory
            .iter()
            .any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some())
    }
}
