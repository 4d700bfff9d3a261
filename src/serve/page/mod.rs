//! The page for people.

use std::sync::Arc;

use axum::Router;

use super::problems::Problems;
use super::state::Server;
use crate::engine::Request;
use crate::error::Result;

pub struct Site;

impl Site {
    pub fn new(_: &Request, _: &Problems) -> Result<Self> {
        Ok(Self)
    }

    pub fn routes(self, _: Arc<Server>) -> Router {
        Router::new()
    }
}
