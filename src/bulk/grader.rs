//! From one line to its result, which is kept so that the same command resumes after a kill.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::lines::Line;
use crate::engine::{Language, Recent, Request};
use crate::error::{Context, Error, Exit, Result};
use crate::hash::{Hash, key_of};
use crate::judge::SubmissionResult;
use crate::problem::{Verdict, locate};
use crate::report::write_line;
use crate::requests::{Answer, GradeRequest, ReadyProblem};
use crate::suite::ProblemTools;

pub struct Graded {
    /// With its newline.
    pub json: String,
    pub exit: Exit,
    pub is_reused: bool,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    json: String,
    exit: Exit,
    is_sure: bool,
}

pub struct Grader<'a> {
    request: &'a Request,
    /// Each with the hash of all that decides its verdicts.
    problems: Recent<(ReadyProblem, Hash)>,
}

impl<'a> Grader<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self {
            request,
            problems: Recent::default(),
        }
    }

    /// There is nothing for a line that was interrupted.
    pub fn grade(&self, line: &Line) -> Option<Graded> {
        let json = line.json.as_deref().map_err(Error::clone);
        let error = match json.clone().and_then(|json| self.try_grade(json)) {
            Ok(graded) => return Some(graded),
            Err(_) if self.request.is_cancelled() => return None,
            Err(error) => error,
        };
        let id = json.ok().and_then(GradeRequest::id_in);
        let json = as_line(
            id.as_deref(),
            json!({"line": line.number, "error": error.message}),
        )
        .ok()?;
        Some(Graded {
            json,
            exit: error.exit.max(Exit::Usage),
            is_reused: false,
        })
    }

    fn try_grade(&self, json: &[u8]) -> Result<Graded> {
        let (request, asked) = (self.request, GradeRequest::parse(json)?);
        let problem = match &asked.problem {
            Some(name) => self.named(name, &asked)?,
            // The line itself is all that there is to its rules.
            None => Arc::new((
                ReadyProblem::new(request, asked.own_problem()?)?,
                Hash::from_bytes([0; 32]),
            )),
        };
        let (ready, rules) = &*problem;
        let toolchain = |language: &Arc<Language>| {
            Ok((format!("{language:?}"), request.fingerprint(language)?))
        };
        let languages = asked.languages(&ProblemTools::new(request, &ready.problem))?;
        let toolchains = languages
            .iter()
            .map(toolchain)
            .collect::<Result<Vec<_>>>()?;
        let key = (
            "line",
            *blake3::hash(json).as_bytes(),
            rules.as_bytes(),
            toolchains,
        );
        let mut is_reused = true;
        let grade = || {
            is_reused = false;
            let result = ready.grade(request, &asked)?;
            let kept = Kept {
                json: as_line(asked.id.as_deref(), &result)?,
                exit: result.exit(),
                is_sure: is_sure(&result),
            };
            Ok((kept, Vec::new()))
        };
        let (Kept { json, exit, .. }, _) = request.remember_if(&key, grade, |kept| kept.is_sure)?;
        Ok(Graded {
            json,
            exit,
            is_reused,
        })
    }

    fn named(&self, name: &str, asked: &GradeRequest) -> Result<Arc<(ReadyProblem, Hash)>> {
        let request = self.request;
        let key = blake3::hash(
            format!(
                "{:?}",
                (
                    name,
                    &asked.time,
                    &asked.memory,
                    &asked.checker,
                    &asked.function
                )
            )
            .as_bytes(),
        );
        if asked.interactor.is_some() || asked.groups.is_some() {
            return Err(Error::usage(
                "`interactor` and `groups` go with `tests`, and not with `problem`",
            ));
        }
        self.problems.get(request, key, || {
            let mut problem = locate(request, Path::new(name))?.load(request)?;
            asked.settings()?.apply(&mut problem);
            let ready = ReadyProblem::new(request, problem)?;
            let programs = ProblemTools::new(request, &ready.problem).build_all()?;
            let rules = key_of(&(ready.fingerprint(request)?, ready.limits, programs))
                .doing("read the problem")?;
            Ok((ready, rules))
        })
    }
}

/// Whether no rejection in it can be the doing of a busy machine, and no part of it is a fault of the judge.
/// A compiler's message has its own place in the cache.
fn is_sure(result: &SubmissionResult) -> bool {
    result.exit() <= Exit::Rejected
        && result.verdict != Some(Verdict::Ce)
        && !result.tests.iter().any(|test| test.is_doubtful)
}

fn as_line(id: Option<&RawValue>, body: impl Serialize) -> Result<String> {
    let mut line = Vec::new();
    write_line(&Answer { id, body }, &mut line).doing("write a result")?;
    String::from_utf8(line).doing("write a result")
}
