//! The list of problems, each one's statement, and the submitting of its form.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Multipart, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};

use super::cookies;
use super::form::Draft;
use super::layout::{Notice, page};
use super::site::{ShownProblem, Site};
use crate::serve::grading;
use crate::serve::queue::Client;
use crate::serve::refusal::off_the_runtime;
use crate::serve::state::Server;

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    problems: &'a [ShownProblem],
}

#[derive(Template)]
#[template(path = "statement.html")]
struct StatementPage<'a> {
    problem: &'a ShownProblem,
    draft: &'a Draft,
}

#[derive(Template)]
#[template(path = "refused.html")]
struct Refused<'a> {
    problem: &'a ShownProblem,
    draft: &'a Draft,
    reason: &'a str,
}

pub async fn list(Extension(site): Extension<Arc<Site>>) -> Response {
    page(
        StatusCode::OK,
        &List {
            problems: &site.problems,
        },
    )
}

pub async fn show(
    Extension(site): Extension<Arc<Site>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Notice> {
    let problem = find(&site, &id)?;
    let draft = &Draft {
        language: cookies::read(&headers, cookies::LANGUAGE).unwrap_or_default(),
        source: String::new(),
    };
    Ok(page(StatusCode::OK, &StatementPage { problem, draft }))
}

pub async fn pdf(
    Extension(site): Extension<Arc<Site>>,
    Path(id): Path<String>,
) -> Result<Response, Notice> {
    let bytes = find(&site, &id)?.pdf.clone();
    let bytes = bytes.ok_or_else(|| Notice::not_found("This problem has no PDF."))?;
    // A PDF can hold scripts, so it is not opened as a part of this site.
    let headers = [
        (header::CONTENT_TYPE, "application/pdf"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    Ok((headers, bytes).into_response())
}

pub async fn submit(
    State(server): State<Arc<Server>>,
    Extension(site): Extension<Arc<Site>>,
    Path(id): Path<String>,
    client: Client,
    headers: HeaderMap,
    form: Multipart,
) -> Result<Response, Notice> {
    let problem = find(&site, &id)?;
    let mut draft = Draft::default();
    let queued = async {
        draft.fill_from(form).await?;
        let (shared, body) = (Arc::clone(&server), draft.request(&id));
        let task = off_the_runtime(move || grading::task(&shared, body)).await?;
        server.queue.submit(&client, vec![task]).await
    };
    Ok(match queued.await {
        Ok(tokens) => {
            let language = cookies::set(&headers, cookies::LANGUAGE, &draft.language);
            (language, Redirect::to(&format!("/results/{}", tokens[0]))).into_response()
        }
        Err(refusal) => {
            let (draft, reason) = (&draft, &refusal.message);
            page(
                refusal.status,
                &Refused {
                    problem,
                    draft,
                    reason,
                },
            )
        }
    })
}

fn find<'a>(site: &'a Site, id: &str) -> Result<&'a ShownProblem, Notice> {
    (site.find(id)).ok_or_else(|| Notice::not_found("This judge has no such problem."))
}
