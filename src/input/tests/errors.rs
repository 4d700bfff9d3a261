//! Faulty formats: where the error points, and what it says.

use super::{split, try_format};
use crate::input::{Format, FormatPart};

/// The error as `the text pointed at: message (help)`.
#[track_caller]
fn error(layout: &str, constraints: &str) -> String {
    let error = try_format(layout, constraints)
        .map(drop)
        .expect_err(constraints);
    let source = match error.origin {
        FormatPart::Layout => layout,
        FormatPart::Constraint(index) => split(constraints)[index],
    };
    let help = error
        .help
        .map(|help| format!(" ({help})"))
        .unwrap_or_default();
    format!("{}: {}{help}", &source[error.span], error.message)
}

#[track_caller]
fn starts(layout: &str, constraints: &str, expected: &str) {
    let found = error(layout, constraints);
    assert!(found.starts_with(expected), "{found}");
}

#[test]
fn unknown_names_get_a_suggestion() {
    assert_eq!(
        error("size", "1 <= szie <= 9"),
        "szie: unknown name `szie` (did you mean `size`?)"
    );
    assert_eq!(
        error("m n", "1 <= N <= 9"),
        "N: unknown name `N` (did you mean `n`?)"
    );
    assert_eq!(
        error("a[3]", "1 <= ai <= 9"),
        "ai: unknown name `ai` (did you mean `a`?)"
    );
    assert_eq!(
        error("a[3]", "distnct(a)"),
        "distnct(a): unknown function `distnct` (did you mean `distinct`?)"
    );
    starts(
        "a[n];n",
        "",
        "n: unknown name `n` (a count can use only names that come before it)",
    );
}

#[test]
fn slips_of_notation() {
    starts(
        "n",
        "1 <= n, 5 <= 9 or n, 5 > 1",
        "5: a number stands in a list of names",
    );
    starts(
        "n",
        "1 <= 2nd <= 9",
        "2n: a letter follows this number directly",
    );
    starts(
        "n",
        "1 <= n <= 10**9",
        "*: expected a number or a name, found `*` (write a power as `10^9`)",
    );
    starts(
        "n",
        "1 <= n <=",
        ": expected a number or a name, found the end",
    );
    starts("n", "n + 1", "n + 1: this is not a condition");
    starts("n, m", "", ",: expected a name, a number or a quoted word");
    starts("n;a[n][n]", "", "[: an array has one length");
    starts("n;repeat n {;a", "", ": expected `}`, found the end");
    starts("", "", ": the layout is empty");
}

#[test]
fn contradictions() {
    assert_eq!(
        error("n", "1 <= n <= 9; n >= 10"),
        "n >= 10: the constraints contradict each other: no value of `n` fits (it must also satisfy `1 <= n <= 9`)"
    );
    starts(
        "n;a[n]",
        "0 <= n <= 9; 5 <= a <= 3",
        "5 <= a <= 3: the constraints contradict",
    );
    starts(
        "a b",
        "1 <= a, b <= 10^18; a < b; b < a",
        "b < a: the constraints contradict",
    );
    starts(
        "a[5]",
        "1 <= a <= 4; distinct(a)",
        "distinct(a): the constraints contradict",
    );
    starts(
        "n;repeat n { u v }",
        "1 <= n <= 9; tree(n, u, v)",
        "tree(n, u, v): `tree(n, u, v)` can never hold",
    );
    assert!(error("t;a[t]", "5 <= t, a <= 9; sum(a) <= 24").contains("contradict"));
    assert!(error("s", r#"matches(s, "abc"); len(s) == 2"#).contains("no value of `len(s)` fits"));
}

#[test]
fn unbounded_and_overflowing_values() {
    assert_eq!(
        error("n k", "1 <= n <= 9; k >= 0"),
        "k: `k` has no upper bound (add a constraint such as `1 <= k <= 100`)"
    );
    starts("n k", "1 <= k <= n", "n: `n` has no upper bound");
    starts("n", "n <= 9", "n: `n` has no lower bound");
    starts("s", r#"chars(s, "a-z")"#, "s: `len(s)` has no upper bound");
    starts("n", "0 <= n <= 10^31", "0 <= n <= 10^31: `n` overflows");
    starts("n", "0 <= n <= 10^100", "0 <= n <= 10^100: `n` overflows");
    starts("n", "0 <= n <= 10^10^10", "10^10^10: this number overflows");
    starts("n", "0 <= n <= 9 / 0", "0: this divides by zero");
}

#[test]
fn limits_of_size_and_nesting() {
    starts(
        "n;a[n]",
        "1 <= n, a <= 10^9",
        "a[n]: this can make an input of more than 50000000",
    );
    let cases = "t;repeat t {;n;a[n];}";
    starts(
        cases,
        "1 <= t, n, a <= 10^5",
        "a: this can make an input of more than",
    );
    assert!(try_format(cases, "1 <= t, n, a <= 10^5; sum(n) <= 10^5").is_ok());
    assert!(try_format("n m;repeat n { a[m] }", "1 <= n, m, a <= 10^5; n*m <= 10^6").is_ok());
    let nested = format!("{}a{}", "repeat 1 {".repeat(9), "}".repeat(9));
    starts(
        &nested,
        "",
        "repeat 1: loops and arrays are nested more than 8 deep",
    );
    starts(
        "n",
        &format!("{}n{} == 1", "(".repeat(99), ")".repeat(99)),
        "(: this is nested more than 24 deep",
    );
    starts(&"1 ".repeat(100_000), "", "1: this is too long");
    assert!(Format::parse("n", &["n == 1"; 201]).is_err());
    starts(
        "s",
        r#"matches(s, "[ab]*a[ab]{30}")"#,
        r#""[ab]*a[ab]{30}": this pattern is too complex"#,
    );
}

#[test]
fn later_values_that_a_size_limits_do_not_count_as_sizes() {
    let constraints = "1 <= t <= 4; 2 <= n <= 12; -20 <= x < y <= 50; x*y <= n; tree(n, u, v)";
    assert_eq!(
        try_format("t;repeat t {;n;x y;repeat n-1 { u v };}", constraints).map(drop),
        Ok(())
    );
}

#[test]
fn misplaced_names_and_words() {
    starts(
        "a[2];b[2]",
        "a <= b",
        "a <= b: this relates values from two separate loops",
    );
    starts(
        "repeat 2 { u };repeat 2 { u }",
        "",
        "u: `u` already names something in another scope",
    );
    starts(
        "repeat 2 { k };a[k]",
        "",
        "k: this count has no single value",
    );
    starts(
        "oneof {;a b;c d;}",
        "",
        "c d: this reads like an earlier branch",
    );
    starts("repeat until eof { a };b", "", "b: nothing can follow");
    starts(
        "a b",
        "distinct(a, b)",
        "distinct(a, b): this needs values in an array",
    );
    starts(
        "a[2]",
        "not sorted(a)",
        "sorted(a): `sorted` must stand on its own",
    );
    starts("a[2]", "a[1][1] == 0", "a: `a` has more subscripts");
    starts("s", "len(s) <= 9", "s: this is not a string of the input");
    starts(
        "s",
        r#"chars(s, "a"); s <= 9"#,
        "s <= 9: this compares text with a number",
    );
    starts("s k", r#"chars(s, "a ")"#, "s: `s` may hold spaces");
    starts(
        "s",
        r#"chars(s, "z-a")"#,
        r#""z-a": the range `z-a` runs backwards"#,
    );
    starts(
        "s",
        r#"matches(s, "(a")"#,
        r#""(a": this is not a regular expression: unclosed group"#,
    );
    starts("x;a[x]", "decimals(x, 2)", "x: this must be an integer");
}

#[test]
fn what_cannot_be_read_of_a_statement_is_named() {
    let faults = [
        (
            r"1 \le N \le \sqrt{9}",
            r"\sqrt: the TeX command `\sqrt` cannot be read (square",
        ),
        (
            r"A_1 < \dots < A_N",
            r"\dots: the TeX command `\dots` cannot be read (write a list",
        ),
        (
            r"1 \\le N",
            r"\\: the TeX command `\\` cannot be read (between single quotes",
        ),
        (
            "N is an integer",
            "is: expected an operator or the end, found `is` (a constraint is",
        ),
        (
            r"A_i \ne A_j",
            "A_j: `i` and `j` run through the same loop (write `distinct(a)`",
        ),
        (
            r"A_i \le C_i",
            r"A_i \le C_i: one index runs through two loops of different lengths",
        ),
        ("A_0 = 1", "A_0: positions are counted from 1"),
        (
            "A_i < 5 (0 <= i < N)",
            "(0 <= i < N): positions are counted from 1",
        ),
        ("N_i < 5", "N_i: `N` has no loop for this subscript"),
        ("NM < 5", "NM: unknown name `NM` (write a product as `N*M`)"),
        ("M < 9/2N", "N: this may or may not belong to the divisor"),
        (
            "1<=N<=5,100<=M<=9999",
            "5,100: `5,100` may be one number or several",
        ),
        (
            r"\sum_{i=2}^N A_i < 9",
            r"\sum_{i=2}^N A_i: this sum does not run through one",
        ),
    ];
    for (constraint, message) in faults {
        starts("N M;A[N];C[M]", constraint, message);
    }
}
