//! Statements as one page that needs no other file, and that prints one problem to a sheet.

use askama::Template;

use crate::engine::one_for_each_name;
use crate::error::{Error, Result};
use crate::problem::Test;
use crate::problem::statement::{self, Judging, Statement};
use crate::sandbox::Limits;
use crate::suite::ProblemTools;
use crate::units::seconds;

#[derive(Template)]
#[template(path = "booklet.html")]
struct Booklet<'a> {
    title: &'a str,
    chapters: &'a [Chapter],
}

pub struct Chapter {
    id: String,
    title: String,
    /// Such as `1 s, 256 MB`.
    limits: String,
    is_interactive: bool,
    /// Markup that is safe to show.
    statement: String,
}

impl Chapter {
    pub fn new(
        tools: &ProblemTools,
        tests: &[Test],
        limits: Limits,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let problem = tools.problem;
        let statement = Statement::read(problem, tools.encoding())?;
        for warning in statement.warnings() {
            tools
                .request
                .events
                .warn(format!("{}: {warning}", problem.id));
        }
        if !statement.is_written() {
            notes.push(match statement::pdf(&problem.folder)? {
                Some(pdf) => format!("the statement {}, which is a PDF", pdf.display()),
                None => "a statement: there is no statement.md".into(),
            });
        }
        if statement.is_from_latex() {
            notes.push("the statement's own LaTeX: it was converted, so read it over".into());
        }
        if problem.interactor.is_some() && !statement.shows_an_interaction() {
            notes.push(
                "a sample: only one with a `dialogue` is shown, since its input is the interactor's secret"
                    .into(),
            );
        }
        let mut languages = tools.request.engine.languages.all().to_vec();
        languages.retain(|language| problem.takes(language) && !language.is_packed);
        let html = statement.html(&Judging {
            limits,
            tests,
            languages: &one_for_each_name(languages),
        })?;
        notes.extend(html.warnings);
        Ok(Self {
            id: problem.id.clone(),
            title: statement.title(),
            limits: format!("{}, {}", seconds(limits.time), limits.memory),
            is_interactive: problem.interactor.is_some(),
            statement: html.body,
        })
    }
}

/// Several chapters get a cover with their list.
pub fn page(title: &str, chapters: &[Chapter]) -> Result<String> {
    let title = match chapters {
        [only] => &only.title,
        _ if title.is_empty() => "Problems",
        _ => title,
    };
    let text = Booklet { title, chapters }.render();
    Ok(text.map_err(|cause| Error::judge(format!("cannot write the booklet: {cause}")))? + "\n")
}
