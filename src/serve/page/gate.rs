//! Asks a person for the server's token, if it has one. Only the page's routes take it from a cookie.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::cookies;
use super::layout::page;
use crate::serve::state::Server;

#[derive(Template)]
#[template(path = "gate.html")]
struct Gate<'a> {
    /// The path that was asked for.
    then: &'a str,
    was_wrong: bool,
}

#[derive(Deserialize)]
pub struct Entry {
    token: String,
    then: String,
}

pub async fn guard(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let token = cookies::read(request.headers(), cookies::TOKEN).unwrap_or_default();
    match server.access.admits(token.as_bytes()) {
        true => next.run(request).await,
        false => ask(request.uri().path(), false),
    }
}

pub async fn enter(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    Form(Entry { token, then }): Form<Entry>,
) -> Response {
    let token = token.trim();
    if !server.access.admits(token.as_bytes()) {
        return ask(&then, true);
    }
    // Anything else, such as `//other.example`, could lead away from the judge.
    let is_own = ["/problems/", "/results/"]
        .iter()
        .any(|it| then.starts_with(it))
        && then.bytes().all(|byte| byte.is_ascii_graphic());
    let onwards = Redirect::to(if is_own { &then } else { "/" });
    (cookies::set(&headers, cookies::TOKEN, token), onwards).into_response()
}

fn ask(then: &str, was_wrong: bool) -> Response {
    page(StatusCode::UNAUTHORIZED, &Gate { then, was_wrong })
}
