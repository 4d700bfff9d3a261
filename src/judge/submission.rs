//! A program to grade, and how.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::Source;
use crate::error::{Error, Result};
use crate::problem::{Labelled, Problem, Verdict};
use crate::sources::{Reading, is_whole_program};
use crate::suite::ProblemTools;

pub struct Submission {
    pub name: String,
    pub origin: SubmissionOrigin,
    /// Tests after the first with one of these verdicts are not run.
    pub stop_at: Vec<Verdict>,
    /// Tests are not run once an earlier failure has cost all that they could earn.
    pub only_for_score: bool,
    /// Its label lets it time out.
    pub expects_timeout: bool,
    /// It is built with run-time checks, and its time and memory are not judged.
    pub debug: bool,
    /// Texts to look for in the checker's messages.
    pub sought: Vec<String>,
    /// The real paths of all submissions that are graded together.
    pub entries: Arc<HashSet<PathBuf>>,
}

pub enum SubmissionOrigin {
    Path {
        path: PathBuf,
        language: Option<String>,
        entry: Option<String>,
        trusted: bool,
    },
    Source(Source),
    /// Not a program, for this reason.
    Stray(String),
    /// Somebody's work that cannot be graded, for this reason.
    Unusable(String),
}

impl Submission {
    pub fn new(name: String, origin: SubmissionOrigin) -> Self {
        Self {
            name,
            origin,
            stop_at: Vec::new(),
            only_for_score: false,
            expects_timeout: false,
            debug: false,
            sought: Vec::new(),
            entries: Arc::default(),
        }
    }

    pub fn handed_in(name: String, path: &Path, language: Option<&str>) -> Self {
        Self::new(
            name,
            SubmissionOrigin::Path {
                path: path.into(),
                language: language.map(String::from),
                entry: None,
                trusted: false,
            },
        )
    }

    pub fn labelled(submission: &Labelled) -> Self {
        let Labelled {
            name,
            path,
            language,
            entry,
            ..
        } = submission.clone();
        Self::new(
            name,
            SubmissionOrigin::Path {
                path,
                language,
                entry,
                trusted: true,
            },
        )
    }

    pub fn stop_at_first_failure(&mut self) {
        self.stop_at = [&Verdict::OF_A_RUN[1..], &[Verdict::Je]].concat();
    }

    /// Its path within the problem's folder, if it has one there.
    pub fn file_name(&self, problem: &Problem) -> String {
        match &self.origin {
            SubmissionOrigin::Path { path, .. } => path
                .strip_prefix(&problem.folder)
                .unwrap_or(path)
                .display()
                .to_string(),
            _ => self.name.clone(),
        }
    }

    pub fn source(&self, tools: &ProblemTools) -> Result<Source> {
        let mut source = match &self.origin {
            SubmissionOrigin::Stray(reason) | SubmissionOrigin::Unusable(reason) => {
                return Err(Error::usage(reason));
            }
            SubmissionOrigin::Source(source) => source.clone(),
            SubmissionOrigin::Path {
                path,
                language,
                entry,
                trusted,
            } => {
                let (language, entry) = (language.as_deref(), entry.as_deref());
                tools.solution(
                    path,
                    Reading {
                        language,
                        entry,
                        trusted: *trusted,
                        entries: Some(&self.entries),
                        ..Reading::default()
                    },
                )?
            }
        };
        source.debug = self.debug;
        // The problem's own solutions may do without its drivers.
        let is_own = matches!(self.origin, SubmissionOrigin::Path { trusted: true, .. });
        if !is_own || !is_whole_program(&source) {
            tools.linker()?.require_driver(&self.name, &source)?;
        }
        match &tools.problem.languages {
            Some(allowed) if !tools.problem.takes(&source.language) => Err(Error::usage(format!(
                "{} is in {}, and the problem takes only {}",
                self.name,
                source.language.name,
                allowed.join(", ")
            ))),
            _ => Ok(source),
        }
    }
}
