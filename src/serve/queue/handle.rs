//! The queue, as the routes use it.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use tokio::sync::oneshot;

use super::keeper::Keeper;
use super::message::Message;
use super::setup::Setup;
use super::shares::{Client, MOST_UNFINISHED};
use super::sweeper;
use crate::error::{Context, Result};
use crate::serve::database::{Database, Kind, Link, Stored, Task, Token, leases, submissions};
use crate::serve::refusal::Refusal;

/// Looking a submission up waits for no commit, since it has connections of its own.
const READERS: usize = 2;

type Errand = Box<dyn FnOnce(&mut Database) + Send>;

pub struct Queue {
    keeper: Sender<Message>,
    keepers_thread: Mutex<Option<JoinHandle<()>>>,
    readers: Sender<Errand>,
}

/// The tasks of all servers.
pub struct Load {
    pub queued: u64,
    pub running: u64,
}

impl Queue {
    /// How many unfinished tasks one client may have.
    pub const SHARE: u64 = MOST_UNFINISHED / 2;

    pub fn start(database: Database, mut setup: Setup) -> Result<Self> {
        let ((keeper, inbox), (readers, errands)) = (channel(), channel());
        let errands = Arc::new(Mutex::new(errands));
        for _ in 0..READERS {
            let (database, errands) = (database.another(), Arc::clone(&errands));
            Builder::new()
                .spawn(move || run_errands(database, &errands))
                .doing("start the server")?;
        }
        // A task without a problem needs nothing. The order keeps two servers from locking each other out.
        setup.offers.push(String::new());
        setup.offers.sort();
        let log = setup.log.clone();
        let (swept, offers, told) = (database.another(), setup.offers.clone(), keeper.clone());
        Builder::new()
            .spawn(move || sweeper::sweep(swept, &offers, &told, &log))
            .doing("start the server")?;
        let new_keeper = Keeper::new(setup, keeper.clone());
        let thread = Builder::new()
            .spawn(move || new_keeper.run(database, &inbox))
            .doing("start the server")?;
        Ok(Self {
            keeper,
            keepers_thread: Mutex::new(Some(thread)),
            readers,
        })
    }

    /// Takes no more tasks, and returns once those under way are finished or given back.
    pub fn drain(&self) {
        let _ = self.keeper.send(Message::Drain);
        let thread = self
            .keepers_thread
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        let _ = thread.map(JoinHandle::join);
    }

    /// Takes all of the tasks or none.
    pub async fn submit(&self, client: &Client, tasks: Vec<Task>) -> Result<Vec<Token>, Refusal> {
        let tokens = Vec::from_iter(tasks.iter().map(|_| Token::new_v4()));
        self.hand_over(client, tokens.iter().copied().zip(tasks).collect(), None)
            .await?;
        Ok(tokens)
    }

    /// Returns the finished task. Dropping the future withdraws it, unless a callback waits for it too.
    pub async fn wait(&self, client: &Client, task: Task) -> Result<Stored, Refusal> {
        let (token, kind) = (Token::new_v4(), task.kind);
        let mut waiting = Waiting {
            keeper: &self.keeper,
            token: Some(token),
            withdraws: task.callback.is_none(),
        };
        let (waiter, finished) = oneshot::channel();
        self.hand_over(client, vec![(token, task)], Some(waiter))
            .await?;
        finished.await.map_err(stopping)?;
        waiting.token = None;
        // The result is safe, so a restart of the database is worth waiting for.
        let look_up = || self.read(move |link| submissions::find(link, kind, &[token.to_string()]));
        let mut found = look_up().await;
        for _ in 0..20 {
            if found.is_err() {
                tokio::time::sleep(Duration::from_millis(500)).await;
                found = look_up().await;
            }
        }
        found?
            .pop()
            .map(|(stored, _)| stored)
            .ok_or_else(|| Refusal::busy("the submission was deleted"))
    }

    async fn hand_over(
        &self,
        client: &Client,
        tasks: Vec<(Token, Task)>,
        waiter: Option<oneshot::Sender<()>>,
    ) -> Result<(), Refusal> {
        let (reply, replied) = oneshot::channel();
        self.keeper
            .send(Message::Arrived {
                client: client.clone(),
                tasks,
                reply,
                waiter,
            })
            .map_err(stopping)?;
        replied.await.map_err(stopping)?
    }

    /// In the order of the tokens.
    pub async fn find(&self, kind: Kind, tokens: &[Token]) -> Result<Vec<Option<Stored>>, Refusal> {
        let tokens = Vec::from_iter(tokens.iter().map(Token::to_string));
        self.read(move |link| in_order(link, kind, &tokens)).await
    }

    /// A token that could not be read finds nothing.
    pub async fn find_one(
        &self,
        kind: Kind,
        token: Option<Token>,
    ) -> Result<Option<Stored>, Refusal> {
        Ok(self.find(kind, token.as_slice()).await?.pop().flatten())
    }

    /// One page, newest first, and how many there are in all.
    pub async fn list(
        &self,
        kind: Kind,
        offset: u64,
        limit: u64,
    ) -> Result<(Vec<Stored>, u64), Refusal> {
        self.read(move |link| {
            let (tokens, total) = submissions::list(link, kind, offset, limit)?;
            Ok((
                in_order(link, kind, &tokens)?
                    .into_iter()
                    .flatten()
                    .collect(),
                total,
            ))
        })
        .await
    }

    /// A submission that is not finished stays.
    pub async fn delete(&self, token: Token) -> Result<(), Refusal> {
        self.read(move |link| submissions::delete(link, token))
            .await
    }

    pub async fn load(&self) -> Result<Load, Refusal> {
        let (queued, running) = self.read(leases::count).await?;
        Ok(Load { queued, running })
    }

    async fn read<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut dyn Link) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply, replied) = oneshot::channel();
        let errand = move |database: &mut Database| {
            if !reply.is_closed() {
                let _ = reply.send(database.read(work));
            }
        };
        self.readers.send(Box::new(errand)).map_err(stopping)?;
        // The cause is in the log, and may name what clients need not know.
        let unreachable = |_| Refusal::busy("the database cannot be reached; try again later");
        replied.await.map_err(stopping)?.map_err(unreachable)
    }
}

fn stopping<E>(_: E) -> Refusal {
    Refusal::busy("the server is stopping")
}

fn run_errands(mut database: Database, errands: &Mutex<Receiver<Errand>>) {
    let next = || errands.lock().ok()?.recv().ok();
    while let Some(errand) = next() {
        errand(&mut database);
    }
}

fn in_order(link: &mut dyn Link, kind: Kind, tokens: &[String]) -> Result<Vec<Option<Stored>>> {
    let current = submissions::find(link, kind, tokens)?
        .into_iter()
        .filter(|(_, has_expired)| !has_expired);
    let found: HashMap<_, _> = current
        .map(|(stored, _)| (stored.token.to_string(), stored))
        .collect();
    Ok(tokens
        .iter()
        .map(|token| found.get(token).cloned())
        .collect())
}

/// Tells the keeper if the client hangs up.
struct Waiting<'a> {
    keeper: &'a Sender<Message>,
    token: Option<Token>,
    withdraws: bool,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if let Some(token) = self.token {
            let _ = self.keeper.send(Message::Left {
                token: token.to_string(),
                withdraws: self.withdraws,
            });
        }
    }
}
