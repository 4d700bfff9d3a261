//! Hide and Seek 2 (12851): the least time from N to K and how many move sequences take it, in O(log K).
//!
//! A fastest route never walks twice after a teleport, since one step before it goes as far. So it is one
//! straight walk, then teleports that are each followed by at most one step, and the teleport that is
//! `i`-th from the end leaves from `k >> i` or from the point above it.

use std::cmp::Ordering;
use std::io::{self, Write};

/// The fastest of some move sequences.
#[derive(Clone, Copy)]
pub struct Fastest {
    pub time: u32,
    pub ways: u32,
}

impl Fastest {
    /// Slower than any route, with room to add to it.
    const NONE: Self = Self {
        time: u32::MAX / 2,
        ways: 0,
    };

    fn plus(self, seconds: u32) -> Self {
        Self {
            time: self.time + seconds,
            ..self
        }
    }

    fn or(self, other: Self) -> Self {
        match self.time.cmp(&other.time) {
            Ordering::Less => self,
            Ordering::Equal => Self {
                ways: self.ways + other.ways,
                ..self
            },
            Ordering::Greater => other,
        }
    }
}

pub fn fastest(n: u32, k: u32) -> Fastest {
    let mut low = k;
    // The sequences to K from `low`, and from `low + 1`, that do not begin with a step.
    let (mut from_low, mut from_high) = (Fastest { time: 0, ways: 1 }, Fastest::NONE);
    let mut best = from_low.plus(n.abs_diff(k));
    // `low == n` still counts: from 1, a teleport reaches `low + 1` as soon as a step does.
    while low >= n.max(1) {
        (from_low, from_high) = match low % 2 {
            0 => (from_low.plus(1).or(from_high.plus(2)), from_high.plus(2)),
            _ => (from_low.plus(2), from_high.plus(1).or(from_low.plus(2))),
        };
        low /= 2;
        best = best
            .or(from_low.plus(n.abs_diff(low)))
            .or(from_high.plus(n.abs_diff(low + 1)));
    }
    best
}

pub fn answer(n: u32, k: u32) -> Vec<u8> {
    let Fastest { time, ways } = fastest(n, k);
    format!("{time}\n{ways}\n").into_bytes()
}

#[allow(dead_code)] // Only the standalone submission calls it.
fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_whitespace().map(str::parse);
    let (Some(Ok(n)), Some(Ok(k))) = (numbers.next(), numbers.next()) else {
        return Err(io::Error::other("expected two integers, N and K"));
    };
    io::stdout().write_all(&answer(n, k))
}
