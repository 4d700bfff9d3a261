//! Input formats of published problems: their edge cases are valid and reach every bound.

use std::collections::BTreeSet;

use super::{format, rng};

/// Makes shapes, smallest first, until every bound is reached; `maximum` must be among those bounds.
#[track_caller]
fn reaches(layout: &str, constraints: &str, maximum: &str) {
    let format = format(layout, constraints);
    let (bounds, shapes) = (format.bounds(), format.shapes());
    assert!(bounds.iter().any(|bound| bound.description == format!("{maximum} (upper bound)")), "{bounds:?}");
    let names: BTreeSet<_> = shapes.iter().map(|shape| shape.name().to_lowercase()).collect();
    assert!(shapes.len() <= 60 && names.len() == shapes.len());
    assert!(
        names.iter().flat_map(|name| name.bytes()).all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c))
    );
    let mut open: BTreeSet<_> = (0..bounds.len()).collect();
    for (shape, seed) in shapes.iter().zip(0..) {
        let input = format.edge(shape, &mut rng(seed)).unwrap();
        let reached = format.reached(&input.unwrap_or_else(|| panic!("{} was not made", shape.name())));
        open.retain(|bound| !reached.contains(bound));
        if open.is_empty() {
            break;
        }
    }
    assert_eq!(open.iter().map(|&bound| &bounds[bound].description).collect::<Vec<_>>(), [""; 0]);
    for index in [0, 1, 5, 8] {
        assert_eq!(format.validate(&format.random(index, &mut rng(index.into())).unwrap()), Ok(()));
    }
}

macro_rules! formats {
    ($($name:ident: $layout:expr, $constraints:expr, $maximum:expr;)*) => {
        $(#[test]
        fn $name() {
            reaches($layout, $constraints, $maximum);
        })*
    };
}

formats! {
    codeforces_1a_theatre_square: "n m a", "1 <= n, m, a <= 10^9", "a = 1000000000";
    codeforces_71a_way_too_long_words: "n;repeat n { w }",
        r#"1 <= n <= 100; chars(w, "a-z"); 1 <= len(w) <= 100"#, "len(w) = 100";
    codeforces_158a_next_round: "n k;a[n as i]", "1 <= k <= n <= 50; 0 <= a <= 100; a[i] >= a[i+1]", "k = 50";
    codeforces_282a_bit_plus_plus: "n;repeat n { s }",
        r#"1 <= n <= 150; matches(s, "X\+\+|\+\+X|X--|--X")"#, "n = 150";
    codeforces_1360b_honest_coach: "t;repeat t {;n;s[n];}",
        "1 <= t <= 1000; 2 <= n <= 50; 1 <= s <= 1000", "t = 1000";
    codeforces_1520d_same_differences: "t;repeat t {;n;a[n];}",
        "1 <= t <= 10^4; 1 <= n <= 2*10^5; 1 <= a <= n; sum(n) <= 2*10^5", "sum(n) = 200000";
    cses_1083_missing_number: "n;a[n-1]", "2 <= n <= 2*10^5; 1 <= a <= n; distinct(a)", "a = 200000";
    cses_1192_counting_rooms: "n m;repeat n { g }",
        r##"1 <= n, m <= 1000; chars(g, ".#"); len(g) == m"##, "len(g) = 1000";
    cses_1193_labyrinth: "n m;repeat n { g }",
        r##"1 <= n, m <= 1000; chars(g, ".#AB"); len(g) == m; count(g, "A") == 1; count(g, "B") == 1"##, "n = 1000";
    cses_1131_tree_diameter: "n;repeat n-1 { a b }", "1 <= n <= 2*10^5; tree(n, a, b)", "b = 200000";
    cses_1648_dynamic_range_sum_queries: "n q;x[n];repeat q { oneof {;1 k u;2 a b;} }",
        "1 <= n, q <= 2*10^5; 1 <= x, u <= 10^9; 1 <= k <= n; 1 <= a <= b <= n", "q = 200000";
    cses_1666_building_roads: "n m;repeat m { a b }",
        "1 <= n <= 10^5; 1 <= m <= 2*10^5; simple(n, a, b)", "m = 200000";
    cses_2216_collecting_numbers: "n;x[n]", "1 <= n <= 2*10^5; permutation(x)", "x = 200000";
    cses_2194_minimum_euclidean_distance: "n;repeat n { x y }",
        "2 <= n <= 2*10^5; -10^9 <= x, y <= 10^9; distinct(x, y)", "y = 1000000000";
    atcoder_dp_d_knapsack: "N W;repeat N { w v }",
        "1 <= N <= 100; 1 <= W <= 10^5; 1 <= w <= W; 1 <= v <= 10^9", "w = 100000";
    atcoder_dp_i_coins: "N;p[N]", "1 <= N <= 2999; N % 2 == 1; decimals(p, 2); 0 < p < 1", "p = 0.99";
    atcoder_dp_s_digit_sum: "K;D", r#"matches(K, "[1-9][0-9]*"); len(K) <= 10000; 1 <= D <= 100"#, "len(K) = 10000";
    atcoder_dp_u_grouping: "N;repeat N as i { a[N as j] }",
        "1 <= N <= 16; abs(a) <= 10^9; a[i][i] == 0; a[i][j] == a[j][i]", "a = 1000000000";
    atcoder_dp_z_frog: "N C;h[N]", "2 <= N <= 2*10^5; 1 <= C <= 10^12; 1 <= h <= 10^6; increasing(h)", "N = 200000";
    atcoder_abc163_c_management: "N;A[N-1 as i]", "2 <= N <= 2*10^5; 1 <= A[i] <= i", "A = 199999";
    baekjoon_1152_word_count: "s", r#"matches(s, " ?[A-Za-z]+( [A-Za-z]+)* ?"); len(s) <= 10^6"#, "len(s) = 1000000";
    baekjoon_1197_minimum_spanning_tree: "V E;repeat E { A B C }",
        "1 <= V <= 10000; 1 <= E <= 100000; abs(C) <= 10^6; connected(V, A, B)", "E = 100000";
    baekjoon_1932_integer_triangle: "n;repeat n as i { a[i] }", "1 <= n <= 500; 0 <= a <= 9999", "n = 500";
    baekjoon_4963_number_of_islands: "repeat until \"0 0\" {;w h;repeat h { a[w] };}",
        "1 <= w, h <= 50; 0 <= a <= 1", "h = 50";
    baekjoon_6603_lotto: "repeat until \"0\" { k s[k] }", "6 < k < 13; 1 <= s <= 49; increasing(s)", "k = 12";
    baekjoon_10828_stack: "N;repeat N { oneof {;\"push\" X;\"pop\";\"size\";\"empty\";\"top\";} }",
        "1 <= N <= 10000; 1 <= X <= 100000", "X = 100000";
    baekjoon_10951_a_plus_b: "repeat until eof { A B }", "0 < A, B < 10", "B = 9";
}
