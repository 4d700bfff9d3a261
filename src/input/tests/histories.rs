//! The killers for rows that refer to earlier rows.

use super::{edge, format, rows};
use crate::input::{Family, Format};

fn names(format: &Format) -> Vec<String> {
    let shapes = format.shapes();
    let own = shapes.iter().filter(|it| it.family == Family::Histories);
    own.map(|it| it.name().into()).collect()
}

/// Counts the steps of a structure that holds one version, and walks to each that a row names.
/// Version 0 is the first, and each row makes another.
fn steps_between(versions: impl Iterator<Item = i64>) -> usize {
    let (mut parents, mut held, mut steps) = (vec![0], 0, 0);
    for version in versions.map(|it| it as usize) {
        let mut ends = [held, version];
        while ends[0] != ends[1] {
            ends.sort_unstable();
            (ends[1], steps) = (parents[ends[1]], steps + 1);
        }
        parents.push(version);
        held = version;
    }
    steps
}

#[test]
fn only_the_kind_that_may_be_referred_to_makes_the_chain() {
    for (tag, fill) in [(0, "fill-1"), (1, "fill-2")] {
        let versions = format(
            "q;repeat q as i { t k }",
            &format!("1 <= q <= 1000; t in {{0, 1}}; -1 <= k < i-1; k == -1 or t[k+1] == {tag}"),
        );
        let expected = ["far-ends", "last"].map(|name| format!("{fill}-history-{name}"));
        assert_eq!(names(&versions), expected);
        let [far, last] = expected.map(|name| rows(&edge(&versions, &name)).split_off(1));
        assert!(steps_between(far.iter().map(|row| row[1] + 1)) > 500 * 480);
        assert!(last[500..].iter().all(|row| *row == [1 - tag, 499]));
    }
}

#[test]
fn each_branch_visits_both_ends() {
    let versions = format(
        "q;repeat q as i { oneof {;1 v x;2 v;3 v;} }",
        "1 <= q <= 1000; 0 <= v < i; 1 <= x <= 9",
    );
    let rows = rows(&edge(&versions, "fill-1-history-far-ends")).split_off(1);
    assert!((0..500).all(|at| rows[at][..2] == [1, at as i64]));
    for branch in [2, 3] {
        let own = Vec::from_iter(rows.iter().filter(|row| row[0] == branch));
        assert_eq!(own.len(), 250);
        assert!(own.windows(2).all(|it| (it[0][1] - it[1][1]).abs() >= 480));
    }
}

#[test]
fn a_branch_that_alone_refers_is_kept_for_the_second_half() {
    let rollbacks = format(
        "q;repeat q as i { oneof {;1 k;2 x;} }",
        "1 <= q <= 1000; 0 <= k < i; 1 <= x <= 9",
    );
    assert_eq!(
        names(&rollbacks),
        ["fill-2-history-far-ends", "fill-2-history-last"]
    );
}

#[test]
fn parents_are_a_history_in_each_case_unless_a_word_makes_them_a_tree() {
    let (layout, rules) = (
        "t;repeat t {;n;p[n-1 as i];}",
        "1 <= t <= 2; 2 <= n <= 101; 1 <= p <= i",
    );
    let cases = rows(&edge(&format(layout, rules), "history-last"));
    let broom = Vec::from_iter((1..=100).map(|at| at.min(51)));
    assert_eq!([&cases[2], &cases[4]], [&broom; 2]);
    assert!(names(&format(layout, &format!("{rules}; tree(n, i+1, p)"))).is_empty());
}

#[test]
fn references_that_must_differ_are_mended() {
    let merges = format(
        "q;repeat q as i { a b }",
        "1 <= q <= 1000; 0 <= a, b <= i; a != b",
    );
    let rows = rows(&edge(&merges, "history-far-ends")).split_off(1);
    assert!(steps_between(rows.iter().map(|row| (row[0] - 1).max(0))) > 500 * 480);
}
