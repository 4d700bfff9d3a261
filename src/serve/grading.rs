//! `POST /grade` and `GET /grade/TOKEN`, and the grading behind them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{Path, Query, State as Shared};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::problems::Problems;
use super::queue::{Client, Kind, State, Stored, Task};
use super::refusal::{Refusal, off_the_runtime};
use super::state::Server;
use crate::engine::{Request, Reuse};
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::problem::{Problem, Verdict};
use crate::report::Reveal;
use crate::requests::{Answer, GradeRequest, ReadyProblem};
use crate::suite::ProblemTools;
use crate::units::{ByteSize, seconds};

const MOST_TIME: Duration = Duration::from_secs(60);
const MOST_MEMORY: ByteSize = ByteSize::mib(2048);
/// For all of one request's tests together.
const LONGEST_GRADING: Duration = Duration::from_secs(3600);

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/grade", post(grade))
        .route("/grade/", post(grade))
        .route("/grade/{token}", get(look_up))
}

#[derive(Deserialize)]
struct Manner {
    wait: Option<bool>,
}

async fn grade(
    Shared(server): Shared<Arc<Server>>,
    client: Client,
    Query(manner): Query<Manner>,
    body: Bytes,
) -> Response {
    let answer = async {
        let (shared, body) = (Arc::clone(&server), body.clone());
        let task = off_the_runtime(move || task(&shared, body.into())).await?;
        if manner.wait.unwrap_or(true) {
            return server.queue.wait(&client, task).await.map(shown);
        }
        let token = server.queue.submit(&client, vec![task]).await?[0];
        Ok((
            StatusCode::CREATED,
            Json(json!({"token": token.to_string()})),
        )
            .into_response())
    };
    answer.await.unwrap_or_else(|Refusal { status, message }| {
        with_id(status, &body, json!({"error": message}))
    })
}

async fn look_up(
    Shared(server): Shared<Arc<Server>>,
    Path(token): Path<String>,
) -> Result<Response, Refusal> {
    let found = server
        .queue
        .find_one(Kind::Grade, token.parse().ok())
        .await?;
    let unknown = || {
        Refusal::new(
            StatusCode::NOT_FOUND,
            "the token is unknown, or its result has expired",
        )
    };
    let stored = found.ok_or_else(unknown)?;
    off_the_runtime(|| Ok(shown(stored))).await
}

fn shown(stored: Stored) -> Response {
    let unfinished = |state| {
        (
            StatusCode::ACCEPTED,
            json!({"token": stored.token.to_string(), "state": state}),
        )
    };
    let (status, body) = match stored.state {
        State::Finished(json) => {
            return ([(header::CONTENT_TYPE, "application/json")], json).into_response();
        }
        State::Queued => unfinished("queued"),
        State::Running => unfinished("running"),
        State::Failed(message) => (
            StatusCode::OK,
            json!({"verdict": Verdict::Je, "score": null, "message": message}),
        ),
    };
    with_id(status, &stored.request, body)
}

fn with_id(status: StatusCode, request: &[u8], body: Value) -> Response {
    let id = GradeRequest::id_in(request);
    (
        status,
        Json(Answer {
            id: id.as_deref(),
            body,
        }),
    )
        .into_response()
}

/// Checks a request's JSON. It may have to look for a toolchain, so call it [`off_the_runtime`].
pub fn task(server: &Server, body: Vec<u8>) -> Result<Task, Refusal> {
    let asked = GradeRequest::parse(&body)?;
    let request = Request::new(&server.engine, Reuse::default(), Events::ignored())?;
    let check = |problem: &Problem| {
        asked
            .submission(&ProblemTools::new(&request, problem))
            .map(drop)
    };
    let needs = match (&asked.problem, asked.first_setting()) {
        (Some(_), Some(key)) => {
            return Err(Error::usage(format!(
                "a request cannot change the `{key}` of a served problem"
            ))
            .into());
        }
        (Some(id), None) => {
            let (ready, fingerprint) = server.problems.find(id)?;
            check(&ready.problem).map(|()| fingerprint.to_owned())?
        }
        (None, _) => check(&own_problem(&asked)?).map(|()| String::new())?,
    };
    Ok(Task {
        kind: Kind::Grade,
        program: blake3::hash(asked.source.as_bytes()),
        needs,
        callback: None,
        body,
    })
}

fn own_problem(asked: &GradeRequest) -> Result<Problem> {
    let problem = asked.own_problem()?;
    if problem.limits.time > MOST_TIME || problem.limits.memory > MOST_MEMORY {
        let time = seconds(MOST_TIME);
        return Err(Error::usage(format!(
            "`time` may be at most {time}, and `memory` at most {MOST_MEMORY}"
        )));
    }
    Ok(problem)
}

/// From a task's body to the JSON of its result, which holds nothing of a hidden test.
pub fn run(request: &Request, problems: &Problems, body: &[u8]) -> Result<Vec<u8>> {
    let asked = GradeRequest::parse(body)?;
    let deadline = Instant::now() + LONGEST_GRADING;
    let grade = || match &asked.problem {
        Some(id) => {
            let mut result = problems.find(id)?.0.grade(request, &asked)?;
            if result.verdict == Some(Verdict::Je) {
                request
                    .events
                    .warn(format!("the judge failed on {id}: {}", result.message));
            }
            Reveal::Samples.hide(&mut result);
            Ok(result)
        }
        None => ReadyProblem::new(request, own_problem(&asked)?)?.grade(request, &asked),
    };
    let result = request.until(deadline, || request.install(grade));
    if Instant::now() >= deadline {
        return Err(Error::judge(
            "the tests took more than an hour together; send fewer, or set `fail_fast`",
        ));
    }
    serde_json::to_vec(&Answer {
        id: asked.id.as_deref(),
        body: result?,
    })
    .doing("write the result")
}
