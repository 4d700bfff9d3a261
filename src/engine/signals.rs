//! Lets Ctrl-C, SIGTERM and SIGHUP cancel a request.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::sandbox::{self, Cancellation};

/// A later signal ends the process. An earlier one is an echo of the first: `timeout` signals its child and
/// then the whole group.
const ECHO: Duration = Duration::from_secs(1);

pub fn listen(cancellation: &Arc<Cancellation>) -> io::Result<()> {
    // Under `nohup` the work is meant to outlast the terminal.
    let hang_up = Some(SIGHUP).filter(|&signal| !sandbox::is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    let cancellation = Arc::clone(cancellation);
    let listen = move || {
        let mut first = None;
        for signal in signals.forever() {
            cancellation.cancel();
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO && signal != SIGHUP {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    };
    std::thread::Builder::new().spawn(listen).map(drop)
}
