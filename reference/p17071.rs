//! Hide and Seek 5 (17071): the first second at which the seeker can meet a running hider.
//!
//! The hider leaves the line within 1,000 seconds, so each second is tried in turn, by halving backwards
//! from the hider. Stepping to and fro wastes two seconds, so only the parity of the spare time matters.
//!
//! Two steps after a teleport can be traded for one before it. That saves time and stays on the line, but
//! flips the parity, and two trades flip it back. So at most one teleport is followed by more than one
//! step, and then by at most three. After undoing `i` teleports from x, the seeker is therefore on one of
//! the four points from `(x >> i) - 1` to `(x >> i) + 2`.

use std::io::{self, Write};

/// The last point of the line.
pub const END: i32 = 500_000;

/// For each of the four points, the most seconds left on getting back to it: an even and an odd number,
/// negative where there is none.
type Window = [[i32; 2]; 4];

const NOWHERE: Window = [[-1; 2]; 4];

/// The first meeting on the line from 0 to `end`.
pub fn meeting_time(n: i32, k: i32, end: i32) -> Option<i32> {
    (0..)
        .map(|t| (t, k + t * (t + 1) / 2))
        .take_while(|&(_, hider)| hider <= end)
        .find(|&(t, hider)| halves_to_near(n, hider, t) && can_stand_on(n, hider, t, end))
        .map(|(t, _)| t)
}

/// Whether any window comes within `t` steps of N. This cheap test rules out most seconds.
fn halves_to_near(n: i32, mut x: i32, t: i32) -> bool {
    while x - 1 > n + t {
        x /= 2;
    }
    x + 2 >= n - t
}

/// Whether the seeker can be on `x` after exactly `t` seconds.
fn can_stand_on(n: i32, x: i32, t: i32, end: i32) -> bool {
    let mut low = x;
    let mut window = NOWHERE;
    window[1][t as usize % 2] = t;
    while window != NOWHERE {
        let mut earlier = NOWHERE;
        for (point, lefts) in (low - 1..).zip(window) {
            // Going down is only possible on foot, so anything less than `n - point` is too little.
            for &left in lefts.iter().filter(|&&left| left >= (n - point).max(0)) {
                let spare = left - (n - point).abs();
                if spare >= 0 && spare % 2 == 0 {
                    return true;
                }
                for (origin, most) in (low / 2 - 1..).zip(&mut earlier) {
                    let left = left - (2 * origin - point).abs() - 1;
                    if left >= 0 && (0..=end).contains(&(2 * origin)) {
                        let most = &mut most[left as usize % 2];
                        *most = left.max(*most);
                    }
                }
            }
        }
        low /= 2;
        window = earlier;
    }
    false
}

pub fn answer(n: u32, k: u32) -> Vec<u8> {
    format!("{}\n", meeting_time(n as i32, k as i32, END).unwrap_or(-1)).into_bytes()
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
