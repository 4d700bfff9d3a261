//! The routes that tell which languages this machine has.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde_json::{Value, json};

use super::dialect::{Dialect, Kind};
use super::installed::Installed;
use crate::engine::{Request, Reuse};
use crate::error::Result;
use crate::event::Events;
use crate::serve::refusal::{Refusal, off_the_runtime};
use crate::serve::state::Server;

/// A request in which to look for toolchains.
pub fn search(server: &Server) -> Result<Request> {
    Request::new(&server.engine, Reuse::default(), Events::ignored())
}

pub async fn active(
    State(server): State<Arc<Server>>,
    Extension(installed): Extension<Arc<Installed>>,
) -> Result<Json<Vec<Value>>, Refusal> {
    let mut dialects = off_the_runtime(move || Ok(installed.all(&search(&server)?)?)).await?;
    dialects.sort_by_key(|dialect| &dialect.name);
    let rows = |dialect: &'static Dialect| {
        dialect
            .ids
            .iter()
            .map(|id| json!({"id": id, "name": dialect.name}))
    };
    Ok(Json(dialects.into_iter().flat_map(rows).collect()))
}

pub async fn all(
    server: State<Arc<Server>>,
    installed: Extension<Arc<Installed>>,
) -> Result<Json<Vec<Value>>, Refusal> {
    let mut rows = active(server, installed).await?;
    rows.iter_mut()
        .for_each(|row| row["is_archived"] = json!(false));
    Ok(rows)
}

pub async fn one(
    State(server): State<Arc<Server>>,
    Extension(installed): Extension<Arc<Installed>>,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    let unknown = || {
        Refusal::new(
            StatusCode::NOT_FOUND,
            "this server has no such language; see /languages",
        )
    };
    let id = id.parse().map_err(|_| unknown())?;
    let dialect = Dialect::with_id(id).ok_or_else(unknown)?;
    let language = dialect.language(&server.engine.languages)?;
    if !off_the_runtime(move || Ok(installed.has(&search(&server)?, dialect)?)).await? {
        return Err(unknown());
    }
    let unless_project = |text: String| Some(text).filter(|_| dialect.kind != Kind::Project);
    let line = |words: &[String]| {
        words
            .join(" ")
            .replace("{tool}", &language.tool)
            .replace("{main}", &dialect.source_file)
    };
    let compile = [&language.compile[..], &language.standard].concat();
    Ok(Json(json!({
        "id": id,
        "name": dialect.name,
        "is_archived": false,
        "source_file": unless_project(dialect.source_file.clone()),
        "compile_cmd": (dialect.kind == Kind::Compiled).then(|| line(&compile)),
        "run_cmd": unless_project(line(&language.run)),
    })))
}
