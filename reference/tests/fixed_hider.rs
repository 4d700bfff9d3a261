//! The four solvers whose hider stands still, against the literal searches.

use super::super::{FIXED_MAX, p1697, p12851, p13549, p13913};
use super::{Random, literal};

const SHORT_MAX: u32 = 1_000;

fn compare_every_hider(n: u32, max: u32) {
    for (k, (time, ways)) in (0..).zip(literal::times_and_ways(n, max)) {
        assert_eq!(p1697::least_time(n, k), time, "1697 on {n} {k}");
        assert_eq!(p13913::fastest(n, k).time, time, "13913 on {n} {k}");
        let fastest = p12851::fastest(n, k);
        assert_eq!(
            (fastest.time, u64::from(fastest.ways)),
            (time, ways),
            "12851 on {n} {k}"
        );
    }
    for (k, time) in (0..).zip(literal::times_with_free_teleports(n, max)) {
        assert_eq!(p13549::least_time(n, k), time, "13549 on {n} {k}");
    }
}

/// Judges the printed routes without the checker, which takes its time from the solver under test.
fn compare_routes(n: u32, hiders: impl IntoIterator<Item = u32>, max: u32) {
    let fastest = literal::times_and_ways(n, max);
    for k in hiders {
        let text = String::from_utf8(p13913::answer(n, k)).unwrap();
        let (time, route) = text.strip_suffix('\n').unwrap().split_once('\n').unwrap();
        let route: Vec<u32> = route.split(' ').map(|x| x.parse().unwrap()).collect();
        let least = fastest[k as usize].0;
        assert_eq!(
            (time.parse(), route.len()),
            (Ok(least), least as usize + 1),
            "{n} {k}"
        );
        assert_eq!((route[0], route[least as usize]), (n, k));
        assert!(
            route
                .windows(2)
                .all(|x| x[0].abs_diff(x[1]) == 1 || x[1] == 2 * x[0]),
            "{n} {k}"
        );
    }
}

#[test]
fn every_pair_of_a_short_line() {
    for n in 0..=SHORT_MAX {
        compare_every_hider(n, SHORT_MAX);
    }
}

#[test]
fn every_hider_for_sampled_seekers() {
    for n in Random(1).points(FIXED_MAX, 40) {
        compare_every_hider(n, FIXED_MAX);
    }
}

#[test]
fn every_route_of_a_short_line() {
    for n in 0..=320 {
        compare_routes(n, 0..=320, 320);
    }
}

#[test]
fn sampled_full_size_routes() {
    let mut random = Random(2);
    for n in random.points(FIXED_MAX, 15) {
        compare_routes(n, random.points(FIXED_MAX, 15), FIXED_MAX);
    }
}

#[test]
fn walks_across_a_change_in_the_number_of_digits() {
    for power in [1_000, 10_000, 100_000] {
        let around = [
            power - 101,
            power - 100,
            power - 2,
            power - 1,
            power,
            power + 1,
            power + 100,
        ];
        let around = || around.into_iter().filter(|&x| x <= FIXED_MAX);
        around().for_each(|n| compare_routes(n, around(), FIXED_MAX));
    }
}

#[test]
#[ignore = "10^10 pairs for each of four problems: minutes, even optimised"]
fn every_full_size_pair() {
    for n in 0..=FIXED_MAX {
        compare_every_hider(n, FIXED_MAX);
    }
}
