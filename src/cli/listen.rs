//! `hideseek listen`

mod http;

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstyle::AnsiColor;

use self::http::Refusal;
use super::flags::{command_line, operand};
use super::{output, progress};
use crate::error::{Context, Error, Exit, Result};
use crate::problem::companion::{Saved, Task};
use crate::report::defused;
use crate::text::{count, visible};

/// A browser may hold a few connections open without using them.
const CONNECTIONS: usize = 8;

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
    let arrivals = Arrivals::default();
    std::thread::scope(|scope| {
        for _ in 0..CONNECTIONS {
            scope.spawn(|| {
                for connection in listener.incoming() {
                    match connection {
                        Ok(stream) => serve(&stream, dir, &arrivals),
                        // Whatever has run out, such as descriptors, may come back.
                        Err(_) => std::thread::sleep(Duration::from_millis(100)),
                    }
                }
            });
        }
    });
    Ok(Exit::Success)
}

fn serve(stream: &TcpStream, dir: &Path, arrivals: &Arrivals) {
    let Some(request) = http::read_json_post(stream).transpose() else {
        return;
    };
    let handled = request.and_then(|body| {
        receive(&body, dir, arrivals).map_err(|error| match error.exit {
            Exit::Usage => Refusal::new(http::BAD_REQUEST, error.message),
            _ => Refusal::new(http::SERVER_ERROR, error.message),
        })
    });
    if let Err(refusal) = &handled {
        let message = format!("refused a request: {}", refusal.reason);
        progress::say("warning", AnsiColor::Yellow, &message);
    }
    http::respond(
        stream,
        handled.err().map_or(http::OK, |refusal| refusal.status),
    );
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
