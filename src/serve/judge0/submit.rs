//! The routes that take submissions.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::installed::Installed;
use super::languages;
use super::parameters::{Parameters, check_batch_size};
use super::validate::{self, Faults, Offer};
use crate::serve::queue::{Client, Kind, Task};
use crate::serve::refusal::{Refusal, off_the_runtime};
use crate::serve::state::Server;

pub async fn one(
    State(server): State<Arc<Server>>,
    Extension(installed): Extension<Arc<Installed>>,
    client: Client,
    parameters: Parameters,
) -> Result<Response, Refusal> {
    let (fields, waits) = (Fields::asked_by(&parameters)?, parameters.is_on("wait"));
    let (checker, is_base64) = (Arc::clone(&server), fields.is_base64);
    let check = move || Ok(task(&checker, &installed, parameters.0, is_base64));
    let task = match off_the_runtime(check).await? {
        Ok(task) => task,
        Err(faults) => return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(faults)).into_response()),
    };
    let created = |shown: Value| (StatusCode::CREATED, Json(shown)).into_response();
    if !waits {
        let tokens = server.queue.submit(&client, vec![task]).await?;
        return Ok(created(json!({"token": tokens[0].to_string()})));
    }
    let stored = server.queue.wait(&client, task).await?;
    off_the_runtime(move || {
        // The submission was made all the same, and its token lets the client ask again.
        let unshown =
            |refusal: Refusal| json!({"error": refusal.message, "token": stored.token.to_string()});
        Ok(created(fields.of(&stored).unwrap_or_else(unshown)))
    })
    .await
}

pub async fn batch(
    State(server): State<Arc<Server>>,
    Extension(installed): Extension<Arc<Installed>>,
    client: Client,
    mut parameters: Parameters,
) -> Result<Response, Refusal> {
    let items = match parameters.0.remove("submissions") {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    };
    check_batch_size(items.len())?;
    let (checker, is_base64) = (Arc::clone(&server), parameters.is_on("base64_encoded"));
    let check = move |item| match item {
        Value::Object(parameters) => task(&checker, &installed, parameters, is_base64),
        _ => Err([("submission", vec!["must be an object".into()])].into()),
    };
    let checked = off_the_runtime(move || Ok(Vec::from_iter(items.into_iter().map(check)))).await?;
    let (mut tasks, mut answers) = (Vec::new(), Vec::new());
    for item in checked {
        answers.push(
            item.map(|task| tasks.push(task))
                .err()
                .map(|faults| json!(faults)),
        );
    }
    if tasks.is_empty() {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(answers)).into_response());
    }
    let tokens = server.queue.submit(&client, tasks).await?;
    for (answer, token) in answers.iter_mut().filter(|it| it.is_none()).zip(tokens) {
        *answer = Some(json!({"token": token.to_string()}));
    }
    Ok((StatusCode::CREATED, Json(answers)).into_response())
}

fn task(
    server: &Server,
    installed: &Installed,
    parameters: Map<String, Value>,
    is_base64: bool,
) -> Result<Task, Faults> {
    let look_for = |dialect| installed.has(&languages::search(server)?, dialect);
    let offer = Offer {
        // If that cannot be told now, the run will tell, as an internal error at worst.
        has_language: &|dialect| {
            (installed.known(dialect)).unwrap_or_else(|| look_for(dialect).unwrap_or(true))
        },
        allows_callback: &|address| server.access.callback(address).is_some(),
    };
    let submission = validate::submission(parameters, is_base64, &offer)?;
    Ok(Task {
        kind: Kind::Judge0,
        body: serde_json::to_vec(&submission).expect("all keys are text"),
        program: submission.program_key(),
        needs: String::new(),
        callback: submission
            .callback_url
            .and_then(|it| server.access.callback(&it)),
    })
}
