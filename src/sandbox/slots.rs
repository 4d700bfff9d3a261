//! Limits how many programs run at once, while the next one is already prepared.
//!
//! Free slots are counted in an `eventfd`. A prepared process takes one just before `exec`, and its
//! launcher returns it as soon as the run has no process left. So one program follows another without a
//! round trip through the grader.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::io::{Errno, retry_on_intr};

/// The grader's side of the slots.
pub struct Slots {
    count: usize,
    counter: OwnedFd,
    queue: Mutex<Queue>,
    has_room: Condvar,
}

struct Queue {
    /// The number of runs that hold a slot or wait for one.
    admitted: usize,
    /// One run more than there are slots may be admitted.
    admits_spare: bool,
}

impl Slots {
    pub fn new(count: usize) -> io::Result<Self> {
        let flags = EventfdFlags::SEMAPHORE | EventfdFlags::NONBLOCK | EventfdFlags::CLOEXEC;
        Ok(Self {
            count,
            counter: eventfd(u32::try_from(count).unwrap_or(u32::MAX), flags)?,
            queue: Mutex::new(Queue {
                admitted: 0,
                admits_spare: true,
            }),
            has_room: Condvar::new(),
        })
    }

    /// Waits until a run may ask for a slot.
    pub fn admit(&self) -> Admission<'_> {
        let is_full =
            |queue: &mut Queue| queue.admitted >= self.count + usize::from(queue.admits_spare);
        let mut queue = self
            .has_room
            .wait_while(self.queue(), is_full)
            .unwrap_or_else(PoisonError::into_inner);
        queue.admitted += 1;
        Admission { slots: self }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right of one run to ask for a slot.
pub struct Admission<'a> {
    slots: &'a Slots,
}

impl Admission<'_> {
    pub fn counter(&self) -> BorrowedFd<'_> {
        self.slots.counter.as_fd()
    }

    /// Ends a run that failed, which may or may not have returned its slot. The counter is no longer
    /// exact, so it is made large enough for everybody, and admission alone keeps the limit from now on.
    pub fn abandon(self) {
        self.slots.queue().admits_spare = false;
        release(self.counter());
    }
}

impl Drop for Admission<'_> {
    fn drop(&mut self) {
        self.slots.queue().admitted -= 1;
        self.slots.has_room.notify_one();
    }
}

/// Takes a slot, or fails with `ECANCELED` once `cancel` is readable. It does not allocate.
pub fn acquire(counter: BorrowedFd, cancel: BorrowedFd) -> io::Result<()> {
    loop {
        let mut polled = [cancel, counter].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut polled, None))?;
        if !polled[0].revents().is_empty() {
            return Err(Errno::CANCELED.into());
        }
        match rustix::io::read(counter, &mut [0; 8]) {
            Ok(_) => return Ok(()),
            // Another run was quicker.
            Err(Errno::AGAIN) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

pub fn release(counter: BorrowedFd) {
    // The write fails only if the counter would pass 64 bits.
    let _ = rustix::io::write(counter, &1u64.to_ne_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_free(slots: &Slots) -> bool {
        let mut polled = [PollFd::new(&slots.counter, PollFlags::IN)];
        poll(&mut polled, Some(&Default::default())).unwrap() == 1
    }

    #[test]
    fn a_slot_that_is_lost_with_its_launcher_blocks_nobody() {
        let slots = Slots::new(1).unwrap();
        let never = eventfd(0, EventfdFlags::CLOEXEC).unwrap();
        let (lost, waiting) = (slots.admit(), slots.admit());
        acquire(lost.counter(), never.as_fd()).unwrap();
        assert!(!is_free(&slots));
        lost.abandon();
        assert!(is_free(&slots));
        assert!(!slots.queue().admits_spare);
        acquire(waiting.counter(), never.as_fd()).unwrap();
    }

    #[test]
    fn a_cancelled_run_takes_no_slot() {
        let slots = Slots::new(1).unwrap();
        let cancelled = eventfd(1, EventfdFlags::CLOEXEC).unwrap();
        assert!(acquire(slots.admit().counter(), cancelled.as_fd()).is_err());
        assert!(is_free(&slots));
    }
}
