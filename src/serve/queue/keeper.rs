//! The thread that commits, in rounds.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::message::{Ending, Message};
use super::places::{Cursor, Held, Places};
use super::setup::Setup;
use super::shares::Shares;
use super::threads;
use crate::error::{Error, Result};
use crate::serve::database::leases::{self, Claimed};
use crate::serve::database::submissions::{self, Arrival};
use crate::serve::database::{Database, Kind, Link, Stored};
use crate::serve::refusal::Refusal;

/// How often it looks for what other servers have added or finished.
const POLL: Duration = Duration::from_millis(100);
/// How long running tasks may go on once the server is told to stop. The rest go back to the queue.
const DRAIN: Duration = Duration::from_secs(20);
/// How much longer it tries to commit that.
const LAST_COMMIT: Duration = Duration::from_secs(5);
const MOST_CALLBACKS: usize = 32;

pub struct Keeper {
    setup: Setup,
    to_self: Sender<Message>,
    shares: Shares,
    places: Places,
    cursor: Cursor,
    waiters: HashMap<String, oneshot::Sender<()>>,
    callbacks_running: usize,
    news: News,
    last_poll: Instant,
    last_renewal: Instant,
    draining_since: Option<Instant>,
    is_cut_off: bool,
}

/// What has happened and is not yet committed.
#[derive(Default)]
struct News {
    arrivals: Vec<Arrival>,
    replies: Vec<oneshot::Sender<Result<(), Refusal>>>,
    withdrawn: Vec<String>,
    endings: Vec<(String, Ending)>,
    called_back: Vec<String>,
}

/// What a committed round leaves to be done.
#[derive(Default)]
struct Round {
    cursor: Cursor,
    claimed: Vec<Claimed>,
    callbacks: Vec<(String, Stored)>,
    /// Tasks that were held or awaited here, and that are no longer in the queue.
    gone: Vec<String>,
    given_up: usize,
    has_polled: bool,
    has_renewed: bool,
}

impl Keeper {
    pub fn new(setup: Setup, to_self: Sender<Message>) -> Self {
        Self {
            places: Places::new(setup.engine.workers),
            setup,
            to_self,
            shares: Shares::default(),
            cursor: Cursor {
                suspect_waits: true,
                ..Cursor::default()
            },
            waiters: HashMap::new(),
            callbacks_running: 0,
            news: News::default(),
            last_poll: Instant::now(),
            last_renewal: Instant::now(),
            draining_since: None,
            is_cut_off: false,
        }
    }

    /// Returns once it has drained.
    pub fn run(mut self, mut database: Database, inbox: &Receiver<Message>) {
        loop {
            let first = inbox.recv_timeout(POLL).ok();
            first
                .into_iter()
                .chain(inbox.try_iter())
                .for_each(|message| self.note(message));
            match database.write(|link| self.round(link)) {
                Ok(round) => self.follow_up(round),
                Err(error) => self.refuse_arrivals(&error),
            }
            if self.has_drained() {
                return;
            }
        }
    }

    fn note(&mut self, message: Message) {
        match message {
            Message::Arrived {
                client,
                tasks,
                reply,
                waiter,
            } => {
                let admitted = match self.draining_since {
                    Some(_) => Err(Refusal::busy("the server is stopping")),
                    None => self
                        .shares
                        .admit(&client, tasks.iter().map(|(_, task)| task)),
                };
                if admitted.is_err() {
                    let _ = reply.send(admitted);
                    return;
                }
                self.waiters.extend(
                    tasks
                        .first()
                        .map(|(token, _)| token.to_string())
                        .zip(waiter),
                );
                for (token, task) in tasks {
                    let turn = self.shares.next_turn(&client, &task);
                    self.news.arrivals.push(Arrival {
                        token,
                        task,
                        client: client.name.clone(),
                        turn,
                    });
                }
                self.news.replies.push(reply);
            }
            Message::Left { token, withdraws } => {
                if self.waiters.remove(&token).is_some() && withdraws {
                    self.cancel(&token);
                    self.news.withdrawn.push(token);
                }
            }
            Message::Ended { token, ending } => {
                if let Some(held) = self.places.vacate(&token) {
                    self.shares.finished(&held.client);
                }
                self.news.endings.push((token, ending));
            }
            Message::CalledBack { token } => {
                self.callbacks_running -= 1;
                self.news.called_back.push(token);
            }
            Message::Counted(usage) => self.shares.recount(usage),
            Message::Drain => self.draining_since = Some(Instant::now()),
        }
    }

    fn cancel(&self, token: &str) {
        self.places
            .held
            .get(token)
            .inspect(|held| held.request.cancel());
    }

    /// One transaction. It changes nothing here, since it may be rolled back.
    fn round(&self, link: &mut dyn Link) -> Result<Round> {
        self.news.write(link, self.setup.keep)?;
        let mut round = Round {
            cursor: self.cursor.clone(),
            has_polled: self.last_poll.elapsed() >= POLL,
            has_renewed: self.last_renewal.elapsed() >= leases::RENEWAL,
            ..Round::default()
        };
        if round.has_renewed {
            let held = Vec::from_iter(self.places.held.keys().cloned());
            round
                .gone
                .extend(missing(leases::renew(link, &held)?, held));
            round.given_up = leases::recover(link)?.len();
            round.cursor.suspect_waits = !leases::suspect(link, &self.setup.offers)?.is_empty();
        }
        let awaited = || Vec::from_iter(self.waiters.keys().cloned());
        if round.has_polled && !self.waiters.is_empty() {
            round
                .gone
                .extend(missing(leases::unfinished(link, &awaited())?, awaited()));
        }
        match self.draining_since {
            None => {
                round.claimed = self
                    .places
                    .claim(link, &self.setup.offers, &mut round.cursor)?
            }
            // Those who wait have no token to come back with.
            Some(since) if since.elapsed() < DRAIN && self.places.room().0 > 0 => {
                round.claimed.extend(leases::claim_among(link, &awaited())?);
            }
            Some(_) => {}
        }
        if !self.setup.callback_prefixes.is_empty()
            && self
                .draining_since
                .is_none_or(|since| since.elapsed() < DRAIN)
        {
            for (token, address) in leases::claim_callbacks(
                link,
                &self.setup.callback_prefixes,
                MOST_CALLBACKS - self.callbacks_running,
            )? {
                match submissions::find(link, Kind::Judge0, std::slice::from_ref(&token))?.pop() {
                    Some((stored, _)) => round.callbacks.push((address, stored)),
                    None => leases::end_callback(link, &token)?,
                }
            }
        }
        Ok(round)
    }

    fn follow_up(&mut self, round: Round) {
        let news = std::mem::take(&mut self.news);
        if std::mem::take(&mut self.is_cut_off) {
            self.setup.log.warn("the database is back");
        }
        if round.given_up > 0 {
            self.setup.log.warn(
                "a submission under which a server kept dying has ended as an internal error",
            );
        }
        news.replies
            .into_iter()
            .for_each(|reply| _ = reply.send(Ok(())));
        round.gone.iter().for_each(|token| self.cancel(token));
        let is_final = |(_, ending): &(String, Ending)| !matches!(ending, Ending::Unfinished);
        let ended = news
            .endings
            .into_iter()
            .filter(is_final)
            .map(|(token, _)| token);
        for token in ended.chain(round.gone) {
            self.waiters.remove(&token).map(|waiter| waiter.send(()));
        }
        if round.cursor.found_none {
            self.shares.forget_turns();
        }
        self.cursor = round.cursor;
        let now = Instant::now();
        self.last_poll = if round.has_polled {
            now
        } else {
            self.last_poll
        };
        self.last_renewal = if round.has_renewed {
            now
        } else {
            self.last_renewal
        };
        round.claimed.into_iter().for_each(|task| self.start(task));
        for (address, stored) in round.callbacks {
            // One that cannot start is claimed again when its lease ends.
            self.callbacks_running += usize::from(
                threads::call_back(&self.setup, &self.to_self, address, stored).is_ok(),
            );
        }
    }

    fn start(&mut self, task: Claimed) {
        let (token, client) = (task.token.clone(), task.client.clone());
        // Its lease was lost and it was claimed anew, but the first run is still going.
        if self.places.held.contains_key(&token) {
            return;
        }
        match threads::run(&self.setup, &self.to_self, task) {
            Ok(request) => _ = self.places.held.insert(token, Held { client, request }),
            Err(_) => self.news.endings.push((token, Ending::Unfinished)),
        }
    }

    /// All other news is kept for the next round.
    fn refuse_arrivals(&mut self, error: &Error) {
        if !std::mem::replace(&mut self.is_cut_off, true) {
            self.setup.log.warn(format!(
                "{error}; new submissions are refused until it works again"
            ));
        }
        for arrival in self.news.arrivals.drain(..) {
            self.waiters.remove(&arrival.token.to_string());
            self.shares.finished(&arrival.client);
        }
        let refusal = Refusal::busy("the database cannot be reached; try again later");
        self.news
            .replies
            .drain(..)
            .for_each(|reply| _ = reply.send(Err(refusal.clone())));
    }

    fn has_drained(&mut self) -> bool {
        let Some(spent) = self.draining_since.map(|since| since.elapsed()) else {
            return false;
        };
        let mut awaits_others = !self.waiters.is_empty() || self.callbacks_running > 0;
        if spent > DRAIN {
            self.places.held.keys().for_each(|token| self.cancel(token));
            // A client whose wait ends in a refusal will submit again.
            self.news
                .withdrawn
                .extend(self.waiters.drain().map(|(token, _)| token));
            awaits_others = false;
        }
        let is_idle = self.places.held.is_empty() && self.news.is_empty();
        (is_idle && !awaits_others) || spent > DRAIN + LAST_COMMIT
    }
}

impl News {
    fn is_empty(&self) -> bool {
        self.withdrawn.is_empty() && self.endings.is_empty() && self.called_back.is_empty()
    }

    fn write(&self, link: &mut dyn Link, keep: Duration) -> Result<()> {
        self.arrivals
            .iter()
            .try_for_each(|arrival| submissions::add(link, arrival, keep))?;
        self.withdrawn
            .iter()
            .try_for_each(|token| submissions::withdraw(link, token))?;
        self.called_back
            .iter()
            .try_for_each(|token| leases::end_callback(link, token))?;
        self.endings
            .iter()
            .try_for_each(|(token, ending)| match ending {
                Ending::Finished(result) => submissions::finish(link, token, Ok(result)),
                Ending::Failed(message) => submissions::finish(link, token, Err(message)),
                Ending::Unfinished => leases::release(link, token),
            })
    }
}

/// Those of `all` that are not among `found`.
fn missing(found: Vec<String>, all: Vec<String>) -> impl Iterator<Item = String> {
    let found = HashSet::<String>::from_iter(found);
    all.into_iter().filter(move |token| !found.contains(token))
}
