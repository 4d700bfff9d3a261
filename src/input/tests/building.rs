//! Chains, exact sums, counts of letters, single cells and absent branches. Each input is held
//! against a plain check of its own, and not only against the validator that it came through.

use std::collections::BTreeSet;

use super::{edge, format, rng, rows, text, try_format};
use crate::input::{Format, FormatPart};

/// Makes every edge case and ten random tests, and holds each against `check`.
#[track_caller]
fn built(layout: &str, constraints: &str, check: impl Fn(&[u8]) -> bool) -> Format {
    let format = format(layout, constraints);
    let shapes = format.plain_shapes();
    let edges = shapes
        .iter()
        .map(|shape| (shape.name(), format.edge(shape, &mut rng(3))));
    let random = (0..10).map(|index| ("random", format.random(index, &mut rng(index.into()))));
    for (name, input) in edges.chain(random) {
        let input = input.unwrap_or_else(|error| panic!("{constraints}: {name}: {error}"));
        assert!(check(&input), "{constraints}: {name}:\n{}", text(&input));
    }
    format
}

/// Works like `built` for an input whose last line is an array, and returns the largest random one.
#[track_caller]
fn array(layout: &str, constraints: &str, check: impl Fn(&[i64], &[i64]) -> bool) -> Vec<i64> {
    let format = built(layout, constraints, |input| {
        let rows = rows(input);
        check(&rows[0], &rows[1])
    });
    rows(&edge(&format, "max-random")).remove(1)
}

/// Works like `built` for a line of numbers and then lines of text.
#[track_caller]
fn grid(layout: &str, constraints: &str, check: impl Fn(&[usize], &[&str]) -> bool) -> Format {
    built(layout, constraints, |input| {
        let lines: Vec<_> = text(input).lines().collect();
        check(&numbers(lines[0]), &lines[1..])
    })
}

fn numbers(line: &str) -> Vec<usize> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

fn kinds(values: impl IntoIterator<Item = i64>) -> usize {
    values.into_iter().collect::<BTreeSet<_>>().len()
}

fn steps(values: &[i64]) -> impl Iterator<Item = i64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

fn count(lines: &[&str], letter: char) -> usize {
    lines.concat().matches(letter).count()
}

fn at(lines: &[&str], row: usize, column: usize) -> char {
    lines[row - 1].as_bytes()[column - 1].into()
}

fn first_line(format: &Format, shape: &str) -> String {
    let input = edge(format, shape);
    text(&input).lines().next().unwrap().to_owned()
}

#[test]
fn disjoint_intervals_spread_over_their_range() {
    let layout = "n m;repeat n as i { l r }";
    let bounds = "1 <= n <= 300; 1 <= m <= 10^9; 1 <= l <= r <= m";
    let rising = built(layout, &format!("{bounds}; r[i-1] < l[i]"), |input| {
        let rows = rows(input);
        rows[1..].windows(2).all(|pair| pair[0][1] < pair[1][0])
    });
    let falling = built(layout, &format!("{bounds}; r[i] < l[i-1]"), |input| {
        let rows = rows(input);
        rows[1..].windows(2).all(|pair| pair[1][1] < pair[0][0])
    });
    let tiling = format!("{bounds}; l[1] == 1; r[n] == m; l[i] == r[i-1] + 1");
    let tiling = built(layout, &tiling, |input| {
        let rows = rows(input);
        rows[1..].iter().map(|row| row[1] - row[0] + 1).sum::<i64>() == rows[0][1]
    });
    for format in [rising, falling, tiling] {
        let rows = rows(&edge(&format, "max-random"));
        let lower_half = rows[1..].iter().filter(|row| row[0] < rows[0][1] / 2);
        assert!((100..200).contains(&lower_half.count()));
        assert!(kinds(rows[1..].iter().map(|row| row[1] - row[0])) > 280);
    }
}

#[test]
fn intervals_nest_overlap_or_lie_in_two_arrays() {
    let with = |rules| format!("1 <= n <= 100; 1 <= l, r <= 10^9; {rules}");
    let layout = "n;repeat n as i { l r }";
    let nested = with("l <= r; l[i-1] < l[i]; r[i] < r[i-1]");
    let nested = built(layout, &nested, |input| {
        let rows = rows(input);
        (rows[1..].windows(2)).all(|p| p[0][0] < p[1][0] && p[1][1] < p[0][1])
    });
    let overlapping = with("l <= r; l[i-1] < l[i] <= r[i-1]");
    let overlapping = built(layout, &overlapping, |input| {
        let rows = rows(input);
        (rows[1..].windows(2)).all(|p| p[0][0] < p[1][0] && p[1][0] <= p[0][1])
    });
    let apart = with("l[i] <= r[i]; r[i-1] < l[i]");
    let apart = built("n;l[n];r[n as i]", &apart, |input| {
        let rows = rows(input);
        rows[2].iter().zip(&rows[1][1..]).all(|(r, next)| r < next)
    });
    for format in [nested, overlapping, apart] {
        let values = rows(&edge(&format, "max-random"))[1..].concat();
        assert!(kinds(steps(&values)) > 190);
    }
}

#[test]
fn a_walk_keeps_to_the_axes() {
    let rules = "2 <= n <= 100; 1 <= t <= 10^6; abs(x), abs(y) <= 10^9; increasing(t);
        abs(x[i] - x[i-1]) + abs(y[i] - y[i-1]) == t[i] - t[i-1]; x[i] == x[i-1] or y[i] == y[i-1]";
    let walk = built("n;repeat n as i { t x y }", rules, |input| {
        rows(input)[1..].windows(2).all(|pair| {
            let [t, x, y] = [0, 1, 2].map(|at| (pair[1][at] - pair[0][at]).abs());
            [x, y] == [t, 0] || [x, y] == [0, t]
        })
    });
    let rows = rows(&edge(&walk, "max-random"));
    assert!([1, 2].map(|at| kinds(rows[1..].iter().map(|r| r[at])) > 20) == [true; 2]);
}

#[test]
fn differences_between_neighbours_vary() {
    let with = |rules| format!("2 <= n <= 300; 1 <= k <= 1000; 0 <= a <= 10^9; {rules}");
    let layout = "n k;a[n as i]";
    let near = with("increasing(a); a[i] - a[i-1] <= 50");
    let near = array(layout, &near, |_, a| {
        steps(a).all(|step| (1..=50).contains(&step))
    });
    let far = array(layout, &with("a[i] + k <= a[i+1]"), |head, a| {
        steps(a).all(|step| step >= head[1])
    });
    let tour = with("abs(a[i] - a[i-1]) <= 30; a[1] == 0; a[n] == 0");
    let tour = array(layout, &tour, |_, a| {
        steps(a).all(|step| step.abs() <= 30) && a[0] == 0 && a[a.len() - 1] == 0
    });
    for values in [near, far, tour] {
        assert!(values.len() == 300 && kinds(steps(&values)) > 40);
    }
    let doubling = "1 <= n <= 30; 1 <= a <= 10^9; a[i] >= 2 * a[i-1]";
    let doubling = array("n;a[n as i]", doubling, |_, a| {
        a.windows(2).all(|pair| pair[1] >= 2 * pair[0])
    });
    assert_eq!(doubling.len(), 30);
}

#[test]
fn a_duration_leaves_room_for_later_rows() {
    let jobs = "1 <= n <= 300; 1 <= s, d <= 10^9; s[i-1] + d[i-1] <= s[i]";
    let jobs = built("n;repeat n as i { s d }", jobs, |input| {
        let rows = rows(input);
        rows[1..].windows(2).all(|p| p[0][0] + p[0][1] <= p[1][0])
    });
    let rows = rows(&edge(&jobs, "max-random"));
    assert!(kinds(rows[1..].iter().map(|row| row[1])) > 280);
    // Here the room runs out only after many rows.
    let short = "n == 300; 1 <= s <= 2000; 1 <= d <= 10; s[i-1] + d[i-1] <= s[i]";
    built("n;repeat n as i { s d }", short, |input| {
        let rows = super::rows(input);
        rows[1..].windows(2).all(|p| p[0][0] + p[0][1] <= p[1][0])
    });
}

#[test]
fn a_matrix_rises_along_both_axes() {
    let rules = "1 <= n, m <= 15; 1 <= a <= 10^6; a[i][j-1] < a[i][j]; a[i-1][j] < a[i][j]";
    let matrix = built("n m;repeat n as i { a[m as j] }", rules, |input| {
        let a = &rows(input)[1..];
        let below = |pair: &[Vec<i64>]| pair[0].iter().zip(&pair[1]).all(|(x, y)| x < y);
        a.iter().all(|line| steps(line).all(|step| step > 0)) && a.windows(2).all(below)
    });
    assert!(kinds(rows(&edge(&matrix, "max-random")).concat()) > 200);
}

#[test]
fn exact_sums_keep_their_values_varied() {
    let sum = |a: &[i64]| a.iter().sum::<i64>();
    let with = |rules| format!("2 <= n <= 300; 0 <= s <= 10^9; {rules}");
    let layout = "n s;a[n]";
    let arrays = [
        array(layout, &with("abs(a) <= 100; sum(a) == 0"), |_, a| {
            sum(a) == 0
        }),
        array(layout, &with("1 <= a <= 10^9; sum(a) == s"), |head, a| {
            sum(a) == head[1]
        }),
        array(layout, &with("0 <= a <= s; sum(a) == 10^6"), |_, a| {
            sum(a) == 1_000_000
        }),
        array(
            layout,
            &with("1 <= a <= 10^9; sorted(a); sum(a) == s"),
            |head, a| a.is_sorted() && sum(a) == head[1],
        ),
        array(
            layout,
            &with("abs(a) <= 100; sum(a) == 0; a[n] == 7"),
            |_, a| sum(a) == 0 && a[a.len() - 1] == 7,
        ),
        array(
            layout,
            &with("1 <= a <= 10^9; sum(a) % n == 0"),
            |head, a| sum(a) % head[0] == 0,
        ),
        array(
            layout,
            &with("1 <= a <= 10^9; distinct(a); sum(a) == s"),
            |head, a| kinds(a.to_vec()) == a.len() && sum(a) == head[1],
        ),
    ];
    for values in arrays {
        assert!(values.len() == 300 && kinds(values) > 120);
    }
}

#[test]
fn two_sums_in_one_loop_agree() {
    let rules = "1 <= n <= 300; 0 <= a, b <= 10^6; sum(a) == sum(b)";
    let pairs = built("n;repeat n { a b }", rules, |input| {
        rows(input)[1..].iter().map(|r| r[0] - r[1]).sum::<i64>() == 0
    });
    assert!(kinds(rows(&edge(&pairs, "max-random")).concat()) > 550);
}

const GRID: &str = "n m k;repeat n as i { g }";

#[test]
fn letters_are_counted_over_a_whole_grid() {
    let with = |rules| format!("1 <= n, m <= 20; 0 <= k <= 400; len(g) == m; {rules}");
    let maze = with(r#"chars(g, ".#ST"); count(g, "S") == 1; sum(count(g, "T")) == 1"#);
    let maze = grid(GRID, &maze, |_, g| count(g, 'S') == 1 && count(g, 'T') == 1);
    assert!(first_line(&maze, "max-all-max").starts_with("20 20 "));
    assert!(first_line(&maze, "min").starts_with("1 2 "));
    let random = edge(&maze, "max-random");
    assert!((150..250).contains(&count(&[text(&random)], '#')));

    let mines = with(r#"chars(g, ".*"); count(g, "*") == k"#);
    grid(GRID, &mines, |head, g| count(g, '*') == head[2]);
    let boxes = with(r#"chars(g, ".BX"); count(g, "B") == count(g, "X")"#);
    grid(GRID, &boxes, |_, g| count(g, 'B') == count(g, 'X'));
    let per_line = with(r#"chars(g, ".Qx"); count(g, "Q" per i) == 1; count(g, "x") <= 3"#);
    grid(GRID, &per_line, |_, g| {
        g.iter().all(|line| count(&[line], 'Q') == 1) && count(g, 'x') <= 3
    });
}

#[test]
fn letters_are_counted_in_strings() {
    let with = |rules| format!("1 <= n <= 200; 0 <= k <= 200; len(s) == n; {rules}");
    let ones = with(r#"matches(s, "[1-9][0-9]*"); count(s, "7") == k"#);
    grid("n k;s", &ones, |head, s| {
        count(s, '7') == head[1] && !s[0].starts_with('0')
    });
    let runs = with(r#"matches(s, "a*b*"); count(s, "a") == k"#);
    grid("n k;s", &runs, |head, s| {
        s[0] == "a".repeat(head[1]) + &"b".repeat(head[0] - head[1])
    });
    let even = with(r#"chars(s, "LR"); count(s, "L") == count(s, "R")"#);
    grid("n k;s", &even, |_, s| count(s, 'L') == count(s, 'R'));
    let anagram = with(r#"chars(s, t, "01"); len(t) == n; count(s, "1") == count(t, "1")"#);
    grid("n k;s;t", &anagram, |_, s| {
        count(&s[..1], '1') == count(&s[1..], '1')
    });
}

#[test]
fn borders_and_corners_hold_beside_counts() {
    let with = |rules| format!("3 <= n, m <= 20; k == 1; len(g) == m; {rules}");
    let walled = with(
        r##"chars(g, ".#@"); g[i][1] == "#"; g[i][m] == "#"; count(g, "@") == 1;
            count(g[1], "#") == m; count(g[n], "#") == m"##,
    );
    let walled = grid(GRID, &walled, |head, g| {
        let has_walls = |line: &&str| line.starts_with('#') && line.ends_with('#');
        let ends = [g[0], g[head[0] - 1]];
        g.iter().all(has_walls) && count(&ends, '#') == 2 * head[1] && count(g, '@') == 1
    });
    assert_eq!(first_line(&walled, "max-all-max"), "20 20 1");
    let corner = with(r#"chars(g, ".#T"); g[1][1] == "."; g[n][m] == "T"; count(g, "T") == 1"#);
    grid(GRID, &corner, |head, g| {
        at(g, 1, 1) == '.' && at(g, head[0], head[1]) == 'T' && count(g, 'T') == 1
    });
}

#[test]
fn coordinates_select_fitting_cells() {
    let with =
        |rules| format!("2 <= n, m, k <= 20; len(g) == m; 1 <= r <= n; 1 <= c <= m; {rules}");
    let start = with(r#"chars(g, ".#S"); g[r][c] == "S"; count(g, "S") == 1"#);
    let start = grid(&format!("{GRID};r c"), &start, |head, g| {
        let place = numbers(g[head[0]]);
        at(g, place[0], place[1]) == 'S' && count(g, 'S') == 1
    });
    assert_eq!(first_line(&start, "max-all-max"), "20 20 20");
    assert_eq!(first_line(&start, "min"), "2 2 2");

    let free = with(r#"chars(g, ".#"); g[r][c] == ".""#);
    let are_free = |g: &[&str], places: &[&str]| {
        let mut places = places.iter().map(|line| numbers(line));
        places.all(|place| at(g, place[0], place[1]) == '.')
    };
    let after = "n m k;repeat n { g };repeat k { r c }";
    grid(after, &free, |head, lines| {
        are_free(&lines[..head[0]], &lines[head[0]..])
    });
    let before = "n m k;repeat k { r c };repeat n { g }";
    grid(before, &free, |head, lines| {
        are_free(&lines[head[2]..], &lines[..head[2]])
    });
    let first = "1 <= p <= n <= 300; permutation(a); a[p] == 1";
    built("n;a[n];p", first, |input| {
        let rows = rows(input);
        rows[1][rows[2][0] as usize - 1] == 1
    });
}

#[test]
fn every_letter_of_a_string_can_be_named() {
    let rules = r#"1 <= n <= 200; 0 <= a <= 1; chars(s, "abc"); len(s) == n; s[i] != s[i-1]"#;
    grid("n;a[n as i];s", rules, |_, lines| {
        lines[1].as_bytes().windows(2).all(|p| p[0] != p[1])
    });
}

const QUERIES: &str = "n q;repeat q { oneof {;1 x;2 l r;3 y;} }";

#[test]
fn constraints_may_rule_out_or_ration_a_branch() {
    let with = |rules| format!("1 <= n, q <= 200; 1 <= x, y <= 9; 1 <= l, r <= n; l < r; {rules}");
    let taken = |input: &[u8], kind| rows(input)[1..].iter().filter(|r| r[0] == kind).count();
    for (rule, kind) in [("count(x > 0) == 0", 1), ("n == 1", 2), ("sum(y) == 0", 3)] {
        let format = built(QUERIES, &with(rule), |input| taken(input, kind) == 0);
        let rows = rows(&edge(&format, "max-random"));
        assert_eq!(
            (rows.len(), kinds(rows[1..].iter().map(|r| r[0]))),
            (201, 2)
        );
    }
    let rationed = built(QUERIES, &with("count(y > 0) == 5"), |input| {
        taken(input, 3) == 5
    });
    let rows = rows(&edge(&rationed, "max-random"));
    assert!(rows[20..].iter().any(|row| row[0] == 3));
}

#[test]
fn a_branch_with_contradictory_bounds_is_a_slip() {
    let bounds = "1 <= n, q, x, y, l, r <= 9";
    let slip = try_format(QUERIES, &format!("{bounds}; y > 9")).unwrap_err();
    assert!(slip.help.unwrap().ends_with("write `count(y == y) == 0`"));
    assert!(try_format(QUERIES, &format!("{bounds}; count(y == y) == 0")).is_ok());
    let none_left = format!("{bounds}; sum(x), sum(y), sum(l) == 0");
    assert!(try_format(QUERIES, &none_left).is_err());
}

#[test]
fn an_edge_case_that_cannot_be_built_names_its_constraint() {
    let rules = "n == 99; 1 <= a <= 10^9; a[i] >= 2 * a[i-1]";
    let format = format("n;a[n as i]", rules);
    let error = format
        .edge(&format.plain_shapes()[0], &mut rng(1))
        .unwrap_err();
    assert_eq!(error.origin, FormatPart::Constraint(2));
}
