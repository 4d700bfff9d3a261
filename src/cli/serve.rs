//! `hideseek serve`

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anstyle::AnsiColor;
use url::Url;

use super::flags::Global;
use super::progress;
use crate::course::ProblemSet;
use crate::error::{Context, Error, Exit, Result};
use crate::event::{Event, Events};
use crate::sandbox::Mode;
use crate::serve::{self, Access, Options, Place, web_address};
use crate::text::count;
use crate::units::parse_period;

#[derive(clap::Args)]
#[command(
    after_help = "HIDESEEK_TOKEN is the secret that callers must send as X-Auth-Token, and \
    HIDESEEK_ADMIN_TOKEN the one for listing and deleting, as X-Auth-User."
)]
pub struct Arguments {
    /// Problems, folders of problems or assignments. Without any, it takes only requests with their own tests
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Any address but loopback needs HIDESEEK_TOKEN; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:2358", value_parser = socket_address)]
    listen: SocketAddr,
    /// A file, or a postgres:// URL that several servers share [default: serve.db in your state folder]
    #[arg(long, value_name = "FILE|URL")]
    database: Option<PathBuf>,
    /// How long a result stays, such as 10m or 30d
    #[arg(long, value_name = "TIME", default_value = "24h", value_parser = parse_period)]
    keep: Duration,
    /// A site whose pages may call the server, or a name that the server goes by (repeatable)
    #[arg(long, value_name = "URL", value_parser = web_address)]
    allow_origin: Vec<Url>,
    /// Where a submission's callback_url may point (repeatable)
    #[arg(long, value_name = "PREFIX", value_parser = web_address)]
    allow_callback: Vec<Url>,
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(|mut all| all.next());
    first.ok_or_else(|| "write it as ADDRESS:PORT, such as 127.0.0.1:2358".into())
}

pub fn run(arguments: Arguments, global: &Global) -> Result<Exit> {
    let address = arguments.listen;
    let access = Access::new(address, arguments.allow_origin, arguments.allow_callback)?;
    let database = Place::named(arguments.database.as_deref())?;
    let request = Arc::new(global.request_under(Mode::Strict, true)?);
    if global.sandbox != Mode::Strict {
        request.events.warn(
            "the server runs strangers' code, so its sandbox is strict whatever --sandbox says",
        );
    }
    if let [fault, ..] = &request.engine.sandbox.features()?.faults()[..] {
        return Err(Error::machine(format!(
            "the server needs full isolation, but {fault}; see `hideseek doctor`"
        )));
    }
    let listener = TcpListener::bind(address).map_err(|cause| {
        Error::usage(format!(
            "cannot listen on {address}: {cause}; pass another with --listen"
        ))
    })?;
    let address = listener.local_addr().doing("find the port")?;
    request.cancel_on_signals()?;
    let problems =
        request.install(|| ProblemSet::named(&request, &arguments.problems)?.load(&request))?;
    let note = format!(
        "{} at http://{address}/; Ctrl-C ends",
        count(problems.len(), "problem")
    );
    let announce = || {
        progress::clear();
        progress::say("serving", AnsiColor::Cyan, &note);
    };
    let options = Options {
        listener,
        access,
        database,
        keep: arguments.keep,
        problems,
        log: log(),
    };
    serve::run(request, options, announce).map(|()| Exit::Success)
}

/// One line for each warning, so that no text of a user can pass for a line of the server's.
fn log() -> Events {
    let last = std::sync::Mutex::new(String::new());
    Events(Arc::new(move |event| {
        if let (Event::Warning(message), Ok(mut last)) = (event, last.lock())
            && *last != message
        {
            progress::warn(&crate::text::visible(message.as_bytes(), 1000));
            *last = message;
        }
    }))
}
