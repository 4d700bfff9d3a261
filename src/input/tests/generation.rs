//! Edge shapes, random tests, probes and bounds.

use std::collections::BTreeSet;

use super::{degrees, edge, format, rng, rows, text};
use crate::input::{Format, FormatPart, Scale};

pub const SCALES: [Scale; 4] = [Scale::Tiny, Scale::Small, Scale::Medium, Scale::Full];

pub fn edges(format: &Format) -> Vec<Vec<u8>> {
    format
        .plain_shapes()
        .iter()
        .filter_map(|shape| format.edge(shape, &mut rng(1)).ok())
        .collect()
}

#[test]
fn two_scalars_get_about_fifty_edge_cases() {
    let pair = format("n k", "0 <= n, k <= 500000");
    let distinct: BTreeSet<_> = edges(&pair).into_iter().collect();
    assert!((45..=50).contains(&distinct.len()), "{}", distinct.len());
    assert_eq!(text(&edge(&pair, "n-max_k-half-plus-1")), "500000 250001\n");
    assert_eq!(
        text(&edge(&pair, "n-third_k-double-minus-1")),
        "166666 333331\n"
    );
    assert_eq!(text(&edge(&pair, "n-min_k-pow2")), "0 262144\n");
}

#[test]
fn names_differ_even_if_case_is_ignored() {
    let shapes =
        format("N n;a[N];b[n]", "1 <= N, n <= 500; 1 <= a < n; 1 <= b <= 9").plain_shapes();
    let names: BTreeSet<_> = shapes
        .iter()
        .map(|shape| shape.name().to_lowercase())
        .collect();
    assert_eq!(names.len(), shapes.len());
}

#[test]
fn the_shapes_of_a_rich_layout_reach_every_bound() {
    let rich = format(
        "n q k;s;a[n];repeat n-1 { u v };repeat q { oneof {;1 x;2 l r;3;} }",
        r#"2 <= n, q <= 400; 1 <= k, x <= n; 1 <= l <= r <= n; abs(a) <= 9; tree(n, u, v); chars(s, "ab"); len(s) == n"#,
    );
    let inputs = edges(&rich);
    let reached: BTreeSet<_> = inputs
        .iter()
        .flat_map(|input| rich.reached(input))
        .collect();
    assert_eq!(reached.len(), rich.bounds().len());
}

#[test]
fn arrays_take_their_named_shapes() {
    let array = format("n;a[n]", "1 <= n <= 500; -10^9 <= a <= 10^9");
    let values = |name| rows(&edge(&array, name)).remove(1);
    let kinds = |name| values(name).into_iter().collect::<BTreeSet<_>>().len();
    assert_eq!(values("min"), [-1_000_000_000]);
    assert_eq!(values("max-all-max"), [1_000_000_000; 500]);
    assert_eq!(
        values("max-alternating")[..3],
        [-1_000_000_000, 1_000_000_000, -1_000_000_000]
    );
    assert!(values("max-sorted").is_sorted() && values("max-reversed").iter().rev().is_sorted());
    assert_eq!(
        [
            kinds("max-equal"),
            kinds("max-few-distinct"),
            kinds("max-sorted")
        ],
        [1, 3, 500]
    );
}

#[test]
fn trees_take_their_named_shapes_with_shuffled_labels() {
    let tree = format("n;repeat n-1 { u v }", "2 <= n <= 500; tree(n, u, v)");
    let widest = |name| degrees(&rows(&edge(&tree, name))[1..]).into_iter().max();
    assert_eq!(
        ["max-path", "max-star", "max-caterpillar", "max-binary"].map(widest),
        [2, 499, 3, 3].map(Some)
    );
    let adjacent = rows(&edge(&tree, "max-path"))[1..]
        .iter()
        .filter(|e| (e[0] - e[1]).abs() == 1)
        .count();
    assert!(adjacent < 20);
}

#[test]
fn graphs_are_sparse_dense_or_disconnected() {
    let bounds = "1 <= n <= 500; 0 <= m <= 780; 1 <= u < v <= n; simple(n, u, v)";
    let graph = format("n m;repeat m { u v }", bounds);
    assert_eq!(rows(&edge(&graph, "max-sparse"))[0], [500, 499]);
    let dense = &rows(&edge(&graph, "max-dense"))[0];
    assert!(
        dense[1] * 2 >= dense[0] * (dense[0] - 2) && dense[1] > 700,
        "{dense:?}"
    );
    let connected = format(
        "n m;repeat m { u v }",
        &format!("{bounds}; connected(n, u, v)"),
    );
    assert!(
        connected
            .validate(&edge(&graph, "max-disconnected"))
            .is_err()
    );
}

#[test]
fn strings_take_their_named_shapes() {
    let word = format("s", r#"chars(s, "a-z"); len(s) <= 200"#);
    assert_eq!(text(&edge(&word, "max-all-min")).trim(), "a".repeat(200));
    let periodic = edge(&word, "max-periodic");
    assert!((2..8).any(|period| periodic[period..200] == periodic[..200 - period]));
    let palindrome = edge(&word, "max-palindrome");
    assert!(palindrome[..200].iter().eq(palindrome[..200].iter().rev()));
}

#[test]
fn a_sum_cap_is_spent_on_one_case_or_on_many() {
    let cases = format(
        "t;repeat t {;n;a[n];}",
        "1 <= t <= 100; 1 <= n <= 2000; 1 <= a <= 9; sum(n) <= 2000",
    );
    let sizes = |name| {
        rows(&edge(&cases, name))
            .iter()
            .skip(1)
            .step_by(2)
            .map(|row| row[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(sizes("max-random"), [2000]);
    assert_eq!(sizes("many-even-cases"), [20; 100]);
    assert_eq!(sizes("one-huge-case-then-tiny")[..2], [1901, 1]);
    assert_eq!(sizes("n-max-minus-1"), [1999]);
    let tiny = sizes("many-tiny-cases");
    assert!(tiny.len() == 100 && tiny.iter().all(|&n| n <= 3));
}

#[test]
fn queries_come_in_one_kind_or_mixed() {
    let queries = format("q;repeat q { oneof {;1 x;2;} }", "1 <= q, x <= 200");
    let kinds = |name| {
        rows(&edge(&queries, name))[1..]
            .iter()
            .map(|row| row[0])
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(
        [kinds("max-only-2"), kinds("max-random")],
        [[2].into(), [1, 2].into()]
    );
}

#[test]
fn a_product_cap_gets_flat_and_square_grids() {
    let grid = format(
        "n m;repeat n { a[m] }",
        "1 <= n, m <= 900; n*m <= 900; 0 <= a <= 1",
    );
    let sizes: BTreeSet<_> = edges(&grid)
        .iter()
        .map(|input| rows(input).remove(0))
        .collect();
    assert!(
        [[900, 1], [1, 900], [30, 30]]
            .iter()
            .all(|size| sizes.contains(&size[..])),
        "{sizes:?}"
    );
}

/// Blind retries would not meet these.
#[test]
fn tight_constraints_are_met_at_full_size() {
    let formats = [
        ("a[300]", "1 <= a <= 300; increasing(a)"),
        ("a[300 as j]", "1 <= a <= 400; a[j] < a[j-1]"),
        ("a[300]", "1 <= a <= 600; a % 2 == 0; distinct(a)"),
        ("p[300 as j]", "permutation(p); p[j] != j"),
        ("a[300]", "0 <= a <= 10^9; sum(a) == 12345"),
        ("a[300]", "-9 <= a <= 9; sum(a) == 0"),
        ("a[300]", "0 <= a <= 10^9; count(a == 0) == 7"),
        (
            "t;repeat t {;n;repeat n { s };}",
            r#"1 <= t <= 30; 1 <= n <= 900; chars(s, "ab"); sum(len(s)) <= 900"#,
        ),
        ("a[300];s", "1 <= a <= 10^9; s == sum(a)"),
        ("a[300];k", "1 <= a <= k <= 10^9"),
        ("a[300 as i];b[300]", "1 <= a, b <= 3; a[i] < b[i]"),
        ("repeat 190 { u v }", "1 <= u < v <= 20; distinct(u, v)"),
        ("repeat 190 { u v }", "simple(20, u, v)"),
        (
            "repeat 380 { u v }",
            "connected(20, u, v); u != v; distinct(u, v)",
        ),
        (
            "repeat 99 as i { u v }",
            "tree(100, u, v); u <= i; v == i + 1",
        ),
        ("repeat 99 { u v }", "simple(10^12, u, v); sorted(u, v)"),
        (
            "repeat 20 as i { d[20 as j] }",
            "0 <= d <= 10^9; d[i][j] == d[j][i]; d[i][i] == 0",
        ),
        ("n;repeat n { a[n] }", "n == 20; permutation(a per n)"),
        (
            "repeat 300 { x y }",
            "-10^9 <= x, y <= 10^9; x^2 + y^2 <= 10^6; distinct(x, y)",
        ),
        (
            "repeat 300 { a b c }",
            "1 <= a <= b <= c <= 10^9; a + b > c",
        ),
        ("repeat 300 { n k }", "1 <= k <= n <= 10^9; n % k == 0"),
        (
            "repeat 300 { s }",
            r#"chars(s, "a-c"); len(s) <= 8; increasing(s)"#,
        ),
        (
            "repeat 300 { s }",
            r#"matches(s, "(ab|cde)+"); 20 <= len(s) <= 30"#,
        ),
        (
            "s",
            r#"chars(s, "()"); len(s) <= 300; 2 * count(s, "(" per s) == len(s); s[1] == "(""#,
        ),
        ("a[300]", "0 <= a < 2^64; distinct(a)"),
        ("x y", "decimals(x, y, 6); 0 < x < y < 0.001"),
    ];
    for (layout, constraints) in formats {
        let format = format(layout, constraints);
        for shape in format.plain_shapes() {
            assert!(
                format.edge(&shape, &mut rng(2)).is_ok(),
                "{constraints}: {}",
                shape.name()
            );
        }
        for index in 0..10 {
            assert_eq!(
                format.random(index, &mut rng(index.into())).map(drop),
                Ok(()),
                "{constraints}"
            );
        }
    }
}

#[test]
fn a_hopeless_constraint_is_named() {
    let format = format("a b", "1 <= a, b <= 10^9; a*a == 2*b*b");
    let error = format.random(0, &mut rng(1)).unwrap_err();
    assert_eq!(error.origin, FormatPart::Constraint(1));
    assert_eq!(
        error.message,
        "found no input that satisfies `a*a == 2*b*b` after many tries"
    );
    assert!(format.edge(&format.plain_shapes()[0], &mut rng(1)).is_err());
}

#[test]
fn scales_bound_the_size() {
    let array = format("n k;a[n]", "1 <= n <= 5000; 1 <= a, k <= 10^9");
    let rng = &mut rng(3);
    for (scale, sizes) in SCALES
        .into_iter()
        .zip([1..=4, 1..=12, 1..=1000, 4500..=5000])
    {
        let heads: Vec<_> = (0..30)
            .map(|_| rows(&array.probe(scale, rng).unwrap()).remove(0))
            .collect();
        assert!(
            heads.iter().all(|head| sizes.contains(&head[0])),
            "{scale:?}"
        );
        assert_eq!(heads.iter().all(|head| head[1] <= 10), scale == Scale::Tiny);
    }
}

#[test]
fn probes_often_put_two_values_near_landmarks_at_once() {
    let (pair, rng) = (format("n k", "0 <= n, k <= 100000"), &mut rng(4));
    let probes: Vec<_> = (0..2000)
        .map(|_| rows(&pair.probe(Scale::Small, rng).unwrap()).remove(0))
        .collect();
    let hits =
        |test: fn(i64, i64) -> bool| probes.iter().filter(|pair| test(pair[0], pair[1])).count();
    assert!(hits(|n, k| (n - 50_000).abs() <= 3 && k >= 99_997) >= 8);
    assert!(hits(|n, k| n > 100 && (k - 2 * n).abs() <= 3) >= 20);
    assert!(hits(|n, k| n > 100 && (k - n).abs() <= 3) >= 50);
}

#[test]
fn bounds_are_the_attainable_ones() {
    let format = format(
        "n;repeat n { l r }",
        "1 <= n <= 9; n % 2 == 0; 0 <= l < r <= n; sum(r) <= 50",
    );
    let bounds: Vec<_> = format
        .bounds()
        .into_iter()
        .map(|bound| bound.description)
        .collect();
    let expected = [
        "n = 2 (lower bound)",
        "n = 8 (upper bound)",
        "l = 0 (lower bound)",
        "l = 7 (upper bound)",
        "r = 1 (lower bound)",
        "r = 8 (upper bound)",
        "sum(r) = 50 (upper bound)",
    ];
    assert_eq!(bounds, expected);
    assert_eq!(format.reached(b"2\n0 2\n1 2\n"), [0, 2]);
    assert_eq!(format.reached(b"invalid"), [0; 0]);
}
