//! How servers take work: each holds a lease on what it does, and renews it for as long as it lives.
//!
//! A claim counts as an attempt. Tasks that ran beside one that killed their server have made as many attempts
//! as it has, so after [`SHARED_ATTEMPTS`] a task is a suspect, and runs with no other beside it.

use std::time::Duration;

use super::link::Link;
use super::link::Parameter::{List, Number, Text};
use super::records::Kind;
use super::submissions;
use crate::error::Result;

const LEASE: Duration = Duration::from_secs(10);
/// A lease survives several renewals that come late.
pub const RENEWAL: Duration = Duration::from_secs(1);
/// Longer than all tries of a callback, so it needs no renewal.
const CALLBACK_LEASE: Duration = Duration::from_secs(30);
/// A problem that no server has offered for this long is gone.
pub const OFFER: Duration = Duration::from_secs(60);
const SHARED_ATTEMPTS: i64 = 2;
const MOST_ATTEMPTS: i64 = 4;

pub struct Claimed {
    pub token: String,
    pub kind: Kind,
    pub client: String,
    pub body: Vec<u8>,
}

fn milliseconds(time: Duration) -> super::link::Parameter<'static> {
    Number(time.as_millis() as i64)
}

/// The first client after this one, in the order of their names, that has a task waiting.
pub fn next_client(link: &mut dyn Link, after: &str) -> Result<Option<String>> {
    let statement = "SELECT client FROM hideseek_queue WHERE lease = 0 AND client > $1 ORDER BY client, turn LIMIT 1";
    Ok(link.texts(statement, &[Text(after)])?.pop())
}

/// The client's next task, among those whose needs are in `offers`.
pub fn claim_of(
    link: &mut dyn Link,
    client: &str,
    offers: &[String],
    last_turn: i64,
) -> Result<Option<Claimed>> {
    let token = link.texts(
        "SELECT token FROM hideseek_queue WHERE lease = 0 AND client = $1 AND attempts < $2 AND needs = ANY($3) AND turn <= $4
         ORDER BY client, turn LIMIT 1 FOR UPDATE SKIP LOCKED",
        &[Text(client), Number(SHARED_ATTEMPTS), List(offers), Number(last_turn)],
    );
    take(link, token?)
}

pub fn claim_among(link: &mut dyn Link, tokens: &[String]) -> Result<Option<Claimed>> {
    let token = link.texts(
        "SELECT token FROM hideseek_queue WHERE lease = 0 AND token = ANY($1) AND attempts < $2
         LIMIT 1 FOR UPDATE SKIP LOCKED",
        &[List(tokens), Number(SHARED_ATTEMPTS)],
    );
    take(link, token?)
}

/// A waiting suspect's token, if there is one. It stays locked until the transaction ends.
pub fn suspect(link: &mut dyn Link, offers: &[String]) -> Result<Vec<String>> {
    link.texts(
        "SELECT token FROM hideseek_queue WHERE attempts > 0 AND attempts >= $1 AND lease <= 0 AND needs = ANY($2)
         ORDER BY attempts LIMIT 1 FOR UPDATE SKIP LOCKED",
        &[Number(SHARED_ATTEMPTS), List(offers)],
    )
}

/// Leases the task that a query has just locked, if it found one.
pub fn take(link: &mut dyn Link, mut found: Vec<String>) -> Result<Option<Claimed>> {
    let Some(token) = found.pop() else {
        return Ok(None);
    };
    link.query(
        "UPDATE hideseek_queue SET lease = NOW + $2, attempts = attempts + 1 WHERE token = $1",
        &[Text(&token), milliseconds(LEASE)],
    )?;
    let row = link
        .query(
            "SELECT kind, client, request FROM hideseek_submissions WHERE token = $1",
            &[Text(&token)],
        )?
        .pop();
    Ok(row.and_then(|mut row| {
        Some(Claimed {
            token,
            kind: Kind::named(&row.text()?)?,
            client: row.text()?,
            body: row.bytes()?,
        })
    }))
}

/// Returns those that are still to be done.
pub fn renew(link: &mut dyn Link, tokens: &[String]) -> Result<Vec<String>> {
    link.texts(
        "UPDATE hideseek_queue SET lease = NOW + $2 WHERE token = ANY($1) RETURNING token",
        &[List(tokens), milliseconds(LEASE)],
    )
}

/// Gives a task back, with no attempt counted.
pub fn release(link: &mut dyn Link, token: &str) -> Result<()> {
    let statement = "UPDATE hideseek_queue SET lease = 0, attempts = attempts - 1 WHERE token = $1 AND lease > 0";
    link.query(statement, &[Text(token)]).map(drop)
}

/// Puts back the tasks of servers that have died, and ends those that are the likely cause. Returns the latter.
pub fn recover(link: &mut dyn Link) -> Result<Vec<String>> {
    let lapsed = link.query(
        "UPDATE hideseek_queue SET lease = 0 WHERE token IN (
             SELECT token FROM hideseek_queue WHERE attempts > 0 AND lease BETWEEN 1 AND NOW FOR UPDATE SKIP LOCKED
         ) RETURNING token, attempts",
        &[],
    );
    let is_hopeless =
        |mut row: super::link::Row| row.text().filter(|_| row.number() >= Some(MOST_ATTEMPTS));
    let hopeless = Vec::from_iter(lapsed?.into_iter().filter_map(is_hopeless));
    let message = format!("the server died {MOST_ATTEMPTS} times while it ran this submission");
    hopeless
        .iter()
        .try_for_each(|token| submissions::finish(link, token, Err(&message)))?;
    Ok(hopeless)
}

/// Which of these are not finished.
pub fn unfinished(link: &mut dyn Link, tokens: &[String]) -> Result<Vec<String>> {
    link.texts(
        "SELECT token FROM hideseek_queue WHERE token = ANY($1)",
        &[List(tokens)],
    )
}

/// How many tasks wait, and how many are being done, on all servers.
pub fn count(link: &mut dyn Link) -> Result<(u64, u64)> {
    let row = link
        .query(
            "SELECT count(*), count(nullif(lease, 0)) FROM hideseek_queue",
            &[],
        )?
        .pop();
    let (all, running) = row
        .and_then(|mut row| row.number().zip(row.number()))
        .unwrap_or_default();
    Ok(((all - running) as u64, running as u64))
}

pub fn offer(link: &mut dyn Link, needs: &str) -> Result<()> {
    let statement = "INSERT INTO hideseek_offers VALUES ($1, NOW) ON CONFLICT (needs) DO UPDATE SET renewed = NOW";
    link.query(statement, &[Text(needs)]).map(drop)
}

/// Ends the tasks whose problem no server has.
pub fn end_orphans(link: &mut dyn Link) -> Result<()> {
    link.query(
        "DELETE FROM hideseek_offers WHERE renewed < NOW - $1",
        &[milliseconds(OFFER)],
    )?;
    let orphans = link.texts(
        "SELECT token FROM hideseek_queue WHERE lease = 0 AND needs NOT IN (SELECT needs FROM hideseek_offers)
         LIMIT 2000 FOR UPDATE SKIP LOCKED",
        &[],
    );
    let message = "its problem was changed or removed while it waited; submit it again";
    orphans?
        .iter()
        .try_for_each(|token| submissions::finish(link, token, Err(message)))
}

/// The tokens and addresses of some callbacks that are due.
pub fn claim_callbacks(
    link: &mut dyn Link,
    prefixes: &[String],
    most: usize,
) -> Result<Vec<(String, String)>> {
    let rows = link.query(
        "UPDATE hideseek_callbacks SET lease = NOW + $1 WHERE token IN (
             SELECT token FROM hideseek_callbacks WHERE lease < NOW AND prefix = ANY($3) LIMIT $2 FOR UPDATE SKIP LOCKED
         ) RETURNING token, address",
        &[milliseconds(CALLBACK_LEASE), Number(most as i64), List(prefixes)],
    );
    Ok(rows?
        .into_iter()
        .filter_map(|mut row| row.text().zip(row.text()))
        .collect())
}

pub fn end_callback(link: &mut dyn Link, token: &str) -> Result<()> {
    link.query(
        "DELETE FROM hideseek_callbacks WHERE token = $1",
        &[Text(token)],
    )
    .map(drop)
}
