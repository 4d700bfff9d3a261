//! Input formats of published problems: their edge cases are valid and reach every bound.

use std::collections::BTreeSet;

use super::{format, rng};

/// Makes shapes, smallest first, until every bound is reached; `maximum` must be among those bounds.
#[track_caller]
fn reaches(layout: &str, constraints: &str, maximum: &str) {
    let format = format(layout, constraints);
    let (bounds, shapes) = (format.bounds(), format.plain_shapes());
    assert!(
        bounds
            .iter()
            .any(|bound| bound.description == format!("{maximum} (upper bound)")),
        "{bounds:?}"
    );
    let names: BTreeSet<_> = shapes
        .iter()
        .map(|shape| shape.name().to_lowercase())
        .collect();
    assert!(names.len() == shapes.len());
    assert!(
        names
            .iter()
            .flat_map(|name| name.bytes())
            .all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c))
    );
    let mut open: BTreeSet<_> = (0..bounds.len()).collect();
    for (shape, seed) in shapes.iter().zip(0..) {
        let input = format.edge(shape, &mut rng(seed)).ok();
        let reached =
            format.reached(&input.unwrap_or_else(|| panic!("{} was not made", shape.name())));
        open.retain(|bound| !reached.contains(bound));
        if open.is_empty() {
            break;
        }
    }
    assert_eq!(
        open.iter()
            .map(|&bound| &bounds[bound].description)
            .collect::<Vec<_>>(),
        [""; 0]
    );
    for index in [0, 1, 5, 8] {
        assert_eq!(
            format.validate(&format.random(index, &mut rng(index.into())).unwrap()),
            Ok(())
        );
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

// From the statements of KTH Challenge 2019 to 2022.
formats! {
    kth_2019_assassins: "n m;repeat m { i j p }",
        "1 <= n <= 15; 0 <= m <= 1000; 1 <= i, j <= n; i != j; decimals(p, 6); 0 <= p <= 1", "m = 1000";
    kth_2019_espressobucks: "n m;repeat n { g }",
        r##"1 <= n, m <= 100; chars(g, ".#"); len(g) == m; count(g, ".") >= 1"##, "len(g) = 100";
    kth_2019_loorolls: "l n", "1 <= n <= l <= 10^10", "n = 10000000000";
    kth_2019_meowfactor2: "S", r#"chars(S, "a-z"); 1 <= len(S) <= 10^6"#, "len(S) = 1000000";
    kth_2019_peasoup: "n;repeat n {;k;name;repeat k { item };}",
        r#"1 <= n, k <= 10; matches(name, "[a-z]([a-z ]*[a-z])?"); matches(item, "[a-z]([a-z ]*[a-z])?");
        len(name), len(item) <= 100; distinct(name)"#, "len(item) = 100";
    kth_2019_skilifts: "n;repeat n { x y a }",
        "1 <= n <= 10^5; 0 <= x, y <= 10^5; 1 <= a <= 2; distinct(x, y)", "n = 100000";
    kth_2019_symmetricpolynomials: "n;a[n+1];m;b[m+1]",
        "0 <= n, m <= 10; abs(a), abs(b) <= 1000; n == 0 or a[1] != 0; m == 0 or b[1] != 0", "m = 10";
    kth_2019_typecharts: "n m;repeat m { i j c }",
        r#"1 <= n, m <= 10^5; 1 <= i, j <= n; chars(c, "x=+-"); len(c) == 1"#, "m = 100000";
    kth_2020_aijeopardy: "X", r#"matches(X, "[1-9][0-9]{0,99}|10{100}")"#, "len(X) = 101";
    kth_2020_bling: "d b f t0 t1 t2", "1 <= d <= 40; 0 <= b <= 500; 0 <= f, t0, t1, t2 <= 100", "t2 = 100";
    kth_2020_gaggle: "n;a[n as i]", "2 <= n <= 500_000; 1 <= a <= n; a[i] != i", "n = 500000";
    kth_2020_proofs: "n;repeat n { s }",
        r#"1 <= n <= 400_000; matches(s, "([A-Z]{1,5} ){0,5}-> [A-Z]{1,5}")"#, "n = 400000";
    kth_2020_winningthevote: "n;s", r#"1 <= n <= 5000; chars(s, "012"); len(s) == n"#, "len(s) = 5000";
    kth_2021_buslines: "n m", "2 <= n <= 100; 1 <= m <= 10^4", "m = 10000";
    kth_2021_costlycontest: "n m k t;s[n];d[m]",
        "1 <= k <= n <= 10^5; 1 <= m <= 100; 1 <= t, s, d <= 10^5", "k = 100000";
    kth_2021_dexsave: "d m;roll;k dice[k]",
        r#"0 <= d <= 30; abs(m) <= 10; matches(roll, "straight|(dis)?advantage"); 0 <= k <= 5; matches(dice, "[+-]d([3-9]|10)")"#,
        "k = 5";
    kth_2021_evenelectricity: "n r;repeat n { s w }",
        "1 <= n <= 10^5; 1 <= r <= 10^9; 0 <= s, w <= 10^9", "w = 1000000000";
    kth_2021_guessingcircle: "n;a[n]", "2 <= n <= 15_000; 1 <= a <= 15_000", "n = 15000";
    kth_2022_99problems: "N", "1 <= N <= 10^4; N % 100 != 99", "N = 10000";
    kth_2022_boxarrowdiagram: "N M;repeat M { U V };Q;repeat Q { oneof {;1 X;2 Y;} }",
        "1 <= N, M, Q <= 2*10^5; 1 <= U, V, Y <= N; 1 <= X <= M; distinct(X)", "Q = 200000";
    kth_2022_efficientbusrouting: "N;repeat N-1 { u v }", "3 <= N <= 2*10^5; tree(N, u, v)", "N = 200000";
    kth_2022_namegeneration: "N", "1 <= N <= 30000", "N = 30000";
    kth_2022_patrickstriangle: "Q;repeat Q { N K X }",
        "1 <= Q <= 2*10^5; 1 <= K <= N <= 10^6; 0 <= X < 10^9+7", "K = 1000000";
    kth_2022_spehrling: "s;t",
        r#"chars(s, "a-z"); chars(t, "a-z"); 1 <= len(s), len(t) <= 100"#, "len(t) = 100";
    kth_2022_thegreategghunt: "N;repeat N-1 { u v }", "1 <= N <= 2*10^5; tree(N, u, v)", "v = 200000";
}

// Kinds of format that those lack.
formats! {
    descending_array: "n k;a[n as i]", "1 <= k <= n <= 50; 0 <= a <= 100; a[i] >= a[i+1]", "k = 50";
    statements_from_a_list: "n;repeat n { s }",
        r#"1 <= n <= 150; matches(s, "X\+\+|\+\+X|X--|--X")"#, "n = 150";
    cases_under_a_sum_cap: "t;repeat t {;n;a[n];}",
        "1 <= t <= 10^4; 1 <= n <= 2*10^5; 1 <= a <= n; sum(n) <= 2*10^5", "sum(n) = 200000";
    all_numbers_but_one: "n;a[n-1]", "2 <= n <= 2*10^5; 1 <= a <= n; distinct(a)", "a = 200000";
    maze_with_one_start_and_one_goal: "n m;repeat n { g }",
        r##"1 <= n, m <= 1000; chars(g, ".#AB"); len(g) == m; count(g, "A") == 1; count(g, "B") == 1"##, "n = 1000";
    updates_and_range_queries: "n q;x[n];repeat q { oneof {;1 k u;2 a b;} }",
        "1 <= n, q <= 2*10^5; 1 <= x, u <= 10^9; 1 <= k <= n; 1 <= a <= b <= n", "q = 200000";
    simple_graph: "n m;repeat m { a b }",
        "1 <= n <= 10^5; 1 <= m <= 2*10^5; simple(n, a, b)", "m = 200000";
    permutation: "n;x[n]", "1 <= n <= 2*10^5; permutation(x)", "x = 200000";
    weights_within_a_capacity: "N W;repeat N { w v }",
        "1 <= N <= 100; 1 <= W <= 10^5; 1 <= w <= W; 1 <= v <= 10^9", "w = 100000";
    odd_count_of_probabilities: "N;p[N]", "1 <= N <= 2999; N % 2 == 1; decimals(p, 2); 0 < p < 1", "p = 0.99";
    number_of_many_digits: "K;D", r#"matches(K, "[1-9][0-9]*"); len(K) <= 10000; 1 <= D <= 100"#, "len(K) = 10000";
    symmetric_matrix: "N;repeat N as i { a[N as j] }",
        "1 <= N <= 16; abs(a) <= 10^9; a[i][i] == 0; a[i][j] == a[j][i]", "a = 1000000000";
    increasing_array: "N C;h[N]", "2 <= N <= 2*10^5; 1 <= C <= 10^12; 1 <= h <= 10^6; increasing(h)", "N = 200000";
    tree_by_parents: "N;A[N-1 as i]", "2 <= N <= 2*10^5; 1 <= A[i] <= i", "A = 199999";
    line_of_words: "s", r#"matches(s, " ?[A-Za-z]+( [A-Za-z]+)* ?"); len(s) <= 10^6"#, "len(s) = 1000000";
    connected_weighted_graph: "V E;repeat E { A B C }",
        "1 <= V <= 10000; 1 <= E <= 100000; abs(C) <= 10^6; connected(V, A, B)", "E = 100000";
    triangle: "n;repeat n as i { a[i] }", "1 <= n <= 500; 0 <= a <= 9999", "n = 500";
    grids_until_a_sentinel: "repeat until \"0 0\" {;w h;repeat h { a[w] };}",
        "1 <= w, h <= 50; 0 <= a <= 1", "h = 50";
    counted_rows_until_a_sentinel: "repeat until \"0\" { k s[k] }", "6 < k < 13; 1 <= s <= 49; increasing(s)", "k = 12";
    named_commands: "N;repeat N { oneof {;\"push\" X;\"pop\";\"size\";\"empty\";\"top\";} }",
        "1 <= N <= 10000; 1 <= X <= 100000", "X = 100000";
    pairs_until_the_end: "repeat until eof { A B }", "0 < A, B < 10", "B = 9";
}
