//! Work that is done once, while others that need it wait. Each can be cancelled by itself, and if the one
//! at work fails or is cancelled, the next takes over.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Thread;

use crate::error::Result;
use crate::sandbox::Cancellation;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A lock for any name. Only those that are held take room, each with the threads that wait for it.
#[derive(Default)]
pub struct Locks(Mutex<HashMap<String, Vec<Thread>>>);

pub struct Held<'a> {
    locks: &'a Locks,
    name: &'a str,
}

impl Locks {
    /// If the lock is taken, this thread is unparked when it is free again.
    pub fn try_hold<'a>(&'a self, name: &'a str) -> Option<Held<'a>> {
        let mut held = lock(&self.0);
        if let Some(waiting) = held.get_mut(name) {
            waiting.push(std::thread::current());
            return None;
        }
        held.insert(name.into(), Vec::new());
        Some(Held { locks: self, name })
    }

    pub fn hold<'a>(&'a self, name: &'a str, cancellation: &Cancellation) -> Result<Held<'a>> {
        loop {
            match self.try_hold(name) {
                Some(held) => return Ok(held),
                None => cancellation.park()?,
            }
        }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let waiting = lock(&self.locks.0).remove(self.name);
        waiting.iter().flatten().for_each(Thread::unpark);
    }
}

/// A request may meet any number of sources that do not compile.
const MOST_VALUES: usize = 1024;

/// Values by name.
pub struct Memo<T> {
    values: Mutex<HashMap<String, T>>,
    making: Locks,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            values: Mutex::default(),
            making: Locks::default(),
        }
    }
}

impl<T: Clone> Memo<T> {
    pub fn known(&self, name: &str) -> Option<T> {
        lock(&self.values).get(name).cloned()
    }

    pub fn put(&self, name: &str, value: T) {
        let mut values = lock(&self.values);
        if values.len() >= MOST_VALUES {
            values.clear();
        }
        values.insert(name.into(), value);
    }

    /// The known value if it is still current, else a new one. An error is not kept.
    pub fn get(
        &self,
        name: &str,
        cancellation: &Cancellation,
        is_current: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let current = || self.known(name).filter(&is_current);
        if let Some(value) = current() {
            return Ok(value);
        }
        let _held = self.making.hold(name, cancellation)?;
        current().map_or_else(|| make().inspect(|new| self.put(name, new.clone())), Ok)
    }
}

impl<T: Clone> Memo<Result<T>> {
    /// Keeps an error too, unless it says nothing about the work itself.
    pub fn once(
        &self,
        name: &str,
        cancellation: &Cancellation,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.get(
            name,
            cancellation,
            |_| true,
            || crate::error::own_result(make()),
        )?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn a_success_is_kept_until_it_is_stale_and_an_error_is_not() {
        let (memo, cancellation) = (Memo::default(), Cancellation::new().unwrap());
        let get =
            |least, made: Result<u8>| memo.get("c", &cancellation, |&it| it >= least, || made);
        assert!(get(0, Err(Error::judge("broken"))).is_err());
        assert_eq!(get(0, Ok(1)).unwrap(), 1);
        assert_eq!(get(0, Ok(2)).unwrap(), 1);
        assert_eq!(get(2, Ok(2)).unwrap(), 2);
    }

    #[test]
    fn a_wait_for_a_lock_ends_with_a_cancellation_or_the_release() {
        let locks = Locks::default();
        let [cancelled, patient] = [(); 2].map(|()| Cancellation::new().unwrap());
        let held = locks.try_hold("a").unwrap();
        std::thread::scope(|scope| {
            let first = scope.spawn(|| locks.hold("a", &cancelled).is_ok());
            let second = scope.spawn(|| locks.hold("a", &patient).is_ok());
            cancelled.cancel();
            assert!(!first.join().unwrap());
            drop(held);
            assert!(second.join().unwrap());
        });
        assert!(lock(&locks.0).is_empty());
    }
}
