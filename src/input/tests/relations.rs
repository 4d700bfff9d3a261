//! `all`, `any`, `in`, `balanced` and `disjoint`, held against checks that try every pair.

use std::collections::BTreeSet;

use super::{edge, format, rng, rows, text, try_format};
use crate::input::choices::Choices;
use crate::input::{Format, Trial};

const PAIRS: &str = "n;repeat n { a b }";

type Table = [Vec<i64>];
type Check = fn(&Table) -> bool;

fn all(t: &Table, holds: fn(usize, usize, &[i64], &[i64]) -> bool) -> bool {
    (0..t.len()).all(|i| (0..t.len()).all(|j| holds(i, j, &t[i], &t[j])))
}

fn any(t: &Table, holds: fn(usize, usize, &[i64], &[i64]) -> bool) -> bool {
    (0..t.len()).all(|i| (0..t.len()).any(|j| holds(i, j, &t[i], &t[j])))
}

/// The generator builds each of these at full size.
pub const BUILT: [(&str, Check); 13] = [
    ("all(j < i: a[j] != 2*a[i])", |t| {
        all(t, |i, j, x, y| j >= i || y[0] != 2 * x[0])
    }),
    ("all(j > i: a[j] != b[i])", |t| {
        all(t, |i, j, x, y| j <= i || y[0] != x[1])
    }),
    ("all(j != i: a[i] + a[j] != 7)", |t| {
        all(t, |i, j, x, y| j == i || x[0] + y[0] != 7)
    }),
    ("all(j < i: a[j] < a[i])", |t| {
        all(t, |i, j, x, y| j >= i || y[0] < x[0])
    }),
    ("all(j < i: a[j] != a[i])", |t| {
        all(t, |i, j, x, y| j >= i || y[0] != x[0])
    }),
    ("all(j < i: a[j] != a[i] or b[j] == b[i])", |t| {
        all(t, |_, _, x, y| y[0] != x[0] || y[1] == x[1])
    }),
    ("any(j != i: a[j] == a[i])", |t| {
        any(t, |i, j, x, y| j != i && y[0] == x[0])
    }),
    ("any(j != i: a[j] == b[i] and b[j] == a[i])", |t| {
        any(t, |i, j, x, y| j != i && y[0] == x[1] && y[1] == x[0])
    }),
    ("i == 1 or any(j < i: a[j] == b[i])", |t| {
        any(t, |i, j, x, y| i == 0 || (j < i && y[0] == x[1]))
    }),
    ("b in a", |t| any(t, |_, _, x, y| y[0] == x[1])),
    ("b not in a", |t| all(t, |_, _, x, y| y[0] != x[1])),
    ("disjoint(a, b)", |t| {
        all(t, |i, j, x, y| {
            x[0] <= x[1] && (i == j || x[1] < y[0] || y[1] < x[0])
        })
    }),
    ("disjoint(a, b - 1)", |t| {
        all(t, |i, j, x, y| {
            x[0] < x[1] && (i == j || x[1] <= y[0] || y[1] <= x[0])
        })
    }),
];

pub const CHECKED: [(&str, Check); 6] = [
    ("all(j < i: abs(a[j] - a[i]) >= 2)", |t| {
        all(t, |i, j, x, y| j >= i || (y[0] - x[0]).abs() >= 2)
    }),
    ("all(j <= i: a[j] != b[i] and b[j] < 6)", |t| {
        all(t, |i, j, x, y| j > i || (y[0] != x[1] && y[1] < 6))
    }),
    ("any(j >= i: b[j] > a[i])", |t| {
        any(t, |i, j, x, y| j >= i && y[1] > x[0])
    }),
    ("any(j: a[j] == b or b[j] == b + 1)", |t| {
        any(t, |_, _, x, y| y[0] == x[1] || y[1] == x[1] + 1)
    }),
    ("not any(j != i: a[j] * a[i] == 6)", |t| {
        all(t, |i, j, x, y| j == i || x[0] * y[0] != 6)
    }),
    ("all(j < i: a[j] % b[j] != a[i])", |t| {
        all(t, |i, j, x, y| j >= i || (y[1] != 0 && y[0] % y[1] != x[0]))
    }),
];

fn shrunk(format: &Format, input: &[u8], fails: impl Fn(&[u8]) -> bool) -> String {
    let mut best = input.to_vec();
    format.shrink(input, Default::default(), &mut |candidate| {
        if fails(candidate) {
            best = candidate.to_vec();
            Trial::Fails
        } else {
            Trial::Passes
        }
    });
    text(&best).to_owned()
}

#[test]
fn validation_agrees_with_trying_every_pair() {
    let rng = &mut rng(7);
    for (rule, check) in BUILT.into_iter().chain(CHECKED) {
        let format = format(
            "n;repeat n as i { a b }",
            &format!("1 <= n <= 4; 0 <= a, b <= 7; {rule}"),
        );
        let mut outcomes = BTreeSet::new();
        for _ in 0..300 {
            let (n, values) = (1 + rng.below(4), 2 + rng.below(7));
            let lines: String = (0..n)
                .map(|_| format!("{} {}\n", rng.below(values), rng.below(values)))
                .collect();
            let input = format!("{n}\n{lines}");
            let is_valid = format.validate(input.as_bytes()).is_ok();
            assert_eq!(
                is_valid,
                check(&rows(input.as_bytes())[1..]),
                "{rule}: {input}"
            );
            outcomes.insert(is_valid);
        }
        assert_eq!(outcomes.len(), 2, "{rule}");
    }
}

#[test]
fn common_forms_are_built_at_full_size_where_values_are_scarce_or_plentiful() {
    for (rule, check) in BUILT {
        for most in [400, 1_000_000_000] {
            let format = format(
                PAIRS,
                &format!("1 <= n <= 300; 1 <= a, b <= {most}; {rule}"),
            );
            for name in ["max-random", "max-all-min", "max-all-max"] {
                let table = &rows(&edge(&format, name))[1..];
                assert!(table.len() == 300 && check(table), "{rule}: {name}");
                let different = BTreeSet::from_iter(table).len();
                assert!(
                    name != "max-random" || different > 100,
                    "{rule}: {different}"
                );
            }
        }
    }
}

#[test]
fn a_long_loop_is_not_searched_pair_by_pair() {
    let bounds = "1 <= n <= 10^5; 1 <= a, b <= 10^9";
    for (rule, _) in BUILT
        .into_iter()
        .chain([CHECKED[0], CHECKED[2], CHECKED[3]])
    {
        format(
            PAIRS.replace("n {", "n as i {").as_str(),
            &format!("{bounds}; {rule}"),
        );
    }
    let error = try_format(
        PAIRS,
        &format!("{bounds}; all(j < i: gcd(a[j], a[i]) == 1)"),
    )
    .unwrap_err();
    assert_eq!(
        error.message,
        "this would try 10000000000 pairs of rows, and the limit is 25000000"
    );
}

/// The layout and constraints of cases whose rows are tried pair by pair where `x` agrees.
pub const KEYED: [&str; 2] = [
    "t;repeat t {;n;repeat n { x y };}",
    "1 <= t <= 9; 1 <= n <= 10^5; 1 <= x, y <= 10^9; all(j < i: x[j] != x[i] or y[i] * y[j] != 2)",
];

/// Returns a valid input with this many cases, each of which has 13,002,450 such pairs.
pub fn crowded(cases: usize) -> String {
    let case = format!("5100\n{}", "1 1\n".repeat(5100));
    format!("{cases}\n{}", case.repeat(cases))
}

pub const TOO_MANY_PAIRS: &str = "cannot check `all(j < i: x[j] != x[i] or y[i] * y[j] != 2)`: it would try over 25000000 pairs of rows; check it in a `validator` program";

#[test]
fn the_cases_of_an_input_share_one_limit_of_pairs() {
    format(KEYED[0], KEYED[1])
        .takes(&crowded(1))
        .says(&crowded(2), TOO_MANY_PAIRS);
}

#[test]
fn an_edge_case_with_too_many_pairs_is_left_out() {
    let rule = "all(j < i: a[j] != a[i] or b[i] * b[j] != 2)";
    let format = format(PAIRS, &format!("1 <= n <= 10^5; 1 <= a, b <= 10^9; {rule}"));
    assert_eq!(rows(&edge(&format, "max-random")).len(), 100_001);
    let shapes = format.shapes();
    let equal = shapes.iter().find(|it| it.name() == "max-all-min").unwrap();
    let error = format.edge(equal, &mut super::rng(1)).unwrap_err();
    assert!(error.message.contains(rule), "{error}");
}

#[test]
fn membership_is_built_whichever_comes_first() {
    let bounds = "1 <= n <= 200; 1 <= s, q <= 10^9; q in s";
    for extra in [
        "",
        "distinct(q)",
        "sorted(q)",
        "distinct(s)",
        "increasing(s)",
    ] {
        for (layout, s, q) in [("n;s[n];q[n]", 1, 2), ("n;q[n];s[n]", 2, 1)] {
            let table = rows(&edge(
                &format(layout, &format!("{bounds}; {extra}")),
                "max-random",
            ));
            assert!(
                table[q].iter().all(|q| table[s].contains(q)),
                "{layout} {extra}"
            );
            assert!(
                BTreeSet::from_iter(&table[q]).len() > 100,
                "{layout} {extra}"
            );
        }
    }
    for extra in ["", "distinct(s)", "sorted(s)"] {
        let table = rows(&edge(
            &format("n q;s[n]", &format!("{bounds}; {extra}")),
            "max-random",
        ));
        assert!(
            table[1].len() == 200 && table[1].contains(&table[0][1]),
            "{extra}"
        );
    }
}

#[test]
fn names_are_looked_up_among_earlier_rows_of_a_case() {
    let layout = r#"t;repeat t {;n;repeat n {;oneof {;"add" s;"ask" q;};};}"#;
    let rules =
        r#"1 <= t <= 3; 1 <= n <= 99; matches(s, q, "[a-z]{1,9}"); any(j < i: s[j] == q[i])"#;
    let format = format(layout, rules);
    format.takes("1\n2\nadd x\nask x\n").says(
        "2\n1\nadd x\n1\nask x\n",
        r#"line 5: q[2][1] = "x" (length 1) breaks `any(j < i: s[j] == q[i])`: no earlier row matches it"#,
    );
    let input = edge(&format, "max-random");
    assert!(text(&input).matches("ask").count() > 30);
}

#[test]
fn a_failure_names_both_rows() {
    let bounds = "1 <= n <= 5; 1 <= a, b <= 9";
    format(PAIRS, &format!("{bounds}; all(j < i: a[j] != 2*a[i])")).says(
        "3\n4 1\n5 1\n2 1\n",
        "line 4: a[1] = 4, a[3] = 2 breaks `all(j < i: a[j] != 2*a[i])`: these cannot stand together",
    );
    format(PAIRS, &format!("{bounds}; disjoint(a, b)")).says(
        "2\n5 9\n1 5\n",
        "line 3: a[2] = 1, b[2] = 5 breaks `disjoint(a, b)`: it overlaps a[1] = 5, b[1] = 9",
    );
}

#[test]
fn shrinking_keeps_matches_and_intervals() {
    let is_large = |input: &[u8]| rows(input)[1..].iter().any(|row| row[0] >= 50);
    let least = |rule: &str| {
        let format = format(PAIRS, &format!("1 <= n <= 40; 1 <= a, b <= 200; {rule}"));
        shrunk(&format, &edge(&format, "max-random"), is_large)
    };
    assert_eq!(least("any(j != i: a[j] == a[i])"), "2\n50 1\n50 1\n");
    assert_eq!(least("b in a"), "1\n50 50\n");
    assert_eq!(least("disjoint(a, b)"), "1\n50 50\n");
}

#[test]
fn intervals_touch_and_fill_their_range() {
    let format = format(
        "n m;repeat n { l r }",
        "1 <= n, m <= 500; 1 <= l < r <= m; disjoint(l, r)",
    );
    let mut table = rows(&edge(&format, "max-random"));
    assert_eq!(table.remove(0), [250, 500]);
    let format = super::format(PAIRS, "1 <= n <= 500; 1 <= a, b <= 10^9; disjoint(a, b)");
    let mut table = rows(&edge(&format, "max-wide")).split_off(1);
    table.sort();
    assert!(table.windows(2).all(|pair| pair[0][1] + 1 == pair[1][0]));
    assert_eq!(
        (table.len(), table[0][0], table[499][1]),
        (500, 1, 1_000_000_000)
    );
}

fn cancels_out(text: &str) -> bool {
    let shorter = text.replace("()", "").replace("[]", "");
    text.is_empty() || (shorter != text && cancels_out(&shorter))
}

#[test]
fn brackets_are_valid_if_they_cancel_out() {
    let (format, rng) = (
        format("s", r#"balanced(s, "()[]"); len(s) <= 60"#),
        &mut rng(3),
    );
    for _ in 0..3000 {
        let line: String = (0..=rng.below(6))
            .map(|_| rng.one_of(&['(', ')', '[', ']']))
            .collect();
        assert_eq!(
            format.validate(format!("{line}\n").as_bytes()).is_ok(),
            cancels_out(&line),
            "{line}"
        );
    }
    for index in 0..30 {
        assert!(cancels_out(
            text(&format.random(index, rng).unwrap()).trim_end()
        ));
    }
    format.says(
        "([)]\n",
        r#"line 1: s = "([)]" (length 4) breaks `balanced(s, "()[]")`: character 3, ")", does not fit character 2"#,
    );
}

#[test]
fn brackets_reach_both_extremes_and_shrink() {
    let format = format("n;s", "1 <= n <= 201; len(s) == n; balanced(s)");
    let deepest = format!("200\n{}{}\n", "(".repeat(100), ")".repeat(100));
    assert_eq!(text(&edge(&format, "max-all-min")), deepest);
    assert_eq!(
        text(&edge(&format, "max-all-max")),
        format!("200\n{}\n", "()".repeat(100))
    );
    let is_deep = |input: &[u8]| text(input).contains("(((");
    assert_eq!(
        shrunk(&format, &edge(&format, "max-random"), is_deep),
        "6\n((()))\n"
    );
}

#[test]
fn intervals_of_a_least_length_fit_at_either_end() {
    let format = format(
        PAIRS,
        "1 <= n <= 50; 1 <= a, b <= 1000; b - a + 1 >= 10; disjoint(a, b)",
    );
    for name in ["max-all-min", "max-all-max"] {
        let table = &rows(&edge(&format, name))[1..];
        assert!(table.len() == 50 && table.iter().all(|row| row[1] - row[0] >= 9));
    }
}

#[test]
fn a_misplaced_search_is_explained() {
    let faults = [
        (
            "all(j < n: a[j] != a)",
            "this is not the index of the searched loop",
        ),
        (
            "all(j < i: a[i] != j)",
            "`j` must subscript the values of one loop",
        ),
        ("all(a > 0)", "expected a name, found `0`"),
        ("a in n", "this is not a value in an array or a `repeat`"),
        (
            "count(a in b) == 1",
            "this cannot be part of a larger expression",
        ),
        ("disjoint(a, 2*b)", "wrong arguments for `disjoint`"),
    ];
    for (constraint, message) in faults {
        assert_eq!(try_format(PAIRS, constraint).unwrap_err().message, message);
    }
}
