//! What the page shows of each problem. It is made once, at the start, so no request reads a problem's files.

use std::sync::Arc;

use axum::body::Bytes;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::form::Draft;
use crate::engine::{Language, Request, one_for_each_name};
use crate::error::{Result, own_result};
use crate::problem::statement::{self, Judging, Statement};
use crate::requests::{GradeRequest, ReadyProblem};
use crate::serve::problems::Problems;
use crate::suite::ProblemTools;
use crate::text;
use crate::units::{ByteSize, seconds};

const LARGEST_PDF: ByteSize = ByteSize::mib(32);
const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Site {
    pub problems: Vec<ShownProblem>,
}

pub struct ShownProblem {
    pub id: String,
    pub path: String,
    /// Its id, if it has no title.
    pub title: String,
    /// Such as `1 s, 256 MB`.
    pub limits: String,
    pub is_interactive: bool,
    /// Those that this machine has and the problem takes.
    pub languages: Vec<Arc<Language>>,
    /// Markup that is safe to show.
    pub statement: String,
    pub is_written: bool,
    pub is_from_latex: bool,
    pub pdf: Option<Bytes>,
}

impl Site {
    pub fn new(request: &Request, problems: &Problems) -> Result<Self> {
        let shown = problems.all().iter().map(|ready| {
            ShownProblem::new(request, ready).map_err(|error| error.within(&ready.problem.id))
        });
        let problems = shown.collect::<Result<_>>()?;
        Ok(Self { problems })
    }

    pub fn find(&self, id: &str) -> Option<&ShownProblem> {
        self.problems.iter().find(|problem| problem.id == id)
    }
}

impl ShownProblem {
    fn new(request: &Request, ready: &ReadyProblem) -> Result<Self> {
        let ReadyProblem {
            problem,
            limits,
            suite,
        } = ready;
        let tools = ProblemTools::new(request, problem);
        let languages = languages(&tools)?;
        let statement = Statement::read(problem, tools.encoding())?;
        let html = statement.html(&Judging {
            limits: *limits,
            tests: &suite.tests,
            languages: &languages,
        })?;
        for warning in statement.warnings().into_iter().chain(html.warnings) {
            request.events.warn(format!("{}: {warning}", problem.id));
        }
        let pdf = statement::pdf(&problem.folder)?.map(|path| text::read_bytes(&path, LARGEST_PDF));
        Ok(Self {
            id: problem.id.clone(),
            path: format!(
                "/problems/{}",
                utf8_percent_encode(&problem.id, ESCAPED_IN_A_PATH)
            ),
            title: statement.title(),
            limits: format!("{}, {}", seconds(limits.time), limits.memory),
            is_interactive: problem.interactor.is_some(),
            languages,
            statement: html.body,
            is_written: statement.is_written(),
            is_from_latex: statement.is_from_latex(),
            pdf: pdf.transpose()?.map(Bytes::from),
        })
    }
}

/// Each language's smallest program goes through the checks of a submission, so the form offers none that
/// would be refused.
fn languages(tools: &ProblemTools) -> Result<Vec<Arc<Language>>> {
    let mut taken = Vec::new();
    for language in tools.request.engine.languages.all() {
        let draft = Draft {
            language: language.id.clone(),
            source: language.hello.clone(),
        };
        let asked = GradeRequest::parse(&draft.request(&tools.problem.id))?;
        if !language.hello.is_empty() && own_result(asked.submission(tools))?.is_ok() {
            taken.push(Arc::clone(language));
        }
    }
    Ok(one_for_each_name(taken))
}
