//! Hide and Seek (1697): the least time from N to K, in O(log K).
//!
//! A fastest route never walks twice after a teleport, since one step before it goes as far. So, read
//! backwards, the route stands on `k >> i` or on the point above it after undoing `i` teleports.

use std::io::{self, Write};

pub fn least_time(n: u32, k: u32) -> u32 {
    let mut best = n.abs_diff(k);
    let mut low = k;
    // The seconds from `low`, and from `low + 1`, to K.
    let (mut from_low, mut from_high) = (0, 1);
    while low > n {
        (from_low, from_high) = match low % 2 {
            0 => (from_low + 1, from_high + 2),
            _ => (from_low + 2, from_high + 1),
        };
        (from_low, from_high) = (
            u32::min(from_low, from_high + 1),
            u32::min(from_high, from_low + 1),
        );
        low /= 2;
        best = best
            .min(n.abs_diff(low) + from_low)
            .min(n.abs_diff(low + 1) + from_high);
    }
    best
}

pub fn answer(n: u32, k: u32) -> Vec<u8> {
    format!("{}\n", least_time(n, k)).into_bytes()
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
