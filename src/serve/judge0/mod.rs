//! Judge0's API.

use std::sync::Arc;

use axum::Router;

use super::queue::Stored;
use super::state::Server;
use crate::engine::Request;
use crate::error::{Error, Result};

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
}

#[derive(Default)]
pub struct Runner {}

impl Runner {
    pub fn run(&self, _: &Request, _: &[u8]) -> Result<Vec<u8>> {
        Err(Error::judge(
            "this server takes no submissions in Judge0's form",
        ))
    }
}

pub fn callback_body(_: &Stored) -> Vec<u8> {
    Vec::new()
}
