//! A submission's record, from its arrival to its expiry.

use std::time::{Duration, SystemTime};

use super::link::Parameter::{Bytes, List, Number, Text};
use super::link::{Link, Row};
use super::records::{Callback, Kind, State, Stored, Task, Token};
use crate::error::Result;

/// What a record takes beside its request and its result.
pub const OVERHEAD: u64 = 400;

pub struct Arrival {
    pub token: Token,
    pub task: Task,
    pub client: String,
    /// Its place among its client's tasks.
    pub turn: i64,
}

/// What one client has in the database.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub unfinished: u64,
    pub bytes: u64,
}

pub fn add(link: &mut dyn Link, arrival: &Arrival, keep: Duration) -> Result<()> {
    let Arrival {
        task, client, turn, ..
    } = arrival;
    let token = &arrival.token.to_string();
    let size = task.body.len() as u64 + OVERHEAD;
    let added = link.query(
        "INSERT INTO hideseek_submissions (token, kind, client, size, keep, created, request)
         VALUES ($1, $2, $3, $4, $5, NOW, $6) ON CONFLICT DO NOTHING RETURNING number",
        &[
            Text(token),
            Text(task.kind.name()),
            Text(client),
            Number(size as i64),
            Number(keep.as_millis() as i64),
            Bytes(&task.body),
        ],
    )?;
    if added.is_empty() {
        return Ok(());
    }
    link.query(
        "INSERT INTO hideseek_queue VALUES ($1, $2, $3, $4, 0, 0)",
        &[Text(token), Text(client), Number(*turn), Text(&task.needs)],
    )?;
    if let Some(Callback { address, prefix }) = &task.callback {
        link.query(
            "INSERT INTO hideseek_callbacks VALUES ($1, $2, $3, NULL)",
            &[Text(token), Text(address), Text(prefix)],
        )?;
    }
    Ok(())
}

/// Only whoever takes it out of the queue may finish it, so the first ending stands.
fn dequeue(link: &mut dyn Link, token: &str) -> Result<bool> {
    let taken = link.query(
        "DELETE FROM hideseek_queue WHERE token = $1 RETURNING token",
        &[Text(token)],
    );
    taken.map(|rows| !rows.is_empty())
}

/// `ending` is the result, or the message of an internal error.
pub fn finish(link: &mut dyn Link, token: &str, ending: Result<&[u8], &str>) -> Result<()> {
    if !dequeue(link, token)? {
        return Ok(());
    }
    match ending {
        Ok(result) => link.query(
            "UPDATE hideseek_submissions SET finished = NOW, expires = NOW + keep, size = size + length($2), result = $2
             WHERE token = $1",
            &[Text(token), Bytes(result)],
        ),
        Err(message) => link.query(
            "UPDATE hideseek_submissions SET finished = NOW, expires = NOW + keep, failure = $2 WHERE token = $1",
            &[Text(token), Text(message)],
        ),
    }?;
    link.query(
        "UPDATE hideseek_callbacks SET lease = 0 WHERE token = $1",
        &[Text(token)],
    )
    .map(drop)
}

/// Forgets a submission, unless it is finished.
pub fn withdraw(link: &mut dyn Link, token: &str) -> Result<()> {
    if dequeue(link, token)? {
        link.query(
            "DELETE FROM hideseek_submissions WHERE token = $1",
            &[Text(token)],
        )?;
    }
    Ok(())
}

/// Forgets a submission, if it is finished.
pub fn delete(link: &mut dyn Link, token: Token) -> Result<()> {
    let statement = "DELETE FROM hideseek_submissions WHERE token = $1 AND finished IS NOT NULL";
    link.query(statement, &[Text(&token.to_string())]).map(drop)
}

/// Forgets some of those that have expired, and says whether more may be left.
pub fn expire(link: &mut dyn Link) -> Result<bool> {
    const AT_ONCE: usize = 2000;
    // A result that has just expired may still be on its way to a waiting client. A callback gets a day more.
    let gone = link.query(
        "DELETE FROM hideseek_submissions WHERE number IN (
             SELECT number FROM hideseek_submissions WHERE expires < NOW - 10000
             AND (expires < NOW - 86400000 OR token NOT IN (SELECT token FROM hideseek_callbacks))
             LIMIT $1 FOR UPDATE SKIP LOCKED
         ) RETURNING token",
        &[Number(AT_ONCE as i64)],
    );
    let tokens = Vec::from_iter(gone?.iter_mut().filter_map(Row::text));
    link.query(
        "DELETE FROM hideseek_callbacks WHERE token = ANY($1)",
        &[List(&tokens)],
    )?;
    Ok(tokens.len() == AT_ONCE)
}

/// Those that exist, in no order, each with whether it has expired.
pub fn find(link: &mut dyn Link, kind: Kind, tokens: &[String]) -> Result<Vec<(Stored, bool)>> {
    let rows = link.query(
        "SELECT token, created, finished, expires - NOW, lease, failure, result, request
         FROM hideseek_submissions LEFT JOIN hideseek_queue USING (token) WHERE token = ANY($1) AND kind = $2",
        &[List(tokens), Text(kind.name())],
    );
    Ok(rows?.into_iter().filter_map(stored).collect())
}

fn stored(mut row: Row) -> Option<(Stored, bool)> {
    let time = |milliseconds| SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64);
    let token = row.text()?.parse().ok()?;
    let (created_at, finished_at) = (time(row.number()?), row.number().map(time));
    let has_expired = row.number().is_some_and(|left| left < 0);
    let state = match (row.number(), row.text(), row.bytes()) {
        (_, _, Some(result)) => State::Finished(result),
        (_, Some(failure), _) => State::Failed(failure),
        (Some(0), ..) => State::Queued,
        _ => State::Running,
    };
    Some((
        Stored {
            token,
            request: row.bytes()?,
            state,
            created_at,
            finished_at,
        },
        has_expired,
    ))
}

/// The tokens of one page, newest first, and how many there are in all.
pub fn list(
    link: &mut dyn Link,
    kind: Kind,
    offset: u64,
    limit: u64,
) -> Result<(Vec<String>, u64)> {
    let [offset, limit] = [offset, limit].map(|it| Number(it.try_into().unwrap_or(i64::MAX)));
    let tokens = link.texts(
        "SELECT token FROM hideseek_submissions WHERE kind = $1 AND (expires IS NULL OR expires >= NOW)
         ORDER BY number DESC LIMIT $2 OFFSET $3",
        &[Text(kind.name()), limit, offset],
    )?;
    let total = link.number(
        "SELECT count(*) FROM hideseek_submissions WHERE kind = $1 AND (expires IS NULL OR expires >= NOW)",
        &[Text(kind.name())],
    )?;
    Ok((tokens, total.unwrap_or(0) as u64))
}

pub fn usage(link: &mut dyn Link) -> Result<Vec<(String, Usage)>> {
    let rows = link.query(
        "SELECT client, count(*) - count(expires), CAST(sum(size) AS BIGINT) FROM hideseek_submissions GROUP BY client",
        &[],
    );
    let usage = |mut row: Row| {
        Some((
            row.text()?,
            Usage {
                unfinished: row.number()? as u64,
                bytes: row.number()? as u64,
            },
        ))
    };
    Ok(rows?.into_iter().filter_map(usage).collect())
}
