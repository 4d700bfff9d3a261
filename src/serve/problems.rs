//! The problems that the server was started with. It knows no others.

use crate::engine::Request;
use crate::error::{Error, Result};
use crate::problem::{Problem, listed};
use crate::requests::ReadyProblem;
use crate::suite::ProblemTools;
use crate::{text, verify};

pub struct Problems {
    ready: Vec<ReadyProblem>,
    /// Each one's fingerprint. Only a server with the very same problem may take a submission to it.
    fingerprints: Vec<String>,
}

impl Problems {
    /// Makes the tests and builds the checkers, so that a problem's faults show at the start.
    pub fn prepare(request: &Request, problems: Vec<Problem>) -> Result<Self> {
        let mut prepared = Self {
            ready: Vec::new(),
            fingerprints: Vec::new(),
        };
        for problem in problems {
            let id = problem.id.clone();
            if prepared.find(&id).is_ok() {
                return Err(Error::usage(format!(
                    "two problems have the id `{id}`; rename the folder of one"
                )));
            }
            let ready = ReadyProblem::new(request, problem).map_err(|error| error.within(&id))?;
            let fingerprint = check(request, &ready).map_err(|error| error.within(&id))?;
            prepared.fingerprints.push(fingerprint);
            prepared.ready.push(ready);
        }
        request.share_secrets();
        Ok(prepared)
    }

    pub fn all(&self) -> &[ReadyProblem] {
        &self.ready
    }

    pub fn fingerprints(&self) -> &[String] {
        &self.fingerprints
    }

    /// The problem and its fingerprint.
    pub fn find(&self, id: &str) -> Result<(&ReadyProblem, &str)> {
        if let Some(at) = self.ready.iter().position(|it| it.problem.id == id) {
            return Ok((&self.ready[at], &self.fingerprints[at]));
        }
        let ids = Vec::from_iter(self.ready.iter().map(|it| it.problem.id.clone()));
        Err(Error::usage(format!(
            "there is no problem `{}`; this server has {}",
            text::visible(id.as_bytes(), 100),
            if ids.is_empty() {
                "none".into()
            } else {
                listed(&ids)
            }
        )))
    }
}

/// Returns the fingerprint.
fn check(request: &Request, ready: &ReadyProblem) -> Result<String> {
    let fingerprint = ready.fingerprint(request)?;
    verify::warn_of_a_lax_checker(
        &ProblemTools::new(request, &ready.problem),
        &ready.suite.tests,
    );
    Ok(fingerprint)
}
