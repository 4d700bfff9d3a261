//! The page for people: the problems, a statement with a form, and each result at an address of its own.
//!
//! It needs no script, and its headers forbid any. A form becomes the same task as a `POST /grade`.

mod cookies;
mod form;
mod gate;
mod layout;
mod problem;
mod result;
mod site;

use std::sync::Arc;

use axum::Extension;
use axum::Router;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::{get, post};

pub use self::site::Site;
use super::state::Server;

impl Site {
    pub fn routes(self, server: Arc<Server>) -> Router {
        Router::new()
            .route("/", get(problem::list))
            .route("/problems/{id}", get(problem::show).post(problem::submit))
            .route("/problems/{id}/statement.pdf", get(problem::pdf))
            .route("/results/{token}", get(result::show))
            .route_layer(from_fn_with_state(Arc::clone(&server), gate::guard))
            .route("/enter", post(gate::enter))
            .route("/style.css", get(layout::style))
            .route_layer(map_response(layout::protected))
            .route_layer(Extension(Arc::new(self)))
            .with_state(server)
    }
}
