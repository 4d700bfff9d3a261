//! Maps items side by side, with the results that a plain loop would give.
//!
//! Items are started in order, and none is started once one has failed or has settled the matter. What
//! was already running beyond that one is dropped, so the results do not depend on the number of workers.
//! An item is taken only when a worker is free for it, so `take_while` can end the work at a deadline.
//!
//! ```text
//! let answers = parallel::map(&inputs, |input| tools.answer(input))?;
//! let up_to_a_failure = parallel::map_until(&tests, |test| verdict(test), |it| *it != Verdict::Ac);
//! ```
//!
//! The workers are those of the current rayon pool, and the work may itself map. A worker that waits for
//! the others takes up other work of the pool, so the caller must hold no lock that such work needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Returns all the results, or the first error in order.
pub fn map<I, T: Send, E: Send>(
    items: impl IntoIterator<Item = I, IntoIter: Send>,
    work: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map_until(items, work, |_| false).into_iter().collect()
}

/// Returns the results up to and including the first that is an error or that `settles` the matter.
pub fn map_until<I, T: Send, E: Send>(
    items: impl IntoIterator<Item = I, IntoIter: Send>,
    work: impl Fn(I) -> Result<T, E> + Sync,
    settles: impl Fn(&T) -> bool + Sync,
) -> Vec<Result<T, E>> {
    let items = items.into_iter().fuse().enumerate();
    let most_items = items.size_hint().1.unwrap_or(usize::MAX);
    let (waiting, done) = (Mutex::new(Some(items)), Mutex::new(Vec::new()));
    let next = || locked(&waiting).as_mut()?.next();
    let worker = || {
        while let Some((index, item)) = next() {
            let result = work(item);
            let is_last = result.as_ref().map_or(true, &settles);
            if is_last {
                *locked(&waiting) = None;
            }
            locked(&done).push((index, is_last, result));
        }
    };
    // A broadcast would wait for every worker, also for those that are busy with an outer map.
    rayon::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(most_items) {
            scope.spawn(|_| worker());
        }
        worker();
    });
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_unstable_by_key(|(index, ..)| *index);
    if let Some(last) = done.iter().position(|(_, is_last, _)| *is_last) {
        done.truncate(last + 1);
    }
    done.into_iter().map(|(.., result)| result).collect()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn on<T: Send>(workers: usize, work: impl FnOnce() -> T + Send) -> T {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(workers);
        pool.build().unwrap().install(work)
    }

    #[test]
    fn endless_items_end_at_the_first_that_settles_or_fails() {
        let below_50 = |n: u32| if n < 50 { Ok(n) } else { Err(n) };
        for workers in [1, 2, 7] {
            let settled = on(workers, || map_until(0.., below_50, |&n| n >= 20));
            assert_eq!(settled, Vec::from_iter((0..=20).map(Ok)));
            assert_eq!(on(workers, || map(0.., below_50)), Err(50));
        }
    }

    #[test]
    fn nothing_is_started_after_an_error() {
        let started = Mutex::new(Vec::new());
        let work = |n: u32| {
            locked(&started).push(n);
            if n == 2 { Err(n) } else { Ok(n) }
        };
        assert_eq!(on(1, || map_until(0..9, work, |_| false)).len(), 3);
        assert_eq!(*locked(&started), [0, 1, 2]);
    }

    #[test]
    fn of_items_that_run_together_the_earliest_error_counts() {
        let all_running = Barrier::new(4);
        let work = |n: u32| {
            all_running.wait();
            if n % 2 == 1 { Err(n) } else { Ok(n) }
        };
        assert_eq!(on(4, || map_until(0..4, work, |_| false)), [Ok(0), Err(1)]);
    }

    #[test]
    fn an_inner_map_does_not_wait_for_a_busy_worker() {
        let (both_running, inner_done) = (Barrier::new(2), Barrier::new(2));
        let work = |length: u32| {
            both_running.wait();
            let inner = map(0..length, Ok::<_, ()>);
            inner_done.wait();
            inner
        };
        let expected = vec![vec![], vec![0, 1, 2]];
        assert_eq!(on(2, || map([0, 3], work)), Ok(expected));
    }
}
