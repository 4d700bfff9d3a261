//! What all pages share: the style, the headers, and the page that says why a request was refused.

use askama::Template;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

use crate::problem::statement;
use crate::report;
use crate::serve::refusal::Refusal;

/// Formulas and the columns of tables are aligned by `style` attributes.
const POLICY: &str = "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A [`Refusal`] for a person.
#[derive(Template)]
#[template(path = "notice.html")]
pub struct Notice(Refusal);

impl Notice {
    pub fn not_found(message: &str) -> Self {
        Self(Refusal::new(StatusCode::NOT_FOUND, message))
    }

    pub fn failure(cause: impl std::fmt::Display) -> Self {
        let message = format!("The page cannot be shown: {cause}");
        Self(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message))
    }

    fn title(&self) -> &str {
        self.0.status.canonical_reason().unwrap_or_default()
    }

    fn message(&self) -> &str {
        &self.0.message
    }
}

impl From<Refusal> for Notice {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Notice {
    fn into_response(self) -> Response {
        page(self.0.status, &self)
    }
}

pub fn page(status: StatusCode, template: &impl Template) -> Response {
    match template.render() {
        Ok(html) => (status, Html(html)).into_response(),
        Err(cause) => (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()).into_response(),
    }
}

pub async fn style() -> impl IntoResponse {
    let sheets = [
        report::BASE_STYLE,
        include_str!("page.css"),
        statement::STYLE,
    ];
    (
        [(header::CONTENT_TYPE, "text/css; charset=utf-8")],
        sheets.concat(),
    )
}

pub async fn protected(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        // A result's address is its key. With `no-referrer`, a form would be sent with no origin, and be refused.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}
