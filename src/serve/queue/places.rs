//! The tasks that this server is doing, and which to claim next.
//!
//! A claimed task starts at once, and takes turns for the cores in the engine's queue. Few are claimed, so
//! that a newcomer has few to wait for and other servers find work.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::shares;
use crate::engine::Request;
use crate::error::Result;
use crate::serve::database::Link;
use crate::serve::database::leases::{self, Claimed};

/// Quick tasks would leave the cores idle during a commit, so as many more are claimed as end in this time.
const LOOK_AHEAD: Duration = Duration::from_millis(30);

/// When no task has started for this long, one more task may start, so that long ones do not stop short ones.
const STALL: Duration = Duration::from_millis(500);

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
    /// With either of these, nothing else may start.
    pub suspect_waits: bool,
    pub suspect_runs: bool,
    pub last_claim: Option<Instant>,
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

    /// How many more any client may have, and how many more beyond those go to clients that have none or that are stalled.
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
        if (cursor.suspect_waits || cursor.suspect_runs) && !self.held.is_empty() {
            return Ok(Vec::new());
        }
        cursor.suspect_runs = false;
        if cursor.suspect_waits {
            let suspect = leases::suspect(link, offers)?;
            if let Some(suspect) = leases::take(link, suspect)? {
                cursor.suspect_runs = true;
                return Ok(vec![suspect]);
            }
            cursor.suspect_waits = false;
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
            let is_stalled = cursor.last_claim.is_none_or(|it| it.elapsed() > STALL);
            // A turn in the future is that of a task in a flood.
            let last_turn = has_room
                .then_some(i64::MAX)
                .or(is_stalled.then(shares::now));
            if let Some(last_turn) = last_turn
                && let Some(task) = leases::claim_of(link, &client, offers, last_turn)?
            {
                cursor.last_claim = Some(Instant::now());
                claimed.push(task);
                served.insert(client.clone());
                passed_over.clear();
                cursor.last_client.clone_from(&client);
            }
        }
        Ok(claimed)
    }
}
