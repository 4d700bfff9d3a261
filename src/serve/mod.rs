//! The judge as an HTTP server: Judge0's API, `POST /grade` and a page for people.
//!
//! ```text
//! connections → guard → bodies → a route → queue → database
//!                                            └──→ work → engine
//! ```
//!
//! A route checks a request and hands it to the queue as a task. All that lasts is in the database, through
//! which alone several servers share their work.

mod access;
mod bodies;
mod connections;
mod database;
mod grading;
mod guard;
mod judge0;
mod page;
mod problems;
mod queue;
mod refusal;
mod state;
mod tls;
mod work;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;

pub use access::{Access, is_loopback_host, web_address};
pub use bodies::limited;
pub use connections::answer;
pub use database::Place;
pub use refusal::{Refusal, off_the_runtime};

use crate::engine::Request;
use crate::error::{Context, Result};
use crate::event::Events;
use crate::problem::Problem;
use crate::units::ByteSize;
use page::Site;
use problems::Problems;
use queue::Queue;
use state::Server;
use work::Judging;

const LARGEST_BODY: ByteSize = ByteSize::mib(64);

pub struct Options {
    pub listener: TcpListener,
    pub access: Access,
    pub database: Place,
    /// How long a result stays.
    pub keep: Duration,
    pub problems: Vec<Problem>,
    /// Takes the warnings of the server's whole life.
    pub log: Events,
}

/// Serves until `request` is cancelled, and then drains.
pub fn run(request: Arc<Request>, options: Options, announce: impl FnOnce()) -> Result<()> {
    let database = options.database.open()?;
    options
        .database
        .file()
        .inspect(|file| request.keep_secret(file));
    let (problems, site) = request.install(|| {
        let problems = Problems::prepare(&request, options.problems)?;
        let site = Site::new(&request, &problems)?;
        Ok((Arc::new(problems), site))
    })?;
    let (engine, access) = (Arc::clone(&request.engine), options.access);
    let setup = queue::Setup {
        engine: Arc::clone(&engine),
        work: Arc::new(Judging::new(&problems)),
        offers: problems.fingerprints().to_vec(),
        callback_prefixes: access.callback_prefixes(),
        keep: options.keep,
        log: options.log,
    };
    let queue = Queue::start(database, setup)?;
    let server = Arc::new(Server {
        engine,
        queue,
        access,
        problems,
    });
    let routes = routes(&server, site);
    let (drained, stop) = tokio::sync::oneshot::channel::<()>();
    let drain = move || {
        request.wait_for_cancellation();
        server.queue.drain();
        drop(drained);
    };
    std::thread::Builder::new()
        .spawn(drain)
        .doing("start the server")?;
    announce();
    answer(options.listener, routes, async { _ = stop.await })
}

fn routes(server: &Arc<Server>, site: Site) -> Router {
    let shared = || Arc::clone(server);
    let api = judge0::routes()
        .merge(grading::routes())
        .with_state(shared());
    limited(api, LARGEST_BODY)
        .layer(from_fn_with_state(shared(), guard::token))
        .merge(limited(site.routes(shared()), ByteSize::mib(16)))
        .layer(from_fn_with_state(shared(), guard::sites))
}
