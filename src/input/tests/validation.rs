//! What each layout form accepts, and what it says about the rest.

use super::format;
use crate::input::Format;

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
fn a_long_input_is_refused_early_only_for_what_its_first_line_shows() {
    let rows = "1\n".repeat(600);
    let input = format!("600\n{rows}7\n");
    for (rule, is_valid) in [
        ("n <= 599", false),
        ("n <= 599 or k == 7", true),
        ("n <= 599 or a[600] == 1", true),
        ("sum(a) == n", true),
        ("k != 7", false),
    ] {
        let rules = format!("1 <= n, a, k <= 1000; {rule}");
        let counted = format("n;repeat n { a };k", &rules);
        assert_eq!(counted.accepts(input.as_bytes()), Ok(is_valid), "{rule}");
    }
    let until_the_end = format("repeat t until eof { a }", "1 <= a <= 9; 2 <= t <= 600");
    assert_eq!(until_the_end.accepts(rows.as_bytes()), Ok(true));
}
