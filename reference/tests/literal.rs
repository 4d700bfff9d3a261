//! Searches that follow the statements word for word, sharing no idea with the solvers.

/// The moves from `x`. A seeker above `2 * max` would lose to one that just walks, so the search of an
/// endless line may stop there.
fn moves(x: usize, max: u32) -> impl Iterator<Item = usize> {
    [x.wrapping_sub(1), x + 1, 2 * x]
        .into_iter()
        .filter(move |&y| y <= 2 * max as usize)
}

/// The least time and the number of fastest move sequences, from `n` to each point up to `max`.
pub fn times_and_ways(n: u32, max: u32) -> Vec<(u32, u64)> {
    let mut found = vec![(u32::MAX, 0); 2 * max as usize + 1];
    found[n as usize] = (0, 1);
    let mut order = Vec::with_capacity(found.len());
    order.push(n);
    let mut done = 0;
    while let Some(&x) = order.get(done) {
        done += 1;
        let (time, ways) = found[x as usize];
        for y in moves(x as usize, max) {
            if found[y].0 == u32::MAX {
                found[y] = (time + 1, ways);
                order.push(y as u32);
            } else if found[y].0 == time + 1 {
                found[y].1 += ways;
            }
        }
    }
    found.truncate(max as usize + 1);
    found
}

/// The least time from `n` to each point up to `max`, when teleports are free.
pub fn times_with_free_teleports(n: u32, max: u32) -> Vec<u32> {
    let mut times = vec![u32::MAX; 2 * max as usize + 1];
    let (mut now, mut next) = (vec![n as usize], Vec::new());
    let mut time = 0;
    while !now.is_empty() {
        while let Some(x) = now.pop() {
            if times[x] == u32::MAX {
                times[x] = time;
                for y in moves(x, max).filter(|&y| times[y] == u32::MAX) {
                    if y == 2 * x {
                        now.push(y)
                    } else {
                        next.push(y)
                    }
                }
            }
        }
        std::mem::swap(&mut now, &mut next);
        time += 1;
    }
    times.truncate(max as usize + 1);
    times
}

/// The first meeting with a hider from each of `starts`, by keeping the set of all the positions that the
/// seeker can have at each second.
pub fn meeting_times(n: u32, starts: &[u32], end: u32) -> Vec<Option<i32>> {
    let mut meetings = vec![None; starts.len()];
    let mut seeker = Positions::only(n, end);
    let (mut t, mut run) = (0, 0);
    while run <= end {
        for (meeting, &k) in meetings.iter_mut().zip(starts) {
            if meeting.is_none() && seeker.contains(k + run) {
                *meeting = Some(t as i32);
            }
        }
        seeker = seeker.after_a_move();
        t += 1;
        run += t;
    }
    meetings
}

/// A set of points from 0 to `end`, a bit each, since a full-size search makes 1,000 of them.
struct Positions {
    words: Vec<u64>,
    end: u32,
}

impl Positions {
    fn only(x: u32, end: u32) -> Self {
        let mut words = vec![0; end as usize / 64 + 1];
        words[x as usize / 64] = 1 << (x % 64);
        Self { words, end }
    }

    fn contains(&self, x: u32) -> bool {
        x <= self.end && self.words[x as usize / 64] >> (x % 64) & 1 == 1
    }

    fn after_a_move(&self) -> Self {
        let word = |i: usize| self.words.get(i).copied().unwrap_or(0);
        let mut words = vec![0; self.words.len()];
        for (i, next) in words.iter_mut().enumerate() {
            let up = word(i) << 1 | word(i.wrapping_sub(1)) >> 63;
            let down = word(i) >> 1 | word(i + 1) << 63;
            *next = up | down | doubled((word(i / 2) >> (i % 2 * 32)) as u32);
        }
        words[self.end as usize / 64] &= u64::MAX >> (63 - self.end % 64);
        Self {
            words,
            end: self.end,
        }
    }
}

/// Moves each bit `x` to bit `2x`.
fn doubled(bits: u32) -> u64 {
    let bits = u64::from(bits);
    let bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF;
    let bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF;
    let bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    let bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}
