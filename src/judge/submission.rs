//! The submissions to grade, as the user named them or as a class's folder holds them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Context, Error, Result};
use crate::problem::{Labelled, Problem, Verdict, entries};
use crate::program::{EXECUTABLE, Host, Reading, Source, is_program};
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
            SubmissionOrigin::Stray(reason) => return Err(Error::usage(reason)),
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
        let id = source.language.family();
        match &tools.problem.languages {
            Some(allowed)
                if id != EXECUTABLE
                    && !allowed
                        .iter()
                        .any(|it| it == id || *it == source.language.id) =>
            {
                Err(Error::usage(format!(
                    "{} is in {}, and the problem takes only {}",
                    self.name,
                    source.language.name,
                    allowed.join(", ")
                )))
            }
            _ => Ok(source),
        }
    }
}

/// Each file is a submission, and so is each entry of a folder, unless folders are taken `whole`.
pub fn submissions(
    host: &Host,
    paths: &[PathBuf],
    language: Option<&str>,
    whole: bool,
) -> Result<Vec<Submission>> {
    let (mut submissions, mut real_paths) = (Vec::new(), HashSet::new());
    for path in paths {
        host.sandbox.keep_secret(path);
        if whole || !path.is_dir() {
            submissions.push(Submission::handed_in(
                path.to_string_lossy().into(),
                path,
                language,
            ));
            real_paths.extend(path.canonicalize());
            // The folder that holds a named file may be its author's own.
            real_paths.extend(
                path.canonicalize()
                    .ok()
                    .and_then(|real| Some(real.parent()?.to_owned())),
            );
            continue;
        }
        let class = path.canonicalize().reading(path)?;
        let members = entries(path)?;
        if !members
            .iter()
            .any(|member| is_program(member, &host.languages))
        {
            return Err(Error::usage(format!(
                "{} holds no submissions",
                path.display()
            )));
        }
        for member in members {
            let name = if paths.len() == 1 {
                member.strip_prefix(path).unwrap_or(&member)
            } else {
                &member
            };
            let name = name.to_string_lossy().into_owned();
            real_paths.insert(class.join(member.file_name().unwrap_or_default()));
            submissions.push(match why_stray(host, &member) {
                Some(reason) => Submission::new(name, SubmissionOrigin::Stray(reason.into())),
                None => Submission::handed_in(name, &member, language),
            });
        }
    }
    let entries = Arc::new(real_paths);
    submissions
        .iter_mut()
        .for_each(|submission| submission.entries = Arc::clone(&entries));
    Ok(submissions)
}

/// Why an entry of a class is no submission, if it is none.
fn why_stray(host: &Host, member: &Path) -> Option<&'static str> {
    let extension = member.extension().unwrap_or_default();
    if member.is_symlink() {
        // It could lead to the answers or to somebody else's solution.
        Some("a symbolic link, which is not followed in a class")
    } else if is_program(member, &host.languages) {
        None
    } else if ["zip", "7z", "gz", "tar"]
        .iter()
        .any(|archive| extension == *archive)
    {
        Some("an archive; unpack it into a folder")
    } else {
        Some("not a program in a known language (--languages adds others)")
    }
}
