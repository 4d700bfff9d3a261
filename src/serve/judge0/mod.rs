//! The API of Judge0 1.13.1.
//!
//! ```text
//! parameters → validate → Submission ─ the queue ─→ runner → build → Verdict → fields
//! ```
//!
//! A `Submission` and its `Verdict` are what is stored. Each answer is made from them anew, with the fields
//! and in the encoding that its caller asks for.

mod bounded;
mod build;
mod bytes;
mod compare;
mod dialect;
mod fields;
mod information;
mod installed;
mod languages;
mod parameters;
mod read;
mod runner;
mod settings;
mod status;
mod submission;
mod submit;
mod validate;
mod verdict;
mod words;
mod zip;

use std::sync::Arc;

use axum::routing::{get, post};
use axum::{Extension, Router};

pub use fields::callback_body;
pub use runner::Runner;
pub use settings::{CALLBACK_TIME, CALLBACK_TRIES};

use super::state::Server;
use installed::Installed;

pub fn routes() -> Router<Arc<Server>> {
    let routes = [
        ("/submissions", post(submit::one).get(read::page)),
        ("/submissions/batch", post(submit::batch).get(read::batch)),
        ("/submissions/{token}", get(read::one).delete(read::delete)),
        ("/languages", get(languages::active)),
        ("/languages/all", get(languages::all)),
        ("/languages/{id}", get(languages::one)),
        ("/statuses", get(information::statuses)),
        ("/about", get(information::about)),
        ("/version", get(information::VERSION)),
        ("/isolate", get(information::SANDBOX)),
        ("/config_info", get(information::configuration)),
        ("/system_info", get(information::system)),
        ("/workers", get(information::workers)),
        // Whoever reaches a route has the token.
        ("/authenticate", post(())),
        ("/authorize", post(async |_: parameters::Admin| ())),
    ];
    let mut router = Router::new();
    for (path, methods) in routes {
        router = router
            .route(&format!("{path}/"), methods.clone())
            .route(path, methods);
    }
    router.layer(Extension(Arc::new(Installed::default())))
}
