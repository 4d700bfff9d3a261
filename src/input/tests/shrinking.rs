//! Shrinking reaches the small case, and in few calls.

use std::collections::BTreeSet;

use super::{degrees, edge, format, rows, text};
use crate::input::{Format, ShrinkEnding, ShrinkOptions, Trial};

/// Shrinks while holding the shrinker to its contract, and checks the number of calls.
#[track_caller]
pub fn shrunk(
    format: &Format,
    input: &[u8],
    most_calls: usize,
    fails: impl Fn(&[u8]) -> bool,
) -> String {
    assert!(fails(input));
    let mut tried = BTreeSet::from([input.to_vec()]);
    let mut best = input.to_vec();
    format.shrink(input, ShrinkOptions::default(), &mut |candidate| {
        assert_eq!(format.validate(candidate), Ok(()));
        assert!(
            tried.insert(candidate.to_vec()),
            "tried twice: {}",
            text(candidate)
        );
        if tried.len() > most_calls {
            Trial::Stop
        } else if fails(candidate) {
            best = candidate.to_vec();
            Trial::Fails
        } else {
            Trial::Passes
        }
    });
    text(&best).to_owned()
}

fn has_repeat(values: &[i64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

#[test]
fn one_equal_pair_among_200000_is_isolated() {
    let array = format("n;a[n]", "1 <= n <= 200000; 1 <= a <= 10^9");
    let mut values: Vec<_> = (1..=200_000).map(|i| (i * 4999).to_string()).collect();
    values[171_234] = values[31_415].clone();
    let input = format!("200000\n{}\n", values.join(" "));
    assert_eq!(
        shrunk(&array, input.as_bytes(), 200, |input| has_repeat(
            &rows(input)[1]
        )),
        "2\n1 1\n"
    );
}

#[test]
fn a_vertex_of_degree_three_needs_four_vertices() {
    let tree = format(
        "n;c[n];repeat n-1 { u v }",
        "1 <= n <= 200000; 1 <= c <= n; tree(n, u, v)",
    );
    for shape in ["max-random", "max-caterpillar"] {
        let fails = |input: &[u8]| degrees(&rows(input)[2..]).contains(&3);
        assert!(
            shrunk(&tree, &edge(&tree, shape), 200, fails).starts_with("4\n"),
            "{shape}"
        );
    }
}

#[test]
fn a_connected_graph_keeps_only_its_cycle() {
    let graph = format(
        "n m;repeat m { u v }",
        "1 <= n <= 500; m <= 2000; u < v; simple(n, u, v); connected(n, u, v)",
    );
    let fails = |input: &[u8]| rows(input)[0][1] >= rows(input)[0][0];
    assert!(shrunk(&graph, &edge(&graph, "max-random"), 200, fails).starts_with("3 3\n"));
}

#[test]
fn scattered_failures_end_with_tiny_scalars() {
    let pair = format("n k", "0 <= n, k <= 100000");
    let fails = |input: &[u8]| matches!(text(input), "61234 99870\n" | "4 6\n");
    assert_eq!(shrunk(&pair, b"61234 99870\n", 100, fails), "4 6\n");
}

#[test]
fn scalars_move_together() {
    let pair = format("n k", "-10^9 <= n, k <= 10^9");
    let related = |input: &[u8], test: fn(i64, i64) -> bool| {
        shrunk(&pair, input, 600, |input| {
            test(rows(input)[0][0], rows(input)[0][1])
        })
    };
    assert_eq!(
        related(b"700000 701000\n", |n, k| n >= 50 && k - n == 1000),
        "50 1050\n"
    );
    assert_eq!(
        related(b"300001 600003\n", |n, k| n >= 500 && k == 2 * n + 1),
        "500 1001\n"
    );
    assert_eq!(related(b"-987654 5\n", |n, _| n <= -321), "-321 0\n");
}

#[test]
fn indices_follow_the_elements_that_they_point_at() {
    let queries = format(
        "n q;a[n];repeat q { l r }",
        "1 <= n, q <= 2000; 0 <= a <= 10^6; 1 <= l <= r <= n",
    );
    let fails = |input: &[u8]| {
        let rows = rows(input);
        rows[2..]
            .iter()
            .any(|query| query[0] < query[1] && rows[1][query[1] as usize - 1] >= 900_000)
    };
    assert_eq!(
        shrunk(&queries, &edge(&queries, "max-random"), 400, fails),
        "2 1\n0 900000\n1 2\n"
    );
}

#[test]
fn permutations_and_order_are_kept() {
    let both = format(
        "n;p[n];a[n]",
        "1 <= n <= 1000; permutation(p); 1 <= a <= 10^9; increasing(a)",
    );
    let fails = |input: &[u8]| {
        rows(input)[1]
            .windows(3)
            .any(|w| w[0] > w[1] && w[1] > w[2])
    };
    assert_eq!(
        shrunk(&both, &edge(&both, "max-random"), 300, fails),
        "3\n3 2 1\n1 2 3\n"
    );
}

#[test]
fn grids_lose_rows_and_columns() {
    let grid = format(
        "n m;repeat n { g }",
        r#"1 <= n, m <= 100; chars(g, "a-d"); len(g) == m"#,
    );
    assert_eq!(
        shrunk(&grid, &edge(&grid, "max-random"), 200, |input| text(input)
            .contains("dad")),
        "1 3\ndad\n"
    );
    let matrix = format(
        "n;repeat n as i { a[n as j] }",
        "1 <= n <= 50; 0 <= a <= 99; a[i][j] == a[j][i]",
    );
    let fails = |input: &[u8]| {
        rows(input)[1..]
            .iter()
            .enumerate()
            .any(|(i, row)| row[..i].iter().any(|&a| a > 90))
    };
    assert_eq!(
        shrunk(&matrix, &edge(&matrix, "max-random"), 200, fails),
        "2\n0 91\n91 0\n"
    );
}

#[test]
fn cases_and_queries_are_dropped() {
    let cases = format(
        "repeat until \"0\" {;q;repeat q { oneof {;\"push\" x;\"pop\";} };}",
        "1 <= q <= 500; 1 <= x <= 999; sum(q) <= 3000",
    );
    let fails = |input: &[u8]| text(input).contains("pop\npop\npush");
    assert_eq!(
        shrunk(&cases, &edge(&cases, "max-random"), 200, fails),
        "3\npop\npop\npush 1\n0\n"
    );
}

#[test]
fn an_input_may_keep_more_rounds_than_are_ever_generated() {
    let lines = format("repeat until eof { x }", "1 <= x <= 9");
    assert_eq!(rows(&edge(&lines, "max-random")).len(), 100);
    let fails = |input: &[u8]| rows(input).len() >= 150;
    assert_eq!(
        shrunk(&lines, "7\n".repeat(400).as_bytes(), 3000, fails),
        "1\n".repeat(150)
    );
}

#[test]
fn stop_ends_the_search_at_once() {
    let (array, mut calls) = (format("n;a[n]", "1 <= n, a <= 9"), 0);
    let (input, options) = (b"3\n7 8 9\n", ShrinkOptions::default());
    let ending = array.shrink(input, options, &mut |_| {
        calls += 1;
        Trial::Stop
    });
    assert_eq!((ending, calls), (ShrinkEnding::Stopped, 1));
    let stopped = ShrinkOptions {
        should_stop: &|| true,
        ..options
    };
    let untested = |input, options| array.shrink(input, options, &mut |_| unreachable!());
    assert_eq!(untested(input, stopped), ShrinkEnding::Stopped);
    assert_eq!(untested(b"invalid\n", options), ShrinkEnding::Blocked);
}

/// Shrinks under a validator that the format knows nothing of. Both closures get all the numbers.
fn validated(
    format: &Format,
    input: &str,
    is_valid: impl Fn(&[i64]) -> bool,
    fails: impl Fn(&[i64]) -> bool,
) -> (String, ShrinkEnding) {
    let mut best = input.to_owned();
    let mut test = |candidate: &[u8]| match rows(candidate).concat() {
        numbers if !is_valid(&numbers) => Trial::Invalid,
        numbers if !fails(&numbers) => Trial::Passes,
        _ => {
            best = text(candidate).to_owned();
            Trial::Fails
        }
    };
    let ending = format.shrink(input.as_bytes(), ShrinkOptions::default(), &mut test);
    (best, ending)
}

fn minimal(input: &str) -> (String, ShrinkEnding) {
    (input.to_owned(), ShrinkEnding::Minimal)
}

#[test]
fn an_invalid_candidate_gives_way_to_a_valid_one_near_it() {
    let number = format("n", "1 <= n <= 10^9");
    let is_prime = |v: &[i64]| v[0] > 1 && (2..=v[0].isqrt()).all(|d| v[0] % d != 0);
    assert_eq!(
        validated(&number, "999999937\n", is_prime, |v| v[0] > 5000),
        minimal("5003\n")
    );
    let array = format("n;a[n]", "1 <= n <= 99; 1 <= a <= 9");
    let ones = format!("21\n{}\n", ["1"; 21].join(" "));
    let (thirds, _) = validated(&array, &ones, |v| v[0] % 3 == 0, |v| v[0] > 4);
    assert_eq!(thirds, "6\n1 1 1 1 1 1\n");
}

#[test]
fn a_result_among_invalid_inputs_is_not_called_minimal() {
    let number = format("n", "1 <= n <= 10^9");
    let is_valid = |v: &[i64]| [123_456_789, 7_654_321].contains(&v[0]);
    let (_, ending) = validated(&number, "123456789\n", is_valid, |_| true);
    assert_eq!(ending, ShrinkEnding::Blocked);
    let array = format("n;a[n]", "1 <= n <= 99; 1 <= a <= 9");
    let (_, ending) = validated(&array, "3\n1 1 1\n", |v| v[0] == 3, |_| true);
    assert_eq!(ending, ShrinkEnding::Blocked);
}

#[test]
fn values_that_a_constraint_couples_move_together() {
    let bounds = "1 <= n <= 99; 1 <= w <= 1000; 0 <= c, d <= 1000";
    let (after, before) = ("n;w[n];c d", "n c d;w[n]");
    for (layout, rule, input, smallest) in [
        (
            after,
            "c + d == sum(w)",
            "5\n9 80 7 60 5\n100 61\n",
            "3\n1 1 1\n0 3\n",
        ),
        (
            before,
            "c + d == sum(w)",
            "5 100 61\n9 80 7 60 5\n",
            "3 0 3\n1 1 1\n",
        ),
        (
            after,
            "c - d == 2 * sum(w)",
            "4\n9 80 7 60\n400 88\n",
            "3\n1 1 1\n6 0\n",
        ),
        (
            before,
            "sum(w) == 90",
            "5 3 4\n9 10 6 60 5\n",
            "3 0 0\n30 30 30\n",
        ),
        (
            before,
            "c + d <= sum(w)",
            "5 100 61\n9 80 7 60 5\n",
            "3 0 0\n1 1 1\n",
        ),
    ] {
        let format = format(layout, &format!("{bounds}; {rule}"));
        let found = validated(&format, input, |_| true, |v| v[0] >= 3);
        assert_eq!(found, minimal(smallest), "{layout}: {rule}");
    }
}

#[test]
fn values_that_the_failure_couples_move_together() {
    let array = format("n k;a[n]", "1 <= n <= 99; 0 <= k, a <= 1000");
    let sum = |v: &[i64]| v[2..].iter().sum::<i64>();
    let shrunk = |input, fails: &dyn Fn(&[i64]) -> bool| validated(&array, input, |_| true, fails);
    assert_eq!(
        shrunk("5 161\n9 80 7 60 5\n", &|v| sum(v) == 161),
        minimal("1 0\n161\n")
    );
    assert_eq!(
        shrunk("5 161\n9 80 7 60 5\n", &|v| v[0] > 1
            && v[1] > 40
            && sum(v) == v[1]),
        minimal("2 41\n2 39\n")
    );
    assert_eq!(
        shrunk("5 105\n9 80 7 60 5\n", &|v| v[1] - v[0] == 100),
        minimal("1 101\n0\n")
    );
    let apart = |v: &[i64]| v[0] == 5 && v[1] == 77 && v[4] > 50 && v[6] - v[3] == 333;
    assert_eq!(
        shrunk("5 77\n9 480 70 60 813\n", &apart),
        minimal("5 77\n0 0 51 0 333\n")
    );
}

#[test]
fn from_below_the_first_failure_is_already_near_the_smallest() {
    let array = format("n;a[n]", "1 <= n <= 5000; 1 <= a <= 9");
    let options = ShrinkOptions {
        from_below: true,
        ..ShrinkOptions::default()
    };
    let mut sizes = Vec::new();
    array.shrink(&edge(&array, "max-random"), options, &mut |candidate| {
        sizes.push(rows(candidate)[0][0]);
        match sizes.last() {
            Some(..20) => Trial::Passes,
            _ => Trial::Stop,
        }
    });
    assert_eq!(sizes, [1, 2, 4, 8, 16, 32]);
}
