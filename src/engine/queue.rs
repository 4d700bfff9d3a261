//! Admits programs to the machine, by cores and by memory. Requests take turns, so one with a thousand
//! tests does not hold up one with a single test.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Thread;

use crate::error::{Error, Result};
use crate::sandbox::Cancellation;

/// Each request has a thread for each worker and no more that can wait, so this bounds the queue.
const MOST_REQUESTS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Claim {
    pub request: u64,
    pub memory: u64,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Run,
    Compile,
    /// Its request's other runs end first and none begins, and it shares no core. It does not wait for a
    /// compiler to end, which can take a minute, and it does not stop other requests.
    RunAlone,
}

pub struct Queue {
    workers: usize,
    cores: usize,
    memory: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    open_requests: usize,
    tickets_issued: u64,
    running: Vec<Place>,
    /// In the order of their turns.
    waiting: VecDeque<Place>,
}

struct Place {
    ticket: u64,
    claim: Claim,
    thread: Thread,
}

/// A place in the queue or on the machine, which is given up when this is dropped.
pub struct Ticket<'a> {
    queue: &'a Queue,
    number: u64,
}

impl Queue {
    pub fn new(workers: usize, cores: usize, memory: u64) -> Self {
        Self {
            workers,
            cores,
            memory,
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open_request(&self) -> Result<()> {
        let mut state = self.state();
        if state.open_requests == MOST_REQUESTS {
            return Err(Error::machine(format!(
                "the judge is busy with {MOST_REQUESTS} requests; try again later"
            )));
        }
        state.open_requests += 1;
        Ok(())
    }

    pub fn close_request(&self) {
        self.state().open_requests -= 1;
    }

    /// Waits for the claim's turn.
    pub fn admit(&self, claim: Claim, cancellation: &Cancellation) -> Result<Ticket<'_>> {
        let ticket = self.join(claim);
        while !ticket.is_admitted() {
            cancellation.park()?;
        }
        Ok(ticket)
    }

    fn join(&self, claim: Claim) -> Ticket<'_> {
        let mut state = self.state();
        state.tickets_issued += 1;
        let number = state.tickets_issued;
        state.waiting.push_back(Place {
            ticket: number,
            claim,
            thread: std::thread::current(),
        });
        self.admit_what_fits(&mut state);
        Ticket {
            queue: self,
            number,
        }
    }

    /// Nothing overtakes a claim for which the machine has no room yet, so a large one is not starved.
    fn admit_what_fits(&self, state: &mut State) {
        while let Some(next) = state.next_in_turn()
            && self.has_room(state, state.waiting[next].claim)
            && let Some(place) = state.waiting.remove(next)
        {
            // The request has had its turn.
            let request = place.claim.request;
            (state.waiting.make_contiguous()).sort_by_key(|other| other.claim.request == request);
            place.thread.unpark();
            state.running.push(place);
        }
    }

    fn has_room(&self, state: &State, claim: Claim) -> bool {
        let claims = || state.running.iter().map(|it| it.claim).chain([claim]);
        let most = match claims().any(|it| it.work == Work::RunAlone) {
            true => self.workers.min(self.cores),
            false => self.workers,
        };
        let memory = claims().map(|it| it.memory).fold(0, u64::saturating_add);
        state.running.is_empty() || (state.running.len() < most && memory <= self.memory)
    }
}

impl State {
    /// The first that its own request does not hold back.
    fn next_in_turn(&self) -> Option<usize> {
        let mut held_back = Vec::new();
        self.waiting.iter().position(|Place { claim, .. }| {
            let excludes = |other: &Place| {
                let is_disturbed = claim.work == Work::RunAlone && other.claim.work == Work::Run;
                other.claim.request == claim.request
                    && (other.claim.work == Work::RunAlone || is_disturbed)
            };
            let must_wait = held_back.contains(&claim.request) || self.running.iter().any(excludes);
            held_back.extend(must_wait.then_some(claim.request));
            !must_wait
        })
    }
}

impl Ticket<'_> {
    fn is_admitted(&self) -> bool {
        let state = self.queue.state();
        state.running.iter().any(|it| it.ticket == self.number)
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let mut state = self.queue.state();
        state.running.retain(|it| it.ticket != self.number);
        state.waiting.retain(|it| it.ticket != self.number);
        self.queue.admit_what_fits(&mut state);
    }
}

#[cfg(test)]
mod tests {
    use super::Work::{Compile, Run, RunAlone};
    use super::*;

    fn join<const N: usize>(queue: &Queue, claims: [(u64, u64, Work); N]) -> [Ticket<'_>; N] {
        claims.map(|(request, memory, work)| {
            queue.join(Claim {
                request,
                memory,
                work,
            })
        })
    }

    fn admitted<const N: usize>(tickets: [&Ticket; N]) -> [bool; N] {
        tickets.map(Ticket::is_admitted)
    }

    #[test]
    fn requests_take_turns() {
        let queue = Queue::new(1, 1, 100);
        let [first, second, third, other] =
            join(&queue, [(1, 1, Run), (1, 1, Run), (1, 1, Run), (2, 1, Run)]);
        drop((first, second));
        assert_eq!(admitted([&third, &other]), [false, true]);
    }

    #[test]
    fn memory_is_not_promised_twice_and_a_huge_claim_runs_by_itself() {
        let queue = Queue::new(4, 4, 100);
        let [first, huge, small] = join(&queue, [(1, 60, Run), (2, 500, Run), (3, 1, Run)]);
        assert_eq!(admitted([&first, &huge, &small]), [true, false, false]);
        drop(first);
        assert_eq!(admitted([&huge, &small]), [true, false]);
    }

    #[test]
    fn a_run_alone_waits_only_for_its_own_requests_runs() {
        let queue = Queue::new(8, 8, 100);
        let claims = [
            (1, 1, Compile),
            (1, 1, Run),
            (1, 1, RunAlone),
            (1, 1, Run),
            (2, 1, Run),
        ];
        let [_compiler, run, alone, later, other] = join(&queue, claims);
        assert_eq!(admitted([&alone, &later, &other]), [false, false, true]);
        drop(run);
        assert_eq!(admitted([&alone, &later]), [true, false]);
        drop(alone);
        assert!(later.is_admitted());
    }

    #[test]
    fn a_cancelled_wait_leaves_the_queue_and_a_full_queue_says_so() {
        let (queue, cancellation) = (Queue::new(1, 1, 100), Cancellation::new().unwrap());
        let [_running] = join(&queue, [(1, 1, Run)]);
        cancellation.cancel();
        let claim = Claim {
            request: 2,
            memory: 1,
            work: RunAlone,
        };
        assert!(
            queue
                .admit(claim, &cancellation)
                .is_err_and(|it| it.is_interrupt())
        );
        assert!(queue.state().waiting.is_empty());
        let opened = (0..2 * MOST_REQUESTS).filter(|_| queue.open_request().is_ok());
        assert_eq!(opened.count(), MOST_REQUESTS);
    }
}
