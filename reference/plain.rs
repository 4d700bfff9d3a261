//! Ordinary breadth-first solutions that stop at the answer: the baseline of the benchmark.

use std::collections::VecDeque;
use std::fmt::Write;

use super::{FIXED_MAX, RUNNING_MAX};

const UNSEEN: u32 = u32::MAX;
const FIXED_POINTS: usize = FIXED_MAX as usize + 1;

fn moves(x: u32, max: u32) -> impl Iterator<Item = u32> {
    [x.wrapping_sub(1), x + 1, 2 * x]
        .into_iter()
        .filter(move |&y| y <= max)
}

/// 1697.
pub fn time(n: u32, k: u32) -> Vec<u8> {
    let mut time = vec![UNSEEN; FIXED_POINTS];
    time[n as usize] = 0;
    let mut queue = VecDeque::from([n]);
    while let Some(x) = queue.pop_front().filter(|&x| x != k) {
        for y in moves(x, FIXED_MAX) {
            if time[y as usize] == UNSEEN {
                time[y as usize] = time[x as usize] + 1;
                queue.push_back(y);
            }
        }
    }
    format!("{}\n", time[k as usize]).into_bytes()
}

/// 12851.
pub fn time_and_ways(n: u32, k: u32) -> Vec<u8> {
    let mut time = vec![UNSEEN; FIXED_POINTS];
    let mut ways = vec![0_u32; FIXED_POINTS];
    (time[n as usize], ways[n as usize]) = (0, 1);
    let mut queue = VecDeque::from([n]);
    while let Some(x) = queue.pop_front().filter(|&x| x != k) {
        let arrival = time[x as usize] + 1;
        for y in moves(x, FIXED_MAX) {
            if time[y as usize] == UNSEEN {
                time[y as usize] = arrival;
                queue.push_back(y);
            }
            if time[y as usize] == arrival {
                ways[y as usize] += ways[x as usize];
            }
        }
    }
    format!("{}\n{}\n", time[k as usize], ways[k as usize]).into_bytes()
}

/// 13549, by 0-1 BFS.
pub fn time_with_free_teleports(n: u32, k: u32) -> Vec<u8> {
    let mut time = vec![UNSEEN; FIXED_POINTS];
    time[n as usize] = 0;
    let mut queue = VecDeque::from([n]);
    while let Some(x) = queue.pop_front().filter(|&x| x != k) {
        for y in moves(x, FIXED_MAX) {
            let is_teleport = y == 2 * x;
            let arrival = time[x as usize] + u32::from(!is_teleport);
            if arrival < time[y as usize] {
                time[y as usize] = arrival;
                if is_teleport {
                    queue.push_front(y)
                } else {
                    queue.push_back(y)
                }
            }
        }
    }
    format!("{}\n", time[k as usize]).into_bytes()
}

/// 13913.
pub fn route(n: u32, k: u32) -> Vec<u8> {
    let mut parent = vec![UNSEEN; FIXED_POINTS];
    parent[n as usize] = n;
    let mut queue = VecDeque::from([n]);
    while let Some(x) = queue.pop_front().filter(|&x| x != k) {
        for y in moves(x, FIXED_MAX) {
            if parent[y as usize] == UNSEEN {
                parent[y as usize] = x;
                queue.push_back(y);
            }
        }
    }
    let mut backwards = Vec::new();
    let mut x = k;
    while x != n {
        backwards.push(x);
        x = parent[x as usize];
    }
    let mut text = format!("{}\n{n}", backwards.len());
    for x in backwards.iter().rev() {
        write!(text, " {x}").expect("writing to a String cannot fail");
    }
    text.push('\n');
    text.into_bytes()
}

/// 17071, over pairs of a position and the parity of the time.
pub fn meeting_time(n: u32, k: u32) -> Vec<u8> {
    let mut seen = vec![[false; 2]; RUNNING_MAX as usize + 1];
    seen[n as usize][0] = true;
    let mut queue = VecDeque::from([n]);
    let (mut t, mut hider) = (0, k as usize);
    while hider < seen.len() {
        if seen[hider][t % 2] {
            return format!("{t}\n").into_bytes();
        }
        t += 1;
        hider += t;
        for _ in 0..queue.len() {
            let Some(x) = queue.pop_front() else { break };
            for y in moves(x, RUNNING_MAX) {
                if !seen[y as usize][t % 2] {
                    seen[y as usize][t % 2] = true;
                    queue.push_back(y);
                }
            }
        }
    }
    b"-1\n".to_vec()
}
