//! Hide and Seek 4 (13913): a fastest route from N to K, found in O(log K).
//!
//! A fastest route never walks twice after a teleport, since one step before it goes as far. So it is one
//! straight walk, then teleports that are each followed by at most one step, and the teleport that is
//! `i`-th from the end leaves from `k >> i` or from the point above it.

use std::io::{self, Write};

/// A route to K, by where its teleports leave from.
#[derive(Clone, Copy)]
pub struct Route {
    pub time: u32,
    teleports: u32,
    /// Bit `i` is set if the `i`-th teleport from the end leaves from the point above `k >> i`.
    above: u32,
}

impl Route {
    /// Slower than any route, with room to add to it.
    const NONE: Self = Self {
        time: u32::MAX / 2,
        teleports: 0,
        above: 0,
    };

    fn plus(self, seconds: u32) -> Self {
        Self {
            time: self.time + seconds,
            ..self
        }
    }

    fn or(self, other: Self) -> Self {
        if other.time < self.time { other } else { self }
    }

    fn with_earlier_teleport(self, above: bool) -> Self {
        let teleports = self.teleports + 1;
        Self {
            time: self.time + 1,
            teleports,
            above: self.above | u32::from(above) << teleports,
        }
    }
}

pub fn fastest(n: u32, k: u32) -> Route {
    let mut low = k;
    // The fastest routes to K from `low`, and from `low + 1`, that do not begin with a step.
    let (mut from_low, mut from_high) = (
        Route {
            time: 0,
            teleports: 0,
            above: 0,
        },
        Route::NONE,
    );
    let mut best = from_low.plus(n.abs_diff(k));
    while low > n {
        let (below, above) = match low % 2 {
            0 => (from_low.or(from_high.plus(1)), from_high.plus(1)),
            _ => (from_low.plus(1), from_high.or(from_low.plus(1))),
        };
        (from_low, from_high) = (
            below.with_earlier_teleport(false),
            above.with_earlier_teleport(true),
        );
        low /= 2;
        best = best
            .or(from_low.plus(n.abs_diff(low)))
            .or(from_high.plus(n.abs_diff(low + 1)));
    }
    best
}

pub fn answer(n: u32, k: u32) -> Vec<u8> {
    let route = fastest(n, k);
    let stop = |i: u32| (k >> i) + (route.above >> i & 1);
    let mut text = Vec::with_capacity("100000 ".len() * (route.time as usize + 2));
    push_number(&mut text, route.time);
    end_line(&mut text);
    push_walk(&mut text, n, stop(route.teleports));
    for i in (0..route.teleports).rev() {
        let landing = 2 * stop(i + 1);
        push_number(&mut text, landing);
        if landing != stop(i) {
            push_number(&mut text, stop(i));
        }
    }
    end_line(&mut text);
    text
}

/// Appends the number and a space.
fn push_number(text: &mut Vec<u8>, number: u32) {
    let start = text.len();
    let mut rest = number;
    text.push(b' ');
    for _ in 0..=number.checked_ilog10().unwrap_or(0) {
        text.push(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    text[start..].reverse();
}

/// Turns the space after the last number into a line break.
fn end_line(text: &mut Vec<u8>) {
    text.pop();
    text.push(b'\n');
}

/// Appends every position from `from` to `to`.
///
/// Printing thousands of positions one by one would dwarf finding the route, so they are copied from a row.
fn push_walk(text: &mut Vec<u8>, from: u32, to: u32) {
    let upwards = from <= to;
    let ahead = |x: u32, steps: u32| if upwards { x + steps } else { x - steps };
    let mut row: Option<Row> = None;
    let mut x = from;
    loop {
        let first = place(x, upwards);
        let steps = if x < 100 {
            0
        } else {
            x.abs_diff(to).min(99 - first)
        };
        if steps == 0 {
            push_number(text, x);
        } else {
            let width = x.ilog10() as usize + 2;
            let row = match &mut row {
                Some(row) if row.width == width => row,
                other => other.insert(Row::new(width, upwards)),
            };
            row.set_hundreds(x / 100);
            text.extend_from_slice(
                &row.text[first as usize * width..(first + steps + 1) as usize * width],
            );
        }
        if ahead(x, steps) == to {
            return;
        }
        x = ahead(x, steps + 1);
    }
}

/// Where a position stands in its row. The same sum turns a place back into the last two digits.
fn place(x: u32, upwards: bool) -> u32 {
    if upwards { x % 100 } else { 99 - x % 100 }
}

/// The text of the hundred positions that share their leading digits, in walking order.
struct Row {
    text: [u8; Row::BYTES],
    /// All ones at each multiple of `width`. Unlike a stride, a mask rewrites many bytes at once.
    mask: [u8; Row::BYTES + 8],
    /// The bytes of one position, with its space.
    width: usize,
    hundreds: u32,
}

impl Row {
    /// Room for a hundred times `99999 `, rounded up to whole vector registers. 100000 never needs a row.
    const BYTES: usize = 608;

    fn new(width: usize, upwards: bool) -> Self {
        let mut row = Self {
            text: [b'0'; Self::BYTES],
            mask: [0; Self::BYTES + 8],
            width,
            hundreds: 0,
        };
        for (i, cell) in (0..100).zip(row.text.chunks_exact_mut(width)) {
            let ending = place(i, upwards) as u8;
            cell[width - 3..].copy_from_slice(&[b'0' + ending / 10, b'0' + ending % 10, b' ']);
        }
        row.mask
            .iter_mut()
            .step_by(width)
            .for_each(|byte| *byte = 0xFF);
        row
    }

    fn set_hundreds(&mut self, hundreds: u32) {
        let (mut old, mut new) = (self.hundreds, hundreds);
        let mut from_the_end = "000 ".len();
        while old != new {
            let change = ((old % 10) ^ (new % 10)) as u8;
            let mask = &self.mask[from_the_end..][..Self::BYTES];
            self.text
                .iter_mut()
                .zip(mask)
                .for_each(|(byte, mask)| *byte ^= change & mask);
            (old, new, from_the_end) = (old / 10, new / 10, from_the_end + 1);
        }
        self.hundreds = hundreds;
    }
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
