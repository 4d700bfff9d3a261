//! The routes that show and delete submissions.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::fields::{Fields, verdict_of};
use super::parameters::{Admin, Parameters, bad_request, check_batch_size};
use crate::serve::queue::{Kind, Stored, Token};
use crate::serve::refusal::{Refusal, off_the_runtime};
use crate::serve::state::Server;

const USUAL_PAGE: u32 = 20;
const LARGEST_PAGE: u32 = 100;

/// Outputs can be large, so also their JSON is written away from the connections.
async fn answer(
    make: impl FnOnce() -> Result<Value, Refusal> + Send + 'static,
) -> Result<Response, Refusal> {
    off_the_runtime(|| Ok(Json(make()?).into_response())).await
}

/// What is no token is the one that no submission has.
fn token(text: &str) -> Token {
    Token::try_parse(text.trim()).unwrap_or_default()
}

async fn find(server: &Server, text: &str) -> Result<Stored, Refusal> {
    let found = server
        .queue
        .find_one(Kind::Judge0, Some(token(text)))
        .await?;
    found.ok_or_else(|| {
        Refusal::new(
            StatusCode::NOT_FOUND,
            "no submission has this token; it may have expired",
        )
    })
}

pub async fn one(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    parameters: Parameters,
) -> Result<Response, Refusal> {
    let fields = Fields::asked_by(&parameters)?;
    let stored = find(&server, &token).await?;
    answer(move || fields.of(&stored)).await
}

pub async fn batch(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    parameters: Parameters,
) -> Result<Response, Refusal> {
    let fields = Fields::asked_by(&parameters)?;
    let in_header = headers.get("tokens").and_then(|it| it.to_str().ok());
    let list = in_header
        .unwrap_or(parameters.text("tokens"))
        .trim()
        .trim_end_matches(',');
    let tokens = Vec::from_iter(list.split_terminator(',').map(token));
    check_batch_size(tokens.len())?;
    let found = server.queue.find(Kind::Judge0, &tokens).await?;
    answer(move || {
        let show =
            |stored: &Option<Stored>| stored.as_ref().map_or(Ok(Value::Null), |it| fields.of(it));
        let shown: Value = found.iter().map(show).collect::<Result<_, _>>()?;
        Ok(Value::from_iter([("submissions", shown)]))
    })
    .await
}

pub async fn page(
    State(server): State<Arc<Server>>,
    _: Admin,
    parameters: Parameters,
) -> Result<Response, Refusal> {
    let fields = Fields::asked_by(&parameters)?;
    let number = |name, usual: u32, most| match parameters.text(name) {
        "" => Ok(u64::from(usual)),
        text => (text
            .parse()
            .ok()
            .filter(|it| (1..=u64::from(most)).contains(it)))
        .ok_or_else(|| bad_request(format!("invalid {name}: it must be from 1 to {most}"))),
    };
    let (page, size) = (
        number("page", 1, u32::MAX)?,
        number("per_page", USUAL_PAGE, LARGEST_PAGE)?,
    );
    let (found, total) = server
        .queue
        .list(Kind::Judge0, (page - 1) * size, size)
        .await?;
    let pages = total.div_ceil(size).max(1);
    let meta = json!({
        "current_page": page,
        "next_page": (page < pages).then_some(page + 1),
        "prev_page": (page > 1).then_some(page - 1),
        "total_pages": pages,
        "total_count": total,
    });
    answer(move || {
        let shown: Value = found
            .iter()
            .map(|it| fields.of(it))
            .collect::<Result<_, _>>()?;
        Ok(Value::from_iter([("submissions", shown), ("meta", meta)]))
    })
    .await
}

pub async fn delete(
    State(server): State<Arc<Server>>,
    _: Admin,
    Path(token): Path<String>,
    parameters: Parameters,
) -> Result<Response, Refusal> {
    let mut fields = Fields::asked_by(&parameters)?;
    // The answer is the last copy, so it must not fail on bytes that are no text.
    fields.is_base64 = true;
    let stored = find(&server, &token).await?;
    if stored.finished_at.is_none() {
        let status = verdict_of(&stored).status.id();
        return Err(bad_request(format!(
            "the submission has the status {status}; delete it once it is finished"
        )));
    }
    server.queue.delete(stored.token).await?;
    answer(move || fields.of(&stored)).await
}
