//! Turns away foreign sites and callers without a token, before a body is read.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;
use super::state::Server;
use crate::text::visible;

/// For every route.
pub async fn sites(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| Some(visible(request.headers().get(name)?.as_bytes(), 300)));
    let host = host.unwrap_or_default();
    let forbidden = |message| Err(Refusal::new(StatusCode::FORBIDDEN, message));
    if !server.access.is_own_host(&host) {
        return forbidden(format!(
            "this server does not go by the name `{host}`; if it should, start it with --allow-origin http://{host}"
        ));
    }
    let is_own = |origin: &String| {
        origin
            .split_once("://")
            .is_some_and(|(_, rest)| rest == host)
    };
    let mut response = match origin.filter(|origin| !is_own(origin)) {
        None => next.run(request).await,
        Some(origin) if server.access.allows_origin(&origin) => across_origins(request, next).await,
        Some(origin) => {
            return forbidden(format!(
                "pages of `{origin}` may not call this server without --allow-origin"
            ));
        }
    };
    let headers = response.headers_mut();
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

/// Tells the browser that the page may make the request and read its answer.
async fn across_origins(request: Request, next: Next) -> Response {
    let granted: [(HeaderName, HeaderName); 3] = [
        (header::ORIGIN, header::ACCESS_CONTROL_ALLOW_ORIGIN),
        (
            header::ACCESS_CONTROL_REQUEST_METHOD,
            header::ACCESS_CONTROL_ALLOW_METHODS,
        ),
        (
            header::ACCESS_CONTROL_REQUEST_HEADERS,
            header::ACCESS_CONTROL_ALLOW_HEADERS,
        ),
    ];
    let granted =
        granted.map(|(asked, allowed)| Some((allowed, request.headers().get(asked)?.clone())));
    let mut response = match *request.method() {
        Method::OPTIONS => (
            StatusCode::NO_CONTENT,
            [(header::ACCESS_CONTROL_MAX_AGE, "600")],
        )
            .into_response(),
        _ => next.run(request).await,
    };
    response.headers_mut().extend(granted.into_iter().flatten());
    response
}

/// For the routes that programs call. The page asks people for the token itself.
pub async fn token(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    if server.access.needs_token() && server.access.token_number(&head).is_none() {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    next.run(Request::from_parts(head, body)).await
}
