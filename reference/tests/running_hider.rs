//! The solver of 17071, against the set of the seeker's positions at each second.

use super::super::{RUNNING_MAX, p17071};
use super::{Random, literal};

fn compare(n: u32, hiders: &[u32], end: u32) {
    for (&k, meeting) in hiders.iter().zip(literal::meeting_times(n, hiders, end)) {
        let found = p17071::meeting_time(n as i32, k as i32, end as i32);
        assert_eq!(found, meeting, "{n} {k} on a line that ends at {end}");
    }
}

/// Many lengths, since the far end cuts off different routes on each.
#[test]
fn every_pair_of_short_lines() {
    for end in (1..=70).chain([255, 256, 500, 1_000]) {
        let points = Vec::from_iter(0..=end);
        points.iter().for_each(|&n| compare(n, &points, end));
    }
}

#[test]
fn sampled_full_size_pairs() {
    let mut random = Random(3);
    for n in random.points(RUNNING_MAX, 25) {
        let mut hiders = random.points(RUNNING_MAX, 2_000);
        // These hiders step on the last few points of the line, where a teleport can overshoot.
        hiders.extend(
            (0..60).flat_map(|t| (0..4).map(move |gap| RUNNING_MAX - gap - t * (t + 1) / 2)),
        );
        compare(n, &hiders, RUNNING_MAX);
    }
}

#[test]
#[ignore = "5 * 10^7 pairs: minutes, even optimised"]
fn every_runner_for_sampled_seekers() {
    let hiders = Vec::from_iter(0..=RUNNING_MAX);
    for n in Random(4).points(RUNNING_MAX, 89) {
        compare(n, &hiders, RUNNING_MAX);
    }
}
