//! A submission's own page, which reloads itself until there is a verdict.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State as Shared};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::form::Draft;
use super::layout::{Notice, page};
use super::site::{ShownProblem, Site};
use crate::judge::SubmissionResult;
use crate::report;
use crate::serve::queue::{Kind, State, Stored};
use crate::serve::refusal::off_the_runtime;
use crate::serve::state::Server;

#[derive(Template)]
#[template(path = "result.html")]
struct ResultPage<'a> {
    /// There is none if the request brought its own tests, or the problem is no longer served.
    problem: Option<&'a ShownProblem>,
    draft: &'a Draft,
    progress: Progress,
}

enum Progress {
    Unfinished(&'static str),
    /// Markup that is safe to show.
    Judged(String),
    Failed(String),
}

#[derive(Deserialize)]
struct Asked {
    problem: Option<String>,
    #[serde(flatten)]
    draft: Draft,
}

pub async fn show(
    Shared(server): Shared<Arc<Server>>,
    Extension(site): Extension<Arc<Site>>,
    Path(token): Path<String>,
) -> Result<Response, Notice> {
    let stored = server
        .queue
        .find_one(Kind::Grade, token.parse().ok())
        .await?;
    let stored =
        stored.ok_or_else(|| Notice::not_found("There is no such result, or it has expired."))?;
    Ok(off_the_runtime(move || Ok(shown(&site, stored).into_response())).await?)
}

fn shown(site: &Site, stored: Stored) -> Result<impl IntoResponse, Notice> {
    let asked: Asked = serde_json::from_slice(&stored.request).map_err(Notice::failure)?;
    let problem = asked.problem.and_then(|id| site.find(&id));
    let progress = match stored.state {
        State::Queued => Progress::Unfinished("Waiting in the queue…"),
        State::Running => Progress::Unfinished("Judging…"),
        State::Failed(message) => Progress::Failed(message),
        State::Finished(json) => {
            let result: SubmissionResult =
                serde_json::from_slice(&json).map_err(Notice::failure)?;
            Progress::Judged(report::submission_html(result).map_err(Notice::failure)?)
        }
    };
    let reload = matches!(progress, Progress::Unfinished(_)).then_some([(header::REFRESH, "1")]);
    let draft = &asked.draft;
    Ok((
        reload,
        page(
            StatusCode::OK,
            &ResultPage {
                problem,
                draft,
                progress,
            },
        ),
    ))
}
