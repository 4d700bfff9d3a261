//! `hideseek bulk`

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::AnsiColor;

use super::flags::Global;
use super::progress;
use crate::bulk::{self, Tally};
use crate::error::{Context, Error, Exit, Result};
use crate::event::{Event, Events};
use crate::judge::Shard;
use crate::text::count;

#[derive(clap::Args)]
pub struct Arguments {
    /// One request a line, in JSON [default: standard input]
    file: Option<PathBuf>,
    /// Do only lines I, I+N, I+2N and so on, or with auto the part that Slurm, GitLab or Kubernetes names
    #[arg(long, value_name = "I/N", value_parser = super::shard::parse)]
    shard: Option<Shard>,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Exit> {
    let input: Box<dyn Read + Send> =
        match arguments.file.as_deref().filter(|it| it.as_os_str() != "-") {
            Some(file) => Box::new(File::open(file).reading(file)?),
            None => Box::new(io::stdin()),
        };
    let mut request = global.request(false)?;
    // Each line's own stages would only flicker.
    let events = request.events.clone();
    let all = events.clone();
    request.events = Events(Arc::new(move |event| {
        if let Event::Warning(_) = event {
            all.0(event);
        }
    }));
    request.cancel_on_signals()?;
    request.isolation()?;
    // Results that scroll by on the terminal show the progress themselves.
    if !io::stdout().is_terminal() {
        events.stage("judging", 0);
    }
    let mut failure = None;
    let print = |line: &str, tally: &Tally| {
        progress::retitle(|| tally.to_string());
        let written = io::stdout().lock().write_all(line.as_bytes());
        if let Err(cause) = written {
            failure = Some(cause);
            request.cancel();
        }
    };
    let tally = request.install(|| bulk::run(&request, input, arguments.shard, print));
    progress::clear();
    match failure {
        // A reader that has left, as `head` does, is no error.
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(Exit::Success),
        Some(cause) => return Err(cause).doing("write to standard output"),
        None => {}
    }
    let tally = tally?;
    let reused = format!(
        "; reused {}, and --fresh reuses none",
        count(tally.reused, "result")
    );
    progress::say(
        "note",
        AnsiColor::Cyan,
        &format!("{tally}{}", if tally.reused > 0 { &reused } else { "" }),
    );
    match request.is_cancelled() {
        true => Err(Error::interrupted()),
        false => Ok(tally.exit),
    }
}
