//! The tasks that this server is doing, and which to claim next.
//!
//! A claimed task starts at once, and takes turns for the cores in the engine's queue. Few are claimed, so
//! that a newcomer has few to wait for and other servers find work.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::engine::Request;
use crate::error::Result;
use crate::serve::database::Link;
use crate::serve::database::leases::{self, Claimed};

/// Quick tasks would leave the cores idle during a commit, so as many more are claimed as end in this time.
const LOOK_AHEAD: Duration = Duration::from_millis(30);

pub struct Held {
    pub client: String,
    pub request: Arc<Request>,
}

pub struct Places {
    pub held: HashMap<String, Held>,
    workers: usize,
    recent_endings: VecDeque<Instant>,
}

/// Where claiming stands between two rounds.
#[derive(Clone, Default)]
pub struct Cursor {
    pub last_client: String,
    /// A suspect waits or runs, so nothing else may start.
    pub is_exclusive: bool,
    /// No task was left that this server could do.
    pub found_none: bool,
}

impl Places {
    pub fn new(workers: usize) -> Self {
        Self {
            held: HashMap::new(),
            workers,
            recent_endings: VecDeque::new(),
        }
    }

    pub fn vacate(&mut self, token: &str) -> Option<Held> {
        if self.recent_endings.len() >= 8 * self.workers {
            self.recent_endings.pop_front();
        }
        self.recent_endings.push_back(Instant::now());
        self.held.remove(token)
    }

    /// How many more any client may have, and how many more beyond those go to clients that have none.
    pub fn room(&self) -> (usize, usize) {
        let ahead = self
            .recent_endings
            .iter()
            .filter(|it| it.elapsed() < LOOK_AHEAD)
            .count();
        let usual = 2 * self.workers + ahead;
        let most = (10 * self.workers + 8).min(512);
        let for_all = usual.min(most).saturating_sub(self.held.len());
        (for_all, most.saturating_sub(self.held.len() + for_all))
    }

    /// Claims a task of each waiting client in turn, for as long as there is room.
    pub fn claim(
        &self,
        link: &mut dyn Link,
        offers: &[String],
        cursor: &mut Cursor,
    ) -> Result<Vec<Claimed>> {
        cursor.found_none = false;
        if cursor.is_exclusive {
            if !self.held.is_empty() {
                return Ok(Vec::new());
            }
            let suspect = leases::suspect(link, offers)?;
            match leases::take(link, suspect)? {
                Some(suspect) => return Ok(vec![suspect]),
                None => cursor.is_exclusive = false,
            }
        }
        let (for_all, for_newcomers) = self.room();
        let mut served: HashSet<String> = self.held.values().map(|it| it.client.clone()).collect();
        let (mut claimed, mut passed_over) = (Vec::new(), HashSet::new());
        let mut client = cursor.last_client.clone();
        while claimed.len() < for_all + for_newcomers {
            let next = match leases::next_client(link, &client)? {
                None if !client.is_empty() => leases::next_client(link, "")?,
                next => next,
            };
            // Meeting a client again with no claim in between ends the circle.
            let Some(next) = next.filter(|next| passed_over.insert(next.clone())) else {
                cursor.found_none = claimed.len() < for_all;
                break;
            };
            client = next;
            let has_room = claimed.len() < for_all || !served.contains(&client);
            if has_room && let Some(task) = leases::claim_of(link, &client, offers)? {
                claimed.push(task);
                served.insert(client.clone());
                passed_over.clear();
                cursor.last_client.clone_from(&client);
            }
        }
        Ok(claimed)
    }
}
