//! The routes that describe the server.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::parameters::LARGEST_BATCH;
use super::settings::{self, CALLBACK_TIME, CALLBACK_TRIES, NOT_OFFERED};
use super::status::Status;
use super::zip::LARGEST_FILE;
use crate::sandbox;
use crate::serve::queue::Queue;
use crate::serve::refusal::Refusal;
use crate::serve::state::Server;

/// That of the API. The official SDK chooses language ids by it, and fails on one that it does not know.
pub const VERSION: &str = "1.13.1";
pub const SANDBOX: &str = concat!(
    "hideseek ",
    env!("CARGO_PKG_VERSION"),
    ", which has a sandbox of its own\n"
);

pub async fn statuses() -> Json<Value> {
    Json(Status::all_shown())
}

pub async fn about() -> Json<Value> {
    Json(json!({
        "version": VERSION,
        "homepage": "",
        "source_code": "",
        "maintainer": "",
        "server": concat!("hideseek ", env!("CARGO_PKG_VERSION")),
    }))
}

/// The official SDK needs every one of Judge0's keys.
pub async fn configuration(State(server): State<Arc<Server>>) -> Json<Value> {
    let mut shown = json!({
        "maintenance_mode": false,
        "enable_wait_result": true,
        "enable_compiler_options": true,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": true,
        "enable_submission_delete": server.access.has_admin(),
        "enable_callbacks": server.access.has_callbacks(),
        "callbacks_max_tries": CALLBACK_TRIES,
        "callbacks_timeout": CALLBACK_TIME.as_secs_f64(),
        "enable_additional_files": true,
        "max_extract_size": LARGEST_FILE.as_kib(),
        "max_queue_size": Queue::SHARE,
        "enable_batched_submissions": true,
        "max_submission_batch_size": LARGEST_BATCH,
        "submission_cache_duration": 0.0,
        "redirect_stderr_to_stdout": false,
        "use_docs_as_homepage": false,
    });
    for setting in settings::ALL {
        let number = |it: f64| {
            if setting.is_whole {
                json!(it as u64)
            } else {
                json!(it)
            }
        };
        shown[setting.name] = number(setting.default);
        shown[format!("max_{}", setting.name)] = number(setting.most);
    }
    for (name, _) in NOT_OFFERED {
        shown[name] = json!(false);
        shown[format!("allow_{name}")] = json!(false);
    }
    Json(shown)
}

pub async fn system() -> Json<Value> {
    Json(json!({
        "Architecture": std::env::consts::ARCH,
        "CPU(s)": sandbox::cores().to_string(),
        "Mem": sandbox::memory().to_string(),
    }))
}

/// The work is that of all servers, and the workers are this one's.
pub async fn workers(State(server): State<Arc<Server>>) -> Result<Json<Value>, Refusal> {
    let (load, available) = (server.queue.load().await?, server.engine.workers as u64);
    let working = load.running.min(available);
    Ok(Json(json!([{
        "queue": VERSION,
        "size": load.queued + load.running - working,
        "available": available,
        "idle": available - working,
        "working": working,
        "paused": 0,
        "failed": 0,
    }])))
}
