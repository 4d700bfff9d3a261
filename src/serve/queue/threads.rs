//! Gives each claimed task, and each callback, a thread that reports to the keeper.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::message::{Ending, Message};
use super::setup::Setup;
use crate::engine::{Request, Reuse};
use crate::error::{Context, Error, Result};
use crate::serve::database::Stored;
use crate::serve::database::leases::Claimed;
use crate::text;

/// Returns the request that cancels the task.
pub fn run(setup: &Setup, keeper: &Sender<Message>, task: Claimed) -> Result<Arc<Request>> {
    let request = Arc::new(Request::new(
        &setup.engine,
        Reuse::default(),
        setup.log.clone(),
    )?);
    let (own, work, keeper) = (
        Arc::clone(&request),
        Arc::clone(&setup.work),
        keeper.clone(),
    );
    let run = move || {
        let Claimed {
            token, kind, body, ..
        } = task;
        let result = catch_unwind(AssertUnwindSafe(|| work.run(&own, kind, &body)));
        let ending = match result.unwrap_or_else(|_| {
            Err(Error::judge(
                "the judge crashed; the server's log says where",
            ))
        }) {
            _ if own.is_cancelled() => Ending::Unfinished,
            Ok(result) => Ending::Finished(result),
            Err(error) => {
                own.events
                    .warn(format!("a submission ended in an internal error: {error}"));
                Ending::Failed(text::visible_lines(error.message.as_bytes(), 40, 400))
            }
        };
        let _ = keeper.send(Message::Ended { token, ending });
    };
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(run);
    thread.doing("start a submission").map(|_| request)
}

pub fn call_back(
    setup: &Setup,
    keeper: &Sender<Message>,
    address: String,
    stored: Stored,
) -> Result<()> {
    let (work, log, keeper) = (Arc::clone(&setup.work), setup.log.clone(), keeper.clone());
    let call = move || {
        if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| work.call_back(&address, &stored)))
        {
            // The rest of the address may hold a secret.
            let site = url::Url::parse(&address).map(|url| url.origin().ascii_serialization());
            log.warn(format!(
                "a callback to {} failed: {error}",
                site.unwrap_or_default()
            ));
        }
        let _ = keeper.send(Message::CalledBack {
            token: stored.token.to_string(),
        });
    };
    std::thread::Builder::new()
        .spawn(call)
        .doing("start a callback")
        .map(drop)
}
