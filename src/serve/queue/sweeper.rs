//! The housekeeping that is too slow for the keeper's rounds.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::message::Message;
use crate::error::Result;
use crate::event::Events;
use crate::serve::database::{Database, leases, submissions};

const PERIOD: Duration = Duration::from_secs(10);

/// Goes on for as long as the keeper does.
pub fn sweep(mut database: Database, offers: &[String], keeper: &Sender<Message>, log: &Events) {
    let mut in_touch_since = Instant::now();
    loop {
        let started = Instant::now();
        // Servers that start together, or that all lost the database, get time to renew their offers.
        match once(
            &mut database,
            offers,
            in_touch_since.elapsed() > leases::OFFER,
        ) {
            Ok(counted) => {
                if keeper.send(counted).is_err() {
                    return;
                }
            }
            Err(error) => {
                log.warn(format!("old results were not cleared away: {error}"));
                in_touch_since = Instant::now();
            }
        }
        // Counting a very large store must not take much of the machine.
        std::thread::sleep(PERIOD.max(20 * started.elapsed()).min(leases::OFFER / 2));
    }
}

fn once(database: &mut Database, offers: &[String], ends_orphans: bool) -> Result<Message> {
    while database.write(submissions::expire)? {}
    database.write(|link| {
        offers
            .iter()
            .try_for_each(|needs| leases::offer(link, needs))
    })?;
    if ends_orphans {
        database.write(leases::end_orphans)?;
    }
    database.read(submissions::usage).map(Message::Counted)
}
