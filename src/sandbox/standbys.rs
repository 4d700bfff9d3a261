//! The few interpreters that a launcher keeps standing by.

use std::collections::VecDeque;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use super::grants::Grants;
use super::puppet;
use super::spawn::{Spawned, Spawner};
use super::standby::Standby;
use super::state::LauncherState;
use super::wire::Start;

/// Enough for a solution, a checker and a reference that differ in their interpreters or their limits.
const MOST: usize = 4;
/// A fresh interpreter would see a package that was installed meanwhile.
const LIFETIME: Duration = Duration::from_secs(30);

/// All that decides how an interpreter starts. The stack's limit also lays out its memory.
#[derive(PartialEq)]
struct Key {
    lists: [Vec<u8>; 3],
    stacks: [u64; 2],
    has_piped_input: bool,
}

struct Entry {
    key: Key,
    started: Instant,
    /// There is none if the interpreter turned out to be unfit, which is not tried again for each run.
    standby: Option<Standby>,
}

/// The one that was asked for last comes first.
#[derive(Default)]
pub struct Standbys(VecDeque<Entry>);

impl Standbys {
    /// Returns whether the interpreter now stands by.
    pub fn ready(
        &mut self,
        state: &LauncherState,
        start: &Start,
        has_piped_input: bool,
        grants: &mut Grants,
        spawner: &mut Spawner,
    ) -> io::Result<bool> {
        if !(puppet::IS_SUPPORTED && state.features.hides_files && state.features.can_trace) {
            return Ok(false);
        }
        let key = Key {
            lists: [start.argv, start.env, start.grants].map(Vec::from),
            stacks: [start.limits.stack().0, start.limits.promised_stack().0],
            has_piped_input,
        };
        self.0.retain(|it| {
            it.started.elapsed() < LIFETIME && it.standby.as_ref().is_none_or(Standby::is_alive)
        });
        let known = self
            .0
            .iter()
            .position(|it| it.key == key)
            .and_then(|at| self.0.remove(at));
        let entry = match known {
            Some(entry) => entry,
            None => {
                self.0.truncate(MOST - 1);
                grants.prepare(state, start)?;
                let standby = Standby::start(state, start, has_piped_input, grants, spawner).ok();
                Entry {
                    key,
                    started: Instant::now(),
                    standby,
                }
            }
        };
        self.0.push_front(entry);
        Ok(self.0[0].standby.is_some())
    }

    /// Starts the run, if it is to be a fork and can be.
    pub fn fork(
        &mut self,
        state: &LauncherState,
        start: &Start,
        streams: [BorrowedFd; 3],
        grants: &Grants,
    ) -> Option<Spawned> {
        let standby = self.0.front().filter(|_| start.forks)?.standby.as_ref()?;
        let forked = standby.fork(state, start, streams, grants.ruleset()?);
        forked.inspect_err(|_| drop(self.0.pop_front())).ok()
    }
}
