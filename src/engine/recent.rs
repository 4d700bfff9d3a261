//! The last few things that requests have made, such as programs, for the requests that follow at once.
//!
//! Taking a build from the cache hashes its files and looks at every header that it read, which costs more
//! than a short run. What is kept here is not checked again, so it is kept only briefly.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::memo::Locks;
use super::request::Request;
use crate::error::Result;
use crate::hash::Hash;

const MOST: usize = 32;
const LIFETIME: Duration = Duration::from_secs(30);

pub struct Recent<T> {
    /// The one that was used last comes first.
    entries: Mutex<VecDeque<Entry<T>>>,
    making: Locks,
}

struct Entry<T> {
    key: Hash,
    made: Instant,
    value: Arc<T>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self {
            entries: Mutex::default(),
            making: Locks::default(),
        }
    }
}

impl<T> Recent<T> {
    /// Requests that arrive together wait for the one that makes the value. An error is not kept.
    pub fn get(
        &self,
        request: &Request,
        key: Hash,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if let Some(value) = self.known(key) {
            return Ok(value);
        }
        let name = key.to_string();
        let _held = self.making.hold(&name, &request.cancellation)?;
        if let Some(value) = self.known(key) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        let mut entries = self.entries();
        entries.truncate(MOST - 1);
        entries.push_front(Entry {
            key,
            made: Instant::now(),
            value: Arc::clone(&value),
        });
        Ok(value)
    }

    pub fn forget(&self, key: Hash) {
        self.entries().retain(|entry| entry.key != key);
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry<T>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known(&self, key: Hash) -> Option<Arc<T>> {
        let (mut entries, now) = (self.entries(), Instant::now());
        entries.retain(|entry| now - entry.made < LIFETIME);
        let position = entries.iter().position(|entry| entry.key == key)?;
        let entry = entries.remove(position)?;
        let value = Arc::clone(&entry.value);
        entries.push_front(entry);
        Some(value)
    }
}
