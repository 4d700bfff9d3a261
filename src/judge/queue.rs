//! The order in which workers build submissions and run their tests.
//!
//! Each worker keeps to a submission of its own while there are enough, so that little is wasted on one
//! that stops at an early test, and only a few builds are in use at a time. At the end they share.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// `T` is a submission that has been built.
pub enum Task<T> {
    Build { submission: usize },
    Test { built: Arc<T>, test: usize },
}

pub struct Queue<T> {
    submissions: usize,
    tests: usize,
    state: Mutex<State<T>>,
    build_ended: Condvar,
}

struct State<T> {
    next_build: usize,
    building: usize,
    open: Vec<Open<T>>,
}

/// A submission whose tests have not all ended.
struct Open<T> {
    built: Arc<T>,
    next_test: usize,
    running: usize,
}

impl<T> Queue<T> {
    pub fn new(submissions: usize, tests: usize) -> Self {
        let state = Mutex::new(State {
            next_build: 0,
            building: 0,
            open: Vec::new(),
        });
        Self {
            submissions,
            tests,
            state,
            build_ended: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits while there is nothing to do until a build ends. `None` means that nothing is left.
    pub fn next(&self) -> Option<Task<T>> {
        let mut state = self.lock();
        loop {
            let can_build = state.next_build < self.submissions;
            let unfinished = state
                .open
                .iter_mut()
                .filter(|open| open.next_test < self.tests);
            let least_busy = unfinished.min_by_key(|open| open.running);
            if let Some(open) = least_busy.filter(|open| open.running == 0 || !can_build) {
                open.running += 1;
                open.next_test += 1;
                return Some(Task::Test {
                    built: Arc::clone(&open.built),
                    test: open.next_test - 1,
                });
            }
            if can_build {
                state.building += 1;
                state.next_build += 1;
                return Some(Task::Build {
                    submission: state.next_build - 1,
                });
            }
            if state.building == 0 {
                return None;
            }
            state = self
                .build_ended
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Ends a [`Task::Build`]. `built` is `None` if there is nothing to run.
    pub fn end_build(&self, built: Option<T>) {
        let mut state = self.lock();
        state.building -= 1;
        state.open.extend(built.map(|built| Open {
            built: Arc::new(built),
            next_test: 0,
            running: 0,
        }));
        self.build_ended.notify_all();
    }

    /// Ends a [`Task::Test`], and says whether it was the submission's last.
    pub fn end_test(&self, built: &Arc<T>) -> bool {
        let mut state = self.lock();
        let position = state
            .open
            .iter()
            .position(|open| Arc::ptr_eq(&open.built, built));
        let position = position.expect("a submission is open while its tests run");
        let open = &mut state.open[position];
        open.running -= 1;
        let is_last = open.running == 0 && open.next_test == self.tests;
        if is_last {
            state.open.remove(position);
        }
        is_last
    }
}
