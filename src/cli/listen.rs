//! `hideseek listen`

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anstyle::AnsiColor;
use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::post;

use super::flags::{command_line, operand};
use super::{output, progress};
use crate::error::{Context, Error, Exit, Result};
use crate::problem::companion::{Saved, Task};
use crate::report::defused;
use crate::serve::{self, Refusal};
use crate::text::{count, visible};
use crate::units::ByteSize;

const LARGEST_BODY: ByteSize = ByteSize::mib(2);
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Where each problem gets its folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value = "10043")]
    port: u16,
}

/// How many problems have come of each contest that is not complete yet.
type Arrivals = Mutex<HashMap<String, usize>>;

pub fn run(Arguments { dir, port }: &Arguments) -> Result<Exit> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).map_err(|cause| {
        Error::usage(format!(
            "cannot listen on port {port}: {cause}; pass another that Competitive Companion sends to, \
             such as --port 10045, 10042 or 27121"
        ))
    })?;
    std::fs::create_dir_all(dir).map_err(|cause| {
        Error::usage(format!("cannot make the folder {}: {cause}", dir.display()))
    })?;
    let address = listener.local_addr().doing("find the port")?;
    let note =
        format!("on {address}; click Competitive Companion on a problem or a contest; Ctrl-C ends");
    progress::say("listening", AnsiColor::Cyan, &note);
    let (dir, arrivals) = (dir.clone(), Arc::new(Arrivals::default()));
    let take = move |body: Bytes| {
        serve::off_the_runtime(move || {
            receive(&body, &dir, &arrivals).map_err(|error| match error.exit {
                Exit::Usage => Refusal::new(StatusCode::BAD_REQUEST, error.message),
                _ => error.into(),
            })
        })
    };
    let routes = serve::limited(Router::new().fallback_service(post(take)), LARGEST_BODY);
    serve::answer(
        listener,
        routes.layer(from_fn(guard)),
        std::future::pending(),
    )
    .map(|()| Exit::Success)
}

/// Says on the terminal why a request was refused, since the extension does not.
async fn guard(request: Request, next: Next) -> Response {
    let response = match refusal_of_a_page(&request) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    if let Some(refusal) = response.extensions().get::<Refusal>() {
        progress::warn(&format!("refused a request: {}", refusal.message));
    }
    response
}

fn refusal_of_a_page(request: &Request) -> Option<Refusal> {
    let header = |name| Some(visible(request.headers().get(name)?.as_bytes(), 200).to_lowercase());
    // Any page can post to a local port, but the browser then names the page in `Origin`.
    let is_extension = |origin: &String| EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it));
    if let Some(origin) = header(header::ORIGIN).filter(|origin| !is_extension(origin)) {
        return Some(Refusal::new(
            StatusCode::FORBIDDEN,
            format!("it comes from the web page {origin}"),
        ));
    }
    let host = header(header::HOST).unwrap_or_default();
    if !serve::is_loopback_host(&host) {
        return Some(Refusal::new(
            StatusCode::FORBIDDEN,
            format!("it is meant for the host `{host}`"),
        ));
    }
    // A page cannot send this type without asking first, and is never told yes.
    let kind = header(header::CONTENT_TYPE).unwrap_or_default();
    (kind.split(';').next().map(str::trim) != Some("application/json")).then(|| {
        Refusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "its Content-Type is not application/json",
        )
    })
}

fn receive(body: &[u8], dir: &Path, arrivals: &Arrivals) -> Result<()> {
    let task = Task::parse(body)?;
    // One problem at a time, so that two copies of it cannot both find its folder free.
    let mut arrivals = arrivals.lock().unwrap_or_else(PoisonError::into_inner);
    let title = visible(task.name.as_bytes(), 100);
    let mut lines = Vec::new();
    match task.save(dir)? {
        Saved::Before(folder) => lines.push(format!(
            "{title}: already in {}, which is left as it is",
            folder.display()
        )),
        Saved::Now { folder, notes } => {
            let samples = count(task.tests.len(), "sample");
            lines.push(format!("{title}: {samples} in {}", folder.display()));
            lines.extend(notes.iter().map(|note| format!("  {note}")));
            if task.can_be_graded() {
                lines.push(format!(
                    "  {}",
                    command_line(["grade", &operand(&folder), "main.cpp"])
                ));
            }
        }
    }
    if let Some(batch) = task.batch.as_ref().filter(|batch| batch.size > 1) {
        let arrived = arrivals.entry(batch.id.clone()).or_default();
        *arrived += 1;
        if *arrived == batch.size {
            arrivals.remove(&batch.id);
            let contest = visible(task.group.as_bytes(), 100);
            lines.push(format!(
                "{contest}: all {} have arrived",
                count(batch.size, "problem")
            ));
        }
    }
    output::print(&defused(&(lines.join("\n") + "\n")))
}
