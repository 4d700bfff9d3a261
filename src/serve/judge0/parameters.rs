//! A request's parameters. As in Judge0, it makes no difference whether they are in the query or the body.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde_json::{Map, Value};

use super::bounded::{self, MOST_VALUES};
use crate::serve::refusal::{Refusal, off_the_runtime};
use crate::serve::state::Server;

/// Judge0's clients send batches of this size, or of the one that `/config_info` states.
pub const LARGEST_BATCH: usize = 20;
/// A body up to this size is read sooner than another thread could be woken.
const SMALL_BODY: usize = 16 << 10;

pub struct Parameters(pub Map<String, Value>);

impl Parameters {
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    /// Only the word itself counts. Judge0 takes JSON's `true` for off, and so must a client that sends it.
    pub fn is_on(&self, name: &str) -> bool {
        self.text(name) == "true"
    }
}

pub fn bad_request(message: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, message)
}

pub fn check_batch_size(size: usize) -> Result<(), Refusal> {
    match size {
        1..=LARGEST_BATCH => Ok(()),
        _ => Err(bad_request(format!(
            "a batch holds 1 to {LARGEST_BATCH} submissions, and this has {size}"
        ))),
    }
}

impl<S: Send + Sync> FromRequest<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let query = form(request.uri().query().unwrap_or_default().as_bytes())?;
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let is_form = content_type.is_some_and(|it| {
            it.as_bytes()
                .starts_with(b"application/x-www-form-urlencoded")
        });
        let body = Bytes::from_request(request, state).await;
        let body = body.map_err(|cause| bad_request(cause.body_text()))?;
        let mut parameters = match body.len() <= SMALL_BODY {
            true => in_body(&body, is_form)?,
            false => off_the_runtime(move || in_body(&body, is_form)).await?,
        };
        parameters.extend(query);
        Ok(Self(parameters))
    }
}

fn in_body(body: &[u8], is_form: bool) -> Result<Map<String, Value>, Refusal> {
    match body.trim_ascii_start() {
        [] => Ok(Map::new()),
        // `curl -d` calls JSON a form.
        [first, ..] if is_form && *first != b'{' => form(body),
        _ => bounded::object(body).map_err(|cause| {
            bad_request(format!("send a JSON object or a URL-encoded form: {cause}"))
        }),
    }
}

fn form(encoded: &[u8]) -> Result<Map<String, Value>, Refusal> {
    // The reader would put a mark in place of what is not UTF-8, and so change a source or a test.
    if percent_encoding::percent_decode(encoded)
        .decode_utf8()
        .is_err()
    {
        return Err(bad_request(
            "a parameter is not UTF-8; send it with base64_encoded=true",
        ));
    }
    let pairs = url::form_urlencoded::parse(encoded);
    if pairs.count() > MOST_VALUES {
        return Err(bad_request(format!(
            "the form has more than {MOST_VALUES} values"
        )));
    }
    Ok(pairs
        .into_owned()
        .map(|(name, value)| (name, value.into()))
        .collect())
}

/// A caller with the admin's token.
pub struct Admin;

impl FromRequestParts<Arc<Server>> for Admin {
    type Rejection = StatusCode;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<Server>,
    ) -> Result<Self, StatusCode> {
        server
            .access
            .is_admin(request)
            .then_some(Self)
            .ok_or(StatusCode::FORBIDDEN)
    }
}
