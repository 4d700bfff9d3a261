//! What each constraint accepts, and what it says about the rest.

use super::format;

#[test]
fn arithmetic() {
    let holds = |constraint: &str, input: &str| {
        let format = format("a b", &format!("-10^18 <= a, b <= 10^18; {constraint}"));
        format.validate(format!("{input}\n").as_bytes()).is_ok()
    };
    assert!(holds("a == 2^3^2 and b == -2^2", "512 -4"));
    assert!(holds("a / 2 == -4 and a % 2 == 1 and 7 % b == -1", "-7 -2"));
    assert!(holds(
        "a ≥ 1e6 and a × b ≠ 0 and b ≤ 100_000",
        "1000000 100000"
    ));
    assert!(holds(
        "min(a, b, 3) == 3 and max(a, b) == 9 and abs(a - b) == 4",
        "5 9"
    ));
    assert!(holds("not a > b or a == 7", "7 1") && !holds("not a > b or a == 7", "8 1"));
    assert!(holds("b == 0 or a % b == 0", "5 0") && !holds("a % b == 0", "5 0"));
    let big = "1000000000000000000 999999999999999999";
    assert!(holds("a*a*a - b*a*a == a^2", big) && !holds("a*a*a <= b*a*a", big));
    assert!(holds("a*a*b < 10^54", big) && !holds("a*a*a < 10^54", big));
}

#[test]
fn subscripts() {
    format(
        "n;a[n as j]",
        "1 <= n, a <= 5; a[j] != a[j-1]; a[1] == 1; a[9] == 2",
    )
    .takes("3\n1 2 1\n")
    .says(
        "3\n1 2 2\n",
        "line 2: a[3] = 2 breaks `a[j] != a[j-1]`, where a[2] = 2",
    )
    .says("1\n2\n", "line 2: a[1] = 2 breaks `a[1] == 1`");
    format(
        "n;repeat n as i { a[n as j] }",
        "1 <= n, a <= 5; a[i][j] == a[j][i]",
    )
    .takes("2\n1 2\n2 3\n")
    .says(
        "2\n1 2\n4 3\n",
        "line 3: a[2][1] = 4 breaks `a[i][j] == a[j][i]`, where a[1][2] = 2",
    );
    format("a[2 as i];b[2]", "1 <= a, b <= 5; a[i] <= b[i]")
        .takes("1 4\n1 5\n")
        .says(
            "1 4\n5 3\n",
            "line 2: b[2] = 3 breaks `a[i] <= b[i]`, where a[2] = 4",
        );
}

#[test]
fn sequences() {
    let array = |word: &str| format("a[3]", &format!("1 <= a <= 9; {word}"));
    array("distinct(a)").takes("3 1 2\n").says(
        "3 1 3\n",
        "line 1: a[3] = 3 breaks `distinct(a)`: it repeats a[1]",
    );
    array("sorted(a)").takes("1 1 2\n").says(
        "1 3 2\n",
        "line 1: a[3] = 2 breaks `sorted(a)`: it follows a[2] = 3",
    );
    array("increasing(a)").takes("1 2 9\n").says(
        "1 1 2\n",
        "line 1: a[2] = 1 breaks `increasing(a)`: it follows a[1] = 1",
    );
    format("p[3]", "permutation(p)")
        .takes("2 3 1\n")
        .says("2 4 1\n", "line 1: p[2] = 4 breaks `permutation(p)`")
        .says(
            "2 2 1\n",
            "line 1: p[2] = 2 breaks `permutation(p)`: it repeats p[1]",
        );
    format("repeat 3 { x y }", "1 <= x, y <= 9; distinct(x, y)")
        .takes("1 2\n2 1\n1 1\n")
        .says(
            "1 2\n2 1\n1 2\n",
            "line 3: x[3] = 1, y[3] = 2 breaks `distinct(x, y)`: it repeats x[1]",
        );
}

#[test]
fn per_sets_the_scope() {
    let grid = |rule: &str| {
        format(
            "repeat 2 {;n;repeat n { a[2] };}",
            &format!("1 <= n, a <= 9; {rule}"),
        )
    };
    let input = "1\n1 2\n2\n1 2\n2 3\n";
    grid("distinct(a)").takes(input);
    grid("distinct(a per n)").says(
        input,
        "line 5: a[2][2][1] = 2 breaks `distinct(a per n)`: it repeats a[2][1][2]",
    );
    grid("sum(a per n) <= 8").takes(input);
    grid("sum(a) <= 10").says(input, "line 5: sum(a) = 11 breaks `sum(a) <= 10`");
    grid("count(a > 1) == 4").takes(input);
}

#[test]
fn graphs() {
    format("n;repeat n-1 { u v }", "1 <= n <= 9; tree(n, u, v)")
        .takes("1\n")
        .takes("3\n1 2\n3 1\n")
        .says(
            "3\n1 2\n2 1\n",
            "line 3: u[2] = 2, v[2] = 1 breaks `tree(n, u, v)`: this edge closes a cycle",
        )
        .says("2\n0 1\n", "line 2: u[1] = 0 breaks `tree(n, u, v)`");
    format(
        "n;repeat n-1 { u v }",
        "1 <= n <= 9; 0 <= u, v; tree(n, u, v)",
    )
    .takes("2\n0 1\n");
    format("n m;repeat m { u v }", "1 <= n <= 9; simple(n, u, v); connected(n, u, v)")
        .takes("3 3\n1 2\n2 3\n3 1\n")
        .says("2 2\n1 2\n2 1\n", "line 1: m = 2 breaks `simple(n, u, v)`, where n = 2")
        .says("3 1\n1 2\n", "line 1: m = 1 breaks `connected(n, u, v)`, where n = 3")
        .says("3 3\n1 2\n2 2\n2 3\n", "line 3: u[2] = 2, v[2] = 2 breaks `simple(n, u, v)`: this edge is a loop")
        .says("3 3\n1 2\n2 1\n2 3\n", "line 3: u[2] = 2, v[2] = 1 breaks `simple(n, u, v)`: this edge repeats edge 1")
        .says(
            "4 3\n1 2\n2 3\n3 1\n",
            "line 4: u[3] = 3, v[3] = 1 breaks `connected(n, u, v)`: after this last edge, no path joins 1 and 4",
        );
}

#[test]
fn strings() {
    format(
        "n m;repeat n { g }",
        r##"1 <= n, m <= 3; chars(g, ".#S"); len(g) == m; count(g, "S") == 1; g[1][1] != "#""##,
    )
    .takes("2 2\n.#\nS.\n")
    .says(
        "1 2\nSx\n",
        r#"line 2: g[1] = "Sx" (length 2) breaks `chars(g, ".#S")`: character 2 is "x""#,
    )
    .says(
        "1 2\nS\n",
        r#"line 2: g[1] = "S" (length 1) breaks `len(g) == m`, where m = 2"#,
    )
    .says(
        "2 1\nS\nS\n",
        r#"line 3: count(g, "S") = 2 breaks `count(g, "S") == 1`"#,
    )
    .says(
        "1 2\n#S\n",
        r##"line 2: g[1] = "#S" (length 2) breaks `g[1][1] != "#"`"##,
    );
    format(
        "s t",
        r#"matches(s, t, "[A-Z][a-z]+|\d"); len(s), len(t) <= 5; s != t"#,
    )
    .takes("Ab 7\n")
    .says(
        "A 7\n",
        r#"line 1: s = "A" (length 1) breaks `matches(s, t, "[A-Z][a-z]+|\d")`: it ends too soon"#,
    )
    .says(
        "7 7\n",
        r#"line 1: t = "7" (length 1) breaks `s != t`, where s = "7" (length 1)"#,
    );
    format("k s", r#"1 <= k <= 9; chars(s, "a-z "); len(s) <= 9"#).takes("1 to be\n");
}

#[test]
fn a_string_is_empty_only_if_a_constraint_allows_it() {
    format("s", r#"chars(s, "a"); 0 <= len(s) <= 3"#).takes("\n");
    format("s", r#"chars(s, "a"); len(s) <= 3"#)
        .says("\n", r#"line 1: s = "" (length 0) breaks `chars(s, "a")`"#);
}

#[test]
fn decimals_are_exact() {
    format(
        "x y",
        "decimals(x, 3); decimals(y, 1); -1 < x <= 0.3; 0 <= y <= 1; x + y != 0.3",
    )
    .takes("0.3 1\n")
    .takes("-0.999 0.0\n")
    .says("0.301 1\n", "line 1: x = 0.301 breaks `-1 < x <= 0.3`")
    .says(
        "0.1 0.2\n",
        "line 1: y = 0.2 breaks `x + y != 0.3`, where x = 0.100",
    )
    .says(
        "0.1000 1\n",
        "line 1: x = \"0.1000\" has too many decimal places",
    )
    .says(".1 1\n", "line 1: x = \".1\" is not a decimal number")
    .says("0 1.\n", "line 1: y = \"1.\" is not a decimal number")
    .says("-0.0 1\n", "line 1: x = \"-0.0\" is zero with a minus sign");
}

#[test]
fn the_earliest_fault_is_reported() {
    format("a;b;c", "1 <= c <= 2; 1 <= b <= 2; 1 <= a <= 2")
        .says("1\n3\nx\n", "line 2: b = 3 breaks `1 <= b <= 2`");
}
