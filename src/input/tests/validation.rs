//! What each layout form and constraint word accepts, and what it says about the rest.

use super::format;
use crate::input::Format;

impl Format {
    #[track_caller]
    fn takes(&self, input: &str) -> &Self {
        assert_eq!(self.validate(input.as_bytes()), Ok(()), "{input:?}");
        self
    }

    #[track_caller]
    fn says(&self, input: &str, message: &str) -> &Self {
        let outcome = self
            .validate(input.as_bytes())
            .map_err(|violation| violation.to_string());
        assert_eq!(outcome, Err(message.to_owned()), "{input:?}");
        self
    }
}

#[test]
fn the_example_in_the_manual_works_as_shown() {
    let manual = include_str!("../../../docs/input-language.md");
    let layout = manual.split("\"\"\"").nth(1).unwrap();
    let list = manual
        .split_once("constraints = [")
        .unwrap()
        .1
        .split_once("\n]")
        .unwrap()
        .0;
    let constraints: Vec<_> = list.split('"').skip(1).step_by(2).collect();
    let message = manual
        .lines()
        .find(|line| line.starts_with("line "))
        .unwrap();
    Format::parse(layout, &constraints)
        .unwrap()
        .takes("1\n2 1\n5 -5\n2 1 2\n")
        .says("1\n2 1\n5 1000000001\n2 1 2\n", message);
}

#[test]
fn spacing_is_exact() {
    format("n k", "-9 <= n, k <= 9")
        .takes("0 -9\n")
        .says("1 2", "line 1: the final newline is missing")
        .says("1  2\n", "line 1: expected k, found an extra space")
        .says(" 1 2\n", "line 1: expected n, found an extra space")
        .says(
            "1 2 \n",
            "line 1: expected the end of the line, found an extra space",
        )
        .says("1\t2\n", "line 1: expected k, found a tab")
        .says(
            "1 2\r\n",
            "line 1: expected the end of the line, found a carriage return",
        )
        .says("1\n2\n", "line 1: expected k, found the end of the line")
        .says(
            "1 2 3\n",
            "line 1: expected the end of the line, found \"3\"",
        )
        .says(
            "1 2\n\n",
            "line 2: expected the end of the file, found a blank line",
        )
        .says("", "line 1: expected n, found the end of the file");
}

#[test]
fn numbers_are_canonical() {
    format("n", "-10^25 <= n <= 10^25")
        .takes("18446744073709551616\n")
        .takes("-9223372036854775808\n")
        .says("07\n", "line 1: n = \"07\" has a leading zero")
        .says("+7\n", "line 1: n = \"+7\" is not an integer")
        .says("-0\n", "line 1: n = \"-0\" is zero with a minus sign")
        .says("1.0\n", "line 1: n = \"1.0\" is not an integer")
        .says("\u{1b}[2J\n", "line 1: n = \"\\x1b[2J\" is not an integer")
        .says(
            &format!("{}\n", "9".repeat(99)),
            &format!("line 1: n = \"{}...\" is out of range", "9".repeat(40)),
        );
}

#[test]
fn arrays_and_tuples() {
    format("n;a[n]", "0 <= n <= 5; 1 <= a <= n")
        .takes("0\n\n")
        .takes("2\n2 1\n")
        .says("2\n1 0\n", "line 2: a[2] = 0 breaks `1 <= a <= n`")
        .says(
            "2\n3 1\n",
            "line 2: a[1] = 3 breaks `1 <= a <= n`, where n = 2",
        )
        .says("2\n1\n", "line 2: expected a[2], found the end of the line")
        .says(
            "0\n",
            "line 2: expected a blank line, found the end of the file",
        )
        .says(
            "999999999999\n1\n",
            "line 1: n = 999999999999 breaks `0 <= n <= 5`",
        );
    format("k (x y)[k] z", "0 <= k, x, y, z <= 3")
        .takes("0 1\n")
        .takes("2 1 2 3 0 1\n")
        .says("0  1\n", "line 1: expected z, found an extra space");
}

#[test]
fn long_loops_are_read_as_strictly_as_short_ones() {
    let (array, pairs) = (
        format("a[100]", "0 <= a <= 10^20"),
        format("repeat 100 { x y }", "-9 <= x, y <= 9"),
    );
    let line = |word: &str| format!("{}{word}{}\n", "0 ".repeat(70), " 1".repeat(29));
    array
        .takes(&line("100000000000000000000"))
        .says(&line("01"), "line 1: a[71] = \"01\" has a leading zero")
        .says(&line("-1"), "line 1: a[71] = -1 breaks `0 <= a <= 10^20`")
        .says(
            &line("1 1"),
            "line 1: expected the end of the line, found \"1\"",
        );
    let lines = |row: &str| format!("{}{row}\n{}", "1 -2\n".repeat(70), "0 0\n".repeat(29));
    pairs
        .takes(&lines("3 4"))
        .says(
            &lines("3 -0"),
            "line 71: y[71] = \"-0\" is zero with a minus sign",
        )
        .says(
            &lines("3 4 "),
            "line 71: expected the end of the line, found an extra space",
        )
        .says(
            &lines("3\n4"),
            "line 71: expected y[71], found the end of the line",
        );
}

#[test]
fn nested_repeats_and_indices() {
    format(
        "t;repeat t as i {;i n;repeat n-1 { x };}",
        "1 <= t, n <= 3; 0 <= x <= i",
    )
    .takes("2\n1 1\n2 3\n0\n2\n")
    .says("2\n1 1\n3 1\n", "line 3: expected the index 2, found \"3\"")
    .says(
        "2\n1 1\n2 3\n0\n3\n",
        "line 5: x[2][2] = 3 breaks `0 <= x <= i`",
    );
}

#[test]
fn a_name_that_stands_twice_is_one_value() {
    format("n n", "1 <= n <= 9")
        .takes("4 4\n")
        .says("4 5\n", "line 1: expected n = 4 again, found \"5\"");
}

#[test]
fn an_empty_literal_is_a_blank_line() {
    format("a;\"\";b", "1 <= a, b <= 9")
        .takes("1\n\n2\n")
        .says("1\n2\n", "line 2: expected a blank line, found \"2\"");
}

#[test]
fn repeat_until() {
    format("repeat t until \"0 0\" { a b }", "1 <= a, b <= 9; t <= 2")
        .takes("0 0\n")
        .takes("1 2\n3 4\n0 0\n")
        .says(
            "1 2\n",
            "line 2: expected the closing line \"0 0\", found the end of the file",
        )
        .says(
            "0 0\n1 2\n",
            "line 2: expected the end of the file, found \"1\"",
        )
        .says("1 1\n1 1\n1 1\n0 0\n", "line 4: t = 3 breaks `t <= 2`");
    format("repeat until eof { a }", "1 <= a <= 9")
        .takes("")
        .takes("1\n2\n")
        .says("1\n\n", "line 2: expected a[2], found a blank line");
}

#[test]
fn oneof_branches_share_names() {
    format("n;repeat 2 { oneof {;1 l x;2 l r;\"pop\";3 k b[k];4 k b[k] x;} }", "1 <= l <= r <= n <= 9; 0 <= x, k, b <= 5")
        .takes("3\n1 3 5\npop\n")
        .takes("3\n3 0\n4 2 1 1 0\n")
        .says("3\npop\n1 4 0\n", "line 3: l[2] = 4 breaks `1 <= l <= r <= n <= 9`, where n = 3")
        .says("3\n2 3 2\npop\n", "line 2: r[1] = 2 breaks `1 <= l <= r <= n <= 9`, where l[1] = 3")
        .says("3\npop\n4 1 6 0\n", "line 3: b[2][1] = 6 breaks `0 <= x, k, b <= 5`")
        .says("3\n2 1\n", "line 2: expected r[1], found the end of the line")
        .says("3\npopp\n", "line 2: expected a line that starts with \"1\" or \"2\" or \"pop\" or \"3\" or \"4\", found \"popp\"");
}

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
